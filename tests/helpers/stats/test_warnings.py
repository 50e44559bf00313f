"""Too little evidence gets a warning and a cautious interval. Enough gets no warning."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from helpers import (
    Payoff,
    choose_threshold,
    compare_predictions,
    make_scores,
    metric_intervals,
)

pytestmark = pytest.mark.filterwarnings("error")

Y, P = make_scores(120, auc=0.85, prevalence=0.3)
OFFER = Payoff(tp=700, fp=-500)


def said(function, *arguments, **options):
    with pytest.warns(UserWarning) as caught:
        result = function(*arguments, **options)
    return result, " ".join(str(warning.message) for warning in caught)


def test_perfect_separation_is_not_certainty():
    found, warnings = said(metric_intervals, Y, P + Y)
    assert "perfectly separated" in warnings
    assert (found["low"] < 0.95).all() and (found["std_error"] > 0).all()
    resampled = said(metric_intervals, Y, P + Y, method="bootstrap")[1]
    assert "no width, because nothing in these rows" in resampled
    assert "no width" in said(choose_threshold, Y, Y * 2 + 1, payoff=OFFER)[1]


@pytest.mark.parametrize("metrics", ["roc_auc", roc_auc_score])
@pytest.mark.parametrize("n_positives", [1, 3])
def test_a_handful_of_positives_warns_and_gives_no_nan(n_positives, metrics):
    y = np.arange(120) < n_positives
    for method in ("auto", "bootstrap"):
        options = {"metrics": metrics, "method": method, "n_resamples": 200}
        found, warnings = said(metric_intervals, y, P, **options)
        assert f"too few positives (only {n_positives})" in warnings
        assert found[["low", "high", "std_error"]].notna().all(axis=None)
    assert "undefined on" in warnings


def test_one_positive_cannot_separate_two_models():
    found, _ = said(compare_predictions, np.arange(120) == 0, P, -P, metrics="roc_auc")
    assert found.loc["roc_auc", ["low", "high", "p_value"]].tolist() == [-1, 1, 1]


def test_a_model_compared_with_itself_warns():
    found, warnings = said(compare_predictions, Y, P, P, metrics=["roc_auc", "brier"])
    assert found["p_value"].tolist() == [1, 1]
    assert "no width, because nothing in these rows" in warnings


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        (np.arange(120) % 12, "only 12 groups"),
        (np.arange(120) * (1 - Y) - (np.arange(120) % 5) * Y, "groups with positives"),
    ],
)
def test_too_few_groups_warn(groups, message):
    assert message in said(metric_intervals, Y, P, groups=groups)[1]
    assert message in said(choose_threshold, Y, P, payoff=OFFER, groups=groups)[1]


@pytest.mark.parametrize(
    ("measure", "enough", "what"),
    [
        (lambda n: metric_intervals(Y, P, groups=np.arange(120) % n), 30, "only 29 groups"),
        (lambda n: metric_intervals(Y[:n], P[:n], metrics="mae"), 10, "only 9 rows"),
        (lambda n: metric_intervals(np.arange(120) < n, P), 20, "positives (only 19)"),
        (lambda n: metric_intervals(np.arange(120) >= n, P), 20, "negatives (only 19)"),
    ],
)
def test_the_warnings_stop_at_the_documented_counts(measure, enough, what):
    assert f"{what}, so the interval may be too narrow" in said(measure, enough - 1)[1]
    measure(enough)  # a warning here is an error


@pytest.mark.parametrize("y", [Y, 1 - Y])
def test_perfect_separation_counts_the_smaller_class_whichever_it_is(y):
    found = said(metric_intervals, y, P + y, metrics="roc_auc")[0].loc["roc_auc"]
    wilson = stats.binomtest(Y.sum(), Y.sum()).proportion_ci(method="wilson")
    assert found["low"] == pytest.approx(wilson.low)
    assert found["method"] == "Wilson bound"


def test_two_rows_of_a_class_are_enough_to_measure_noise():
    found, _ = said(metric_intervals, np.arange(120) < 2, P, metrics="roc_auc")
    assert found.loc["roc_auc", "method"] == "logit DeLong"


@pytest.mark.parametrize("n_positives", [7, 11, 36])
def test_rounding_error_does_not_pass_for_noise(n_positives):
    y = np.arange(120) < n_positives
    found, _ = said(compare_predictions, y, P + y, np.full(120, 0.5), metrics="roc_auc")
    assert np.isnan(found.loc["roc_auc", "p_value"])


@pytest.mark.parametrize("errors", [P * 1e-10, P + 1e6])
def test_an_interval_in_tiny_units_or_far_from_zero_still_has_a_width(errors):
    found = metric_intervals(np.zeros(120), errors, metrics="mae").loc["mae"]
    assert found["low"] < errors.mean() < found["high"]


def test_a_scarce_class_is_named_whatever_other_metrics_are_asked_for():
    _, warnings = said(metric_intervals, np.arange(120) < 9, P, metrics=["roc_auc", "mae"])
    assert "too few positives" in warnings


def test_errors_with_a_long_tail_warn_and_normal_ones_do_not():
    errors = stats.norm.ppf((np.arange(300) + 0.5) / 300)
    metric_intervals(errors * 0, errors, metrics=["mae", "rmse"])
    _, warnings = said(metric_intervals, errors * 0, np.exp(errors), metrics="rmse")
    assert "A few rows pull rmse far to one side" in warnings


def test_a_nearly_perfect_auc_allows_for_a_positive_that_was_not_seen():
    y, score = np.arange(1000) >= 970, np.arange(1000.0)
    score[970] = 968.5  # below one negative
    found = metric_intervals(y, score, metrics="roc_auc").iloc[0]
    assert found["low"] == pytest.approx(found["estimate"] - 0.5 / 30)
