"""Each interval against its definition, and against the truth."""

import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import logit

from benchmarks import coverage
from benchmarks.designs import Binary
from helpers import (
    Payoff,
    choose_threshold,
    compare_predictions,
    cv_interval,
    make_scores,
    metric_intervals,
)

Y, A = make_scores(250, auc=0.8, prevalence=0.14)
B = A ** np.random.default_rng(0).uniform(0.5, 2, 250)


def test_delong_is_the_two_class_jackknife():
    def auc(y, score):
        return stats.mannwhitneyu(score[y == 1], score[y == 0])[0] / (
            y.sum() * (1 - y).sum()
        )

    def jackknife(values):
        parts = values[Y == 1], values[Y == 0]
        return np.sqrt(sum(part.var() * (len(part) - 1) for part in parts))

    a, b = A.round(1), B.round(2)
    without = np.array(
        [[auc(np.delete(Y, i), np.delete(s, i)) for i in range(250)] for s in (a, b)]
    )
    alone = metric_intervals(Y, a).loc["roc_auc"]
    assert alone["std_error"] == pytest.approx(jackknife(without[0]))
    reach = 1.959964 * alone["std_error"] / (alone["estimate"] * (1 - alone["estimate"]))
    assert logit(alone["high"]) - logit(alone["estimate"]) == pytest.approx(reach)
    paired = compare_predictions(Y, a, b).loc["roc_auc"]
    z = paired["difference"] / jackknife(without[0] - without[1])
    assert paired["p_value"] == pytest.approx(2 * stats.norm.sf(abs(z)))


def test_eight_right_out_of_nine_gets_wilsons_interval():
    found = metric_intervals([1] * 8 + [0], [1] * 9, metrics="accuracy").loc["accuracy"]
    assert [found["low"], found["high"]] == pytest.approx([0.5650, 0.9801], abs=1e-4)


def test_nine_right_out_of_nine_still_has_a_standard_error():
    found = metric_intervals([1] * 8 + [0], [1] * 8 + [0], metrics="accuracy").iloc[0]
    assert found["std_error"] == pytest.approx((1 - 0.70086) / (2 * 1.96), abs=1e-4)


def test_a_few_rows_that_stand_out_from_a_high_level_are_still_few():
    y, errors = np.zeros(1000), np.where(np.arange(1000) < 5, 51, 50)
    with pytest.warns(UserWarning, match="A few rows pull mae"):
        found = metric_intervals(y, errors, metrics="mae", n_resamples=200)
    assert found["method"].item() == "bootstrap"


def test_the_t_interval_waits_for_events_and_not_just_rows():
    options = {
        "metrics": ["brier", "profit"],
        "threshold": 0.5,
        "payoff": Payoff(tp=9, fp=-1),
    }
    y, proba = make_scores(20_000, auc=0.9, prevalence=0.002)
    rare = metric_intervals(y, proba**0.5, n_resamples=20, **options)
    y, proba = make_scores(20_000, auc=0.9, prevalence=0.14)
    common = metric_intervals(y, proba, **options)
    assert rare.loc["profit", "method"].endswith("bootstrap") and set(common["method"]) == {
        "t"
    }
    expected = stats.ttest_1samp((y - proba) ** 2, 0).confidence_interval()
    assert common.loc["brier", ["low", "high"]].tolist() == pytest.approx(expected)


def test_a_paired_t_test_is_scipys():
    y, a, b = np.random.default_rng(0).normal(size=(3, 2000))
    found = compare_predictions(y, a, b, metrics="mae").loc["mae"]
    assert found["p_value"] == pytest.approx(stats.ttest_rel(abs(y - a), abs(y - b)).pvalue)


@pytest.mark.parametrize("metric", ["accuracy", "recall", "specificity", "flag_rate"])
def test_four_disagreements_are_no_proof_in_any_share(metric):
    y = np.arange(200) % 2
    flags = np.arange(200) >= 100
    disputed = np.isin(np.arange(200), np.arange(4) * 2 + (metric != "specificity"))
    found = compare_predictions(y, flags | disputed, flags, metrics=metric).iloc[0]
    assert found["p_value"] == pytest.approx(0.125) and found["low"] < 0 < found["high"]


