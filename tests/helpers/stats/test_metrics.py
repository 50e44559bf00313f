"""Estimates against scikit-learn, and the fast paths against brute force."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from helpers import Payoff, compare_predictions, make_scores, metric_intervals
from helpers.stats.ranking import Ranking, placements, slots
from tests.helpers.stats.strategies import samples

# Tiny samples rightly draw warnings, which test_inputs.py checks.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

PAYOFF = Payoff(tp=7, fp=-5, fn=-1, tn=2)


def at_half(metric, **options):
    return lambda y, score, **weight: metric(y, 1 * (score >= 0.5), **options, **weight)


def mean_of(table):
    return lambda y, flags, sample_weight=None: np.average(
        table[y, flags], 0, sample_weight
    )


REFERENCE = {
    "roc_auc": sk.roc_auc_score,
    "average_precision": sk.average_precision_score,
    "brier": sk.brier_score_loss,
    "log_loss": sk.log_loss,
    "accuracy": at_half(sk.accuracy_score),
    "balanced_accuracy": at_half(sk.balanced_accuracy_score),
    "precision": at_half(sk.precision_score, zero_division=np.nan),
    "recall": at_half(sk.recall_score),
    "specificity": at_half(sk.recall_score, pos_label=0),
    "f1": at_half(sk.f1_score),
    "f1_macro": at_half(sk.f1_score, average="macro"),
    "mcc": at_half(sk.matthews_corrcoef),
    "flag_rate": at_half(mean_of(np.array([[0, 1], [0, 1]]))),
    "profit": at_half(mean_of(np.array([[2, -5], [-1, 7]]))),
    "mae": sk.mean_absolute_error,
    "rmse": sk.root_mean_squared_error,
    "r2": sk.r2_score,
}
EVERYTHING = {"metrics": REFERENCE, "threshold": 0.5, "payoff": PAYOFF, "n_resamples": 50}
ANY_SCORE = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-2, 2).map(float)


@given(samples())
def test_every_estimate_is_scikit_learns(sample):
    found = metric_intervals(*sample, **EVERYTHING)["estimate"]
    expected = {name: metric(*sample) for name, metric in REFERENCE.items()}
    assert found.to_dict() == pytest.approx(expected, nan_ok=True)


@given(samples(n_models=2))
def test_a_comparison_holds_both_models_estimates(sample):
    y, a, b = sample
    found = compare_predictions(y, a, b, **EVERYTHING)
    alone = [metric_intervals(y, each, **EVERYTHING)["estimate"] for each in (a, b)]
    expected = np.column_stack([*alone, alone[0] - alone[1]])
    np.testing.assert_allclose(found[["a", "b", "difference"]], expected, atol=1e-12)


@given(samples(ANY_SCORE), st.integers(0, 99))
def test_weighted_auc_and_ap_are_those_of_the_copied_rows(sample, seed):
    y, score = sample
    weights = np.random.default_rng(seed).integers(3, size=(3, len(y)))
    ranks = np.unique(score, return_inverse=True)[1]  # scikit-learn overflows on 1e308
    with np.errstate(invalid="ignore"):
        resampled = Ranking(y == 1, slots(y == 1, score)).auc_and_ap(weights)
    for copies, *found in zip(weights, *resampled, strict=True):
        rows = y.repeat(copies), ranks.repeat(copies)
        if len(set(rows[0])) == 2:
            expected = sk.roc_auc_score(*rows), sk.average_precision_score(*rows)
            assert found == pytest.approx(expected)
        else:
            assert np.isnan(found[0])


@given(samples(ANY_SCORE) | samples())
def test_placements_are_shares_of_ordered_pairs(sample):
    y, score = sample
    positives, negatives = score[y == 1, np.newaxis], score[y == 0]
    wins = (positives > negatives) + (positives == negatives) / 2
    found = placements(y == 1, slots(y == 1, score), np.ones(len(y)))
    assert found[y == 1] == pytest.approx(wins.mean(axis=1))
    assert found[y == 0] == pytest.approx(wins.mean(axis=0))


@given(samples(n_models=2), st.sampled_from(["auto", "bootstrap"]), st.booleans())
def test_no_result_depends_on_row_order(sample, method, grouped):
    groups = np.arange(len(sample[0])) // 2
    results = []
    for rows in (slice(None), np.random.default_rng(0).permutation(len(groups))):
        y, a, b = (column[rows] for column in sample)
        options = {"method": method, "groups": groups[rows] if grouped else None}
        options |= EVERYTHING
        both = metric_intervals(y, a, **options), compare_predictions(y, a, b, **options)
        results.append(pd.concat(both, axis=1))
    pd.testing.assert_frame_equal(*results, atol=1e-9)


@given(samples(n_models=2), st.sampled_from(["auto", "bootstrap"]))
def test_no_interval_leaves_its_range(sample, method):
    y, a, b = sample
    shares = [*REFERENCE][:10] + ["flag_rate"]
    shares.remove("log_loss")
    found = metric_intervals(y, a, method=method, **EVERYTHING).dropna(subset="estimate")
    assert (found["low"] <= found["high"]).all()
    assert found.filter(shares, axis=0)[["low", "high"]].stack().between(0, 1).all()
    assert found.loc[["log_loss", "mae", "rmse"], "low"].min() >= 0
    assert found.loc["mcc", "low"] >= -1 and found.loc[["mcc", "r2"], "high"].max() <= 1
    paired = compare_predictions(y, a, b, method=method, **EVERYTHING).dropna()
    assert paired.filter(shares, axis=0)[["low", "high"]].stack().between(-1, 1).all()


@pytest.mark.parametrize("name", ["roc_auc", "average_precision", "brier", "rmse", "r2"])
@pytest.mark.parametrize("groups", [None, np.arange(120) % 40])
def test_a_named_bootstrap_equals_that_of_scikit_learns_function(name, groups):
    y, proba = make_scores(120, auc=0.8, prevalence=0.3)
    y = y + proba if name in ("rmse", "r2") else y  # amounts, not classes
    metrics = [name, REFERENCE[name]]
    found = metric_intervals(
        y,
        proba.round(2),
        metrics=metrics,
        method="bootstrap",
        groups=groups,
        n_resamples=60,
    )[["estimate", "low", "high", "std_error"]]
    np.testing.assert_allclose(found.iloc[0], found.iloc[1])


def test_counting_kinds_of_row_agrees_with_drawing_rows():
    y, proba = make_scores(300, auc=0.8, prevalence=0.3)
    by_kind, by_row = (
        metric_intervals(
            y, proba, metrics="f1", threshold=0.4, n_resamples=20_000, groups=g
        )
        for g in (None, np.arange(300))
    )
    np.testing.assert_allclose(by_kind["std_error"], by_row["std_error"], rtol=0.03)


def test_baselines_are_the_scores_of_the_best_featureless_rules():
    y, proba = make_scores(200, auc=0.8, prevalence=0.3)
    found = metric_intervals(y, proba, **EVERYTHING)["baseline"]
    constants = [np.full(200, value) for value in (1e-12, 0.3, 1 - 1e-12)]
    assert found.index[found.isna()].tolist() == ["recall", "specificity", "flag_rate"]
    assert (
        found.pop("f1_macro") == 0.5
    )  # by guessing at the base rate, which no constant does
    for name, baseline in found.dropna().items():
        best = np.nanmin if name in ("brier", "log_loss", "mae", "rmse") else np.nanmax
        expected = best([REFERENCE[name](y, constant) for constant in constants])
        assert baseline == pytest.approx(expected, abs=1e-9), name


def test_baselines_when_everybody_is_worth_flagging_and_the_median_is_not_zero():
    y, proba = make_scores(200, auc=0.8, prevalence=0.7)
    found = metric_intervals(y, proba, **EVERYTHING)["baseline"]
    assert found[["profit", "mae"]].tolist() == pytest.approx([0.7 * 7 - 0.3 * 5, 0.3])


@pytest.mark.parametrize(("scale", "shift"), [(1e-8, 0), (1, 1e9)])
def test_r2_does_not_depend_on_the_units(scale, shift):
    y, noise = np.random.default_rng(0).normal(size=(2, 100))
    plain, moved = (
        metric_intervals(a * y + b, a * (y + noise / 2) + b, metrics="r2", n_resamples=50)
        for a, b in [(1, 0), (scale, shift)]
    )
    pd.testing.assert_frame_equal(plain, moved)


def test_a_functions_error_on_the_real_rows_reaches_the_reader():
    y, proba = make_scores(100, auc=0.8, prevalence=0.3)
    with pytest.raises(ValueError, match="mix of binary and continuous"):
        metric_intervals(y, proba, metrics=sk.accuracy_score)


def test_a_function_that_fails_on_every_resample_gets_no_interval():
    def needs_distinct_rows(y, guess):
        return 1 / (len(set(y)) == len(y))

    with pytest.raises(ValueError, match="needs_distinct_rows is undefined on almost"):
        metric_intervals(range(50), range(50), metrics=needs_distinct_rows, n_resamples=9)


def test_a_function_may_have_many_classes_and_many_columns():
    rng = np.random.default_rng(0)
    y, proba = rng.choice(["a", "b", "c"], 90), rng.dirichlet([1, 1, 1], 90)
    guess = pd.Series(rng.choice(["a", "b", "c"], 90))
    for metric, prediction, name in [
        (sk.log_loss, proba, "log_loss"),
        (partial(sk.f1_score, average="macro"), guess, "f1_score"),
    ]:
        found = metric_intervals(y, prediction, metrics=metric, n_resamples=50).loc[name]
        assert found["low"] < found["estimate"] == metric(y, prediction) < found["high"]


def test_a_metric_may_be_an_object_with_no_name():
    class Bias:
        def __call__(self, y, guess):
            return np.mean(guess - y)

    found = metric_intervals(range(20), range(1, 21), metrics=Bias(), n_resamples=9)
    assert found["estimate"].to_dict() == {"metric": 1}


def test_a_functions_labels_may_mix_words_and_numbers():
    y = pd.Series(["other", 1, 2] * 20)
    guess = pd.Series(["other", 1, 1] * 20)
    found = metric_intervals(y, guess, metrics=lambda a, b: np.mean(a == b)).iloc[0]
    assert found["low"] < found["estimate"] == 2 / 3 < found["high"]


def test_mcc_of_the_smallest_table():
    assert metric_intervals([0, 1], [0, 1], metrics="mcc").loc["mcc", "estimate"] == 1
