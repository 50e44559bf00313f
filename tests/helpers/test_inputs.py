"""Input as people really pass it: it gives the clean result, or a message that helps."""

from decimal import Decimal
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score, roc_auc_score

import helpers
from helpers import Payoff, compare_predictions, cv_interval, metric_intervals

pytestmark = pytest.mark.filterwarnings("error")

Y, P = helpers.make_scores(120, auc=0.85, prevalence=0.3)
WORDS = np.where(Y == 1, "churn", "stay")
OFFER = Payoff(tp=700, fp=-500)
FUNCTIONS = {
    "intervals": partial(metric_intervals, metrics=["roc_auc", "recall"], threshold=0.3),
    "compare_a": lambda y, p, **kw: compare_predictions(
        y, p, P.round(1), n_resamples=50, **kw
    ),
    "compare_b": lambda y, p, **kw: compare_predictions(
        y, P.round(1), p, n_resamples=50, **kw
    ),
    "curve": partial(helpers.profit_curve, payoff=OFFER),
    "choose": partial(helpers.choose_threshold, payoff=OFFER, n_resamples=50),
    "calibration": helpers.calibration_summary,
}


class ArrowColumn:
    """Like a column of Polars or PyArrow, it offers NumPy its values and has no ndim."""

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return self.values.astype(dtype or self.values.dtype)


CONTAINERS = {
    "arrow": ArrowColumn,
    "list": lambda values: values.tolist(),
    "tuple": tuple,
    "column": lambda values: values.reshape(-1, 1),
    "frame": pd.DataFrame,
    "object": lambda values: values.astype(object),
    "nullable": lambda values: pd.Series(values).convert_dtypes(),
    "categorical": lambda values: pd.Series(values, dtype="category"),
    "indexed": lambda values: pd.Series(values, index=np.arange(len(values))[::-1]),
}


@pytest.fixture(params=FUNCTIONS.values(), ids=FUNCTIONS)
def function(request):
    return request.param


def spoiled(values, filler):
    values = values.astype(object)
    values[[3, 7]] = filler
    return values.tolist()


@pytest.mark.parametrize("pack", CONTAINERS.values(), ids=CONTAINERS)
def test_any_container_and_any_spelling_of_0_and_1_works(function, pack):
    clean = function(Y, P)
    for labels in (Y, Y == 1, Y.astype(float), Y.astype(np.uint8)):
        assert function(pack(labels), pack(P)).equals(clean)
    assert function(pack(WORDS), pack(P), pos_label="churn").equals(clean)


def test_decimals_from_a_database_are_numbers(function):
    assert function(Y, [Decimal(p) for p in P]).equals(function(Y, P))


@pytest.mark.parametrize(
    ("labels", "pos_label", "message"),
    [
        (WORDS, None, "'stay'.*pos_label"),
        (WORDS, "Churn", "'churn'.*'Churn' is neither"),
        (Y + 1, None, "labels are .*2.*pos_label"),
        (2 * Y - 1, None, "-1.*pos_label"),
        (Y.astype(str), 1, "'1'.*1 is neither"),
        (Y * 0, None, "only one class, 0"),
        (["churn"] * 120, "churn", "only one class, 'churn'"),
        (np.arange(120) % 3, 1, "has 3 labels"),
        (P, None, "true labels come first"),
        (np.eye(2)[Y], None, "y_true has 2 columns"),
    ],
)
def test_the_positive_class_is_never_guessed(function, labels, pos_label, message):
    with pytest.raises(ValueError, match=message):
        function(labels, P, pos_label=pos_label)


def test_pos_label_is_obeyed_and_scores_are_never_flipped():
    labels, scores = ["churn", "churn", "stay", "stay"], [0.9, 0.8, 0.2, 0.1]
    for pos_label, auc in [("churn", 1), ("stay", 0)]:
        with pytest.warns(UserWarning):
            found = metric_intervals(labels, scores, pos_label=pos_label)
        assert found.loc["roc_auc", "estimate"] == auc
    assert metric_intervals(1 - Y, P, pos_label=0).equals(metric_intervals(Y, P))