def test_a_real_difference_is_found_and_swapping_the_models_flips_it():
    noise = np.random.default_rng(0).random(250)
    ahead, behind = compare_predictions(Y, A, noise), compare_predictions(Y, noise, A)
    assert (ahead["low"] > 0).all() and (ahead["p_value"] < 0.01).all()
    np.testing.assert_allclose(ahead["low"], -behind["high"], atol=0.02)


def test_a_lower_confidence_level_is_narrower_for_every_method():
    options = {
        "metrics": ["roc_auc", "average_precision", "recall", "f1"],
        "threshold": 0.3,
    }
    wide = metric_intervals(Y, A, **options)
    narrow = metric_intervals(Y, A, confidence_level=0.5, **options)
    assert (wide["low"] < narrow["low"]).all() and (narrow["high"] < wide["high"]).all()


def test_the_seed_alone_decides_a_metrics_resamples():
    alone = metric_intervals(Y, A, metrics="brier")
    among = metric_intervals(Y, A, metrics=["f1", "brier"], threshold=0.3)
    pd.testing.assert_frame_equal(alone, among.loc[["brier"]])
    assert not alone.equals(metric_intervals(Y, A, metrics="brier", random_state=1))


def test_copying_rows_within_groups_adds_no_certainty():
    copied = Y.repeat(4), A.repeat(4)
    grouped = metric_intervals(*copied, groups=np.arange(1000) // 4)["std_error"]
    original = metric_intervals(Y, A, method="bootstrap")["std_error"]
    np.testing.assert_allclose(grouped, original, rtol=0.1)
    assert (metric_intervals(*copied)["std_error"] < 0.6 * original).all()


def test_default_intervals_cover_the_truth():
    found = coverage.coverage(1500, coverage.RANKING, Binary(fixed=True))
    assert found["held"].between(0.93, 0.98).all()


def test_paired_delong_rarely_cries_wolf():
    assert coverage.false_alarms(1500, ("roc_auc",), Binary())["held"].item() >= 0.93


def test_cv_interval_is_nadeau_and_bengios():
    scores = np.random.default_rng(0).normal(0.01, 0.03, 30)
    found = cv_interval(scores, n_train=160, n_test=40)
    std_error = scores.std(ddof=1) * np.sqrt(1 / 30 + 1 / 4)
    law = stats.t(29, scores.mean(), std_error)
    expected = [scores.mean(), *law.interval(0.95), std_error, 2 * law.cdf(0)]
    assert found.tolist() == pytest.approx(expected)
    assert found.index.tolist() == ["estimate", "low", "high", "std_error", "p_value"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scores", [[0.9, 0.900001], [1e-9, 2e-9]])
def test_cv_interval_takes_two_close_scores_and_shares_for_sizes(scores):
    found = cv_interval(scores, n_train=0.5, n_test=0.5)
    assert found["std_error"] / np.std(scores, ddof=1) == pytest.approx(1.5**0.5)


@pytest.mark.parametrize(("score", "p_value"), [(0, 1), (0.1, np.nan)])
def test_equal_scores_have_no_width_and_never_a_small_p_value(score, p_value):
    with pytest.warns(UserWarning, match="no width"):
        found = cv_interval([score] * 7, n_train=80, n_test=20)
    assert found["low"] == found["high"]
    np.testing.assert_equal(found["p_value"], p_value)


@pytest.mark.parametrize(
    "function",
    [
        partial(metric_intervals, Y, A, method="bootstrap"),
        partial(compare_predictions, Y, A, B),
        partial(choose_threshold, Y, A, payoff=Payoff(tp=7, fp=-5)),
    ],
)
def test_a_progress_bar_is_shown_only_on_request(function, capsys):
    function()
    assert capsys.readouterr().err == ""
    function(progress=True)
    assert "2000/2000" in capsys.readouterr().err


def test_the_statistics_load_no_plotting_or_notebook_library():
    code = "import sys, helpers; print({'matplotlib', 'IPython'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
