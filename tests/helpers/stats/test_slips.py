"""Slips that would change an answer without a word are refused, or warned of by name."""

from functools import partial

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, recall_score

import helpers
from helpers import Payoff, compare_predictions, make_scores, metric_intervals

pytestmark = pytest.mark.filterwarnings("error")

Y, P = make_scores(400, auc=0.8, prevalence=0.3)
USES = {
    "curve": lambda payoff: helpers.profit_curve(Y, P, payoff=payoff),
    "choose": lambda payoff: helpers.choose_threshold(Y, P, payoff=payoff, n_resamples=50),
    "profit": lambda payoff: metric_intervals(Y, P > 0.4, metrics="profit", payoff=payoff),
}


def test_a_function_that_holds_its_own_weights_is_refused():
    y, guess = [1, 0] * 20, [1, 0] * 15 + [0, 1] * 5
    weight = [1] * 30 + [9] * 10
    holding = partial(accuracy_score, sample_weight=weight)
    for call in (partial(metric_intervals, y), partial(compare_predictions, y, y)):
        with pytest.raises(ValueError, match="shuffled.*sample_weight="):
            call(guess, metrics=holding)
    with pytest.warns(UserWarning, match="Uneven weights"):
        found = metric_intervals(y, guess, metrics="accuracy", sample_weight=weight).iloc[0]
    assert found["low"] < found["estimate"] == 0.25 < found["high"]


@pytest.mark.parametrize(
    "function",
    [
        lambda y, p: np.mean((p > 0.5)[np.arange(400) % 2 == 0]),
        lambda y, p: np.mean(np.diff(p) * np.diff(y) > 0),
        lambda y, p: y[np.argsort(p.round(), kind="stable")[-20:]].mean(),
    ],
    ids=["another column", "neighbours", "ties by position"],
)
def test_any_use_of_the_rows_order_is_refused(function):
    with pytest.raises(ValueError, match="changes when the rows are shuffled"):
        metric_intervals(Y, P, metrics=function)


def test_a_sums_last_digits_are_not_taken_for_a_use_of_order():
    def bias(y, guess):
        return np.mean(guess - y, dtype=np.float32)

    found = metric_intervals(P, np.full(400, P.mean()), metrics=bias, n_resamples=50).iloc[
        0
    ]
    assert found["low"] < 0 < found["high"]


@pytest.mark.parametrize(("scale", "threshold"), [(1, 50), (100, 0.5)])
def test_a_threshold_on_another_scale_warns(scale, threshold):
    with pytest.warns(UserWarning, match=f"threshold is {threshold}.*percentage") as caught:
        metric_intervals(Y, scale * P, metrics="recall", threshold=threshold)
    assert caught[0].filename == __file__


def test_a_share_on_percentages_warns_when_positives_are_rare_too():
    y, p = make_scores(5000, auc=0.9, prevalence=0.01)
    with pytest.warns(UserWarning, match="percentage"):
        metric_intervals(y, 100 * p, metrics="recall", threshold=0.4)


@pytest.mark.parametrize(
    ("scores", "threshold"),
    [(100 * P, 50), (P, 1), (P, np.inf), (20 * P - 1, 0.5), (2 * P, 0.5)],
)
def test_a_threshold_on_the_scores_scale_does_not(scores, threshold):
    found = metric_intervals(Y, scores, metrics="flag_rate", threshold=threshold)
    assert found["estimate"].item() == np.mean(scores >= threshold)


@pytest.mark.parametrize("use", USES.values(), ids=USES)
@pytest.mark.parametrize(
    "gains",
    [{"tp": 700, "fp": 500}, {"fp": 100, "fn": 500}, {"tp": 700, "fp": -500, "fn": 200}],
)
def test_a_cost_typed_as_a_gain_warns(use, gains):
    with pytest.warns(UserWarning) as caught:
        use(Payoff(**gains))
    assert "pays you for a mistake. Payoffs are gains" in str(caught[0].message)


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_a_payoff_of_incomes_in_every_cell_is_no_slip(use):
    assert len(use(Payoff(tp=900, fn=400, tn=1000, fp=950)))


def test_a_function_may_break_tied_scores_and_does_so_blind_to_the_labels():
    def top_half(y, p):
        return y[np.argsort(p, kind="stable")[200:]].mean()

    found = metric_intervals(
        Y, np.full(400, 0.3) + (P > 0.9) / 2, metrics=top_half, n_resamples=200
    )
    assert found["low"].item() < Y.mean() < found["high"].item() < 0.4


def test_a_positive_label_given_twice_is_refused():
    of_zeros = partial(recall_score, pos_label=0)
    with pytest.raises(ValueError, match="Give pos_label once"):
        metric_intervals(Y, 1 * (P > 0.3), metrics=of_zeros, pos_label=0)