def test_pos_label_reaches_hard_labels_and_functions():
    guess = np.where(P >= 0.3, "churn", "stay")
    options = {"pos_label": "churn", "n_resamples": 20}
    found = metric_intervals(WORDS, guess, metrics=["recall", recall_score], **options)
    assert found["estimate"].tolist() == [recall_score(Y, P >= 0.3)] * 2
    found = metric_intervals(WORDS, P, metrics=roc_auc_score, **options)
    assert found["estimate"].item() == roc_auc_score(Y, P)


@pytest.mark.parametrize(
    ("labels", "scores", "message"),
    [
        (Y, np.column_stack([1 - P, P]), r"2 columns.*\[:, 1\]"),
        (Y, P[:-1], "lengths differ: y_true has 120.*has 119"),
        ([], [], "y_true is empty"),
        (pd.Series(Y), pd.Series(P).sort_values(), "different indexes"),
        (pd.Series(Y, range(1, 121)), pd.DataFrame(P), "different indexes"),
        (Y, P.astype(str), "must hold numbers"),
        (Y, pd.date_range("2020", periods=120), "must hold numbers"),
        (
            spoiled(WORDS, np.nan),
            P,
            "y_true is missing.* 2 of 120 rows, first at position 3",
        ),
        (pd.array(spoiled(Y, None), "Int64"), P, "2 of 120 rows, first at position 3"),
        (
            Y,
            np.ma.masked_where(np.arange(120) == 5, P),
            "1 of 120 rows, first at position 5",
        ),
        *[
            (Y, spoiled(P, filler), "2 of 120 rows, first at position 3")
            for filler in (np.nan, None, pd.NA, np.inf, -np.inf)
        ],
    ],
)
def test_rows_that_cannot_be_trusted_are_refused(function, labels, scores, message):
    with pytest.raises(ValueError, match=message):
        function(labels, scores)


@pytest.mark.parametrize(
    "scores", [None, 0.5, "score", set(P), iter(P), P.reshape(-1, 1, 1)]
)
def test_something_that_is_not_a_column_is_named(function, scores):
    with pytest.raises(TypeError, match=f"This {type(scores).__name__} is not"):
        function(Y, scores)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": ["auc"]}, "no metric 'auc'.*roc_auc"),
        ({"metrics": []}, "no metric"),
        ({"metrics": "f1"}, "threshold="),
        ({"metrics": "f1", "threshold": np.nan}, "one number"),
        ({"metrics": "f1", "threshold": pd.Series([0.4, 0.3])}, "one number"),
        ({"metrics": "profit", "threshold": 0.5}, "payoff=Payoff"),
        ({"metrics": lambda y, p: y - p}, "must return one number"),
        ({"method": "bca"}, "'auto' or 'bootstrap'"),
        ({"n_resamples": 0}, "2 or more"),
        ({"groups": [1] * 120}, "one group"),
        ({"groups": spoiled(Y, None)}, "groups is missing"),
        (
            {"groups": pd.Series(Y, range(1, 121))},
            "y_true and groups have different indexes",
        ),
    ],
)
def test_a_bad_option_names_its_cure(options, message):
    with pytest.raises(ValueError, match=message):
        metric_intervals(pd.Series(Y), P, **options)


@pytest.mark.parametrize("metric", ["roc_auc", "brier", "recall", "mae"])
def test_a_message_names_the_argument_at_fault(metric):
    with pytest.raises(ValueError, match="^y_pred_b must hold numbers"):
        compare_predictions(Y, P, P.astype(str), metrics=metric, threshold=0.3)


def test_hard_labels_in_another_spelling_are_refused():
    with pytest.raises(ValueError, match="spelled as in y_true"):
        metric_intervals(WORDS, Y, metrics="recall", pos_label="churn")


@pytest.mark.parametrize(
    "function",
    [
        helpers.calibration_summary,
        partial(metric_intervals, metrics="brier"),
        partial(metric_intervals, metrics="log_loss"),
    ],
)
def test_a_probability_may_miss_its_range_only_by_rounding(function):
    def ending(last, dtype=float):
        return function([*Y, 1], np.array([*P, last], dtype))

    assert ending(1 + 2e-16).equals(ending(1))
    assert ending(1 + 1.2e-7, np.float32).equals(ending(1, np.float32))
    for score in (7, -0.01):
        with pytest.raises(ValueError, match=rf"position 120 \({score}\)"):
            ending(score)


def test_float32_changes_neither_log_loss_nor_who_is_flagged():
    proba = np.array([1e-12, 0.7] * 60)
    options = {"metrics": ["log_loss", "flag_rate"], "threshold": 0.7}
    single, double = (metric_intervals(Y, proba.astype(t), **options) for t in "fd")
    np.testing.assert_allclose(single["estimate"], double["estimate"], rtol=1e-6)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_wrong_certainty_makes_log_loss_infinite_and_says_where(dtype):
    y, proba = [*Y, 1, 0], np.array([*P, 0, 1], dtype)
    with pytest.warns(UserWarning, match="2 of 122 rows, first at position 120"):
        assert metric_intervals(y, proba, metrics="log_loss")["estimate"].item() == np.inf
    with pytest.warns(UserWarning, match="For y_pred_b, log_loss is infinite"):
        found = compare_predictions(y, [0.5] * 122, proba, metrics="log_loss")
    assert found["difference"].item() == -np.inf


def test_precision_with_nothing_flagged_is_undefined():
    with pytest.warns(UserWarning, match="no row is flagged"):
        found = metric_intervals(Y, P, metrics=["precision", "recall"], threshold=np.inf)
    assert found.loc["precision", ["estimate", "low", "high"]].isna().all()
    assert found.loc["recall", "estimate"] == 0 < found.loc["recall", "high"]


def test_r2_of_equal_labels_is_undefined():
    with pytest.warns(UserWarning, match="every label is the same"):
        assert metric_intervals([0.1] * 120, P, metrics="r2")["estimate"].isna().all()


@pytest.mark.parametrize("shift", [0, 1])
def test_hard_labels_given_to_a_ranking_metric_warn_at_the_readers_line(shift):
    with pytest.warns(UserWarning, match="hard labels") as caught:
        metric_intervals(Y + shift, (P >= 0.3) + shift, pos_label=1 + shift)
    assert caught[0].filename == __file__


def test_hard_labels_given_for_a_threshold_warn():
    with pytest.warns(UserWarning) as caught:
        helpers.choose_threshold(Y + 1, (P > 0.3) + 1, payoff=OFFER, pos_label=2)
    assert any("hard labels" in str(warning.message) for warning in caught)


@pytest.mark.parametrize(
    ("function", "name"),
    [
        *((FUNCTIONS[name], "confidence_level") for name in FUNCTIONS if name != "curve"),
        (FUNCTIONS["choose"], "max_flag_rate"),
        (lambda y, p, **kw: cv_interval(p, n_train=4, n_test=1, **kw), "confidence_level"),
    ],
)
def test_a_percentage_given_for_a_share_is_refused_by_name(function, name):
    with pytest.raises(ValueError, match=f"^{name} must be a share.*such as 0.95"):
        function(Y, P, **{name: 95})


def test_cv_interval_needs_real_scores_and_sizes():
    for scores, n_test, message in [
        ([0.8], 20, "every split"),
        ([0.8, np.nan], 20, "position 1"),
        ([0.8, 0.9], 0, "n_test must be"),
        ([0.8, 0.9], np.inf, "n_test must be"),
        (["0.8", "0.9"], 20, "^scores must hold numbers"),
    ]:
        with pytest.raises(ValueError, match=message):
            cv_interval(scores, n_train=80, n_test=n_test)


def test_a_gap_in_a_pyarrow_categorical_is_seen(function):
    class Dictionary(ArrowColumn):
        """PyArrow gives NumPy some category in place of a gap, and pandas the gap."""

        to_pylist = None

        def to_pandas(self):
            return pd.Series(spoiled(self.values, None), dtype="category")

    with pytest.raises(ValueError, match="y_true is missing"):
        function(Dictionary(Y), P)
