from dataclasses import FrozenInstanceError
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import Payoff, choose_threshold, make_scores, profit_curve
from tests.helpers.stats.strategies import samples

pytestmark = pytest.mark.filterwarnings("ignore:.*pays you for a mistake")

OFFER = Payoff(tp=700, fp=-500)
TENTHS = st.integers(-9, 9).map(lambda tenths: Fraction(tenths, 10))
GAINS = st.fixed_dictionaries(dict.fromkeys(["tp", "fp", "fn", "tn"], TENTHS))


def brute_force(y, score, gains):
    """(threshold, flagged, profit) at every threshold, in exact arithmetic."""
    table = [[gains["tn"], gains["fp"]], [gains["fn"], gains["tp"]]]
    for threshold in [np.inf, *sorted(set(score), reverse=True)]:
        flags = (score >= threshold).astype(int)
        yield (
            threshold,
            flags.sum(),
            sum(table[i][j] for i, j in zip(y, flags, strict=True)),
        )


def in_floats(gains):
    return Payoff(**{name: float(gain) for name, gain in gains.items()})


@pytest.mark.parametrize(
    ("payoff", "expected"),
    [
        (OFFER, 5 / 12),
        (Payoff(fn=-10, fp=-1), 1 / 11),
        (Payoff(tp=-100, fp=-500), 1.25),
        (Payoff(tp=5, fp=1), -0.25),
        (Payoff(tp=0.3, fp=-0.1), 0.25),
    ],
)
def test_break_even(payoff, expected):
    assert payoff.break_even == pytest.approx(expected)


@pytest.mark.parametrize("payoff", [Payoff(), Payoff(fn=10, fp=1)])
def test_costs_written_as_gains_have_no_break_even(payoff):
    with pytest.raises(ValueError, match="write a cost as a negative number"):
        _ = payoff.break_even


def test_a_payoff_is_named_finite_and_frozen():
    for gain in [np.nan, np.inf, "700", None, [1, 2]]:
        with pytest.raises(ValueError, match="tp must be one finite number"):
            Payoff(tp=gain)
    with pytest.raises(TypeError):
        Payoff(700, -500)
    with pytest.raises(FrozenInstanceError):
        OFFER.tp = 0


@given(samples(), GAINS)
def test_the_curve_is_that_of_brute_force(sample, gains):
    curve = profit_curve(*sample, payoff=in_floats(gains))
    expected = np.array([*brute_force(*sample, gains)], dtype=float)
    np.testing.assert_allclose(
        curve[["threshold", "flagged", "profit"]], expected, atol=1e-9
    )
    assert (curve["tp"] + curve["fn"] == sample[0].sum()).all()
    assert (curve[["tn", "fp", "fn", "tp"]].sum(axis=1) == len(sample[0])).all()


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(samples(), GAINS, st.sampled_from([None, 0, 0.1, 0.25, 0.5, 1]))
def test_the_choice_earns_most_within_the_cap_and_flags_fewest(sample, gains, cap):
    y, score = sample
    options = {"payoff": in_floats(gains), "max_flag_rate": cap, "n_resamples": 30}
    found = choose_threshold(y, score, **options)
    allowed = [
        row for row in brute_force(y, score, gains) if cap is None or row[1] / len(y) <= cap
    ]
    assert found["threshold"] == max(allowed, key=lambda row: (row[2], -row[1]))[0]
    assert found["low"] <= found["threshold"] <= found["high"]
    assert set(found) <= {np.inf, *score}
    pd.testing.assert_series_equal(found, choose_threshold(y[::-1], score[::-1], **options))


def test_a_cap_that_is_met_exactly_is_allowed():
    score = np.arange(100.0)
    found = choose_threshold(score >= 40, score, payoff=OFFER, max_flag_rate=0.29)
    assert np.sum(score >= found["threshold"]) == 29  # though 0.29 * 100 is under 29


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("payoff", "cap"), [(Payoff(tp=-100, fp=-500), None), (Payoff(), None), (OFFER, 0)]
)
def test_when_no_contact_can_pay_nobody_is_flagged_and_that_is_certain(payoff, cap):
    y, proba = make_scores(250, auc=0.9, prevalence=0.14)
    found = choose_threshold(y, proba, payoff=payoff, max_flag_rate=cap)
    assert found.tolist() == [np.inf] * 3


def test_an_interval_may_end_at_nobody():
    y, proba = make_scores(250, auc=0.6, prevalence=0.14)
    found = choose_threshold(y, proba, payoff=OFFER)
    assert np.isfinite(found["low"]) and found["high"] == np.inf


def test_calibrated_probabilities_are_flagged_from_about_the_break_even():
    y, proba = make_scores(50_000, auc=0.8, prevalence=0.14)
    found = choose_threshold(y, proba, payoff=OFFER, n_resamples=100)
    assert found.tolist() == pytest.approx([OFFER.break_even] * 3, abs=0.06)


def test_groups_widen_the_interval():
    y, proba = (column.repeat(20) for column in make_scores(500, auc=0.8, prevalence=0.3))
    by_row, by_group = (
        np.ptp(choose_threshold(y, proba, payoff=OFFER, groups=groups, n_resamples=300))
        for groups in (None, np.arange(10_000) // 20)
    )
    assert by_group > by_row


@pytest.mark.filterwarnings("ignore:The interval")
def test_profits_that_differ_only_by_rounding_tie_on_many_rows_too():
    # Each later group of tied scores earns 3 * 0.1 - 0.3, which is nothing.
    y = [1] * 20 + [1, 1, 1, 0] * 2000
    score = np.repeat(-np.arange(2005), 4)
    found = choose_threshold(y, score, payoff=Payoff(tp=0.1, fp=-0.3), n_resamples=2)
    assert found["threshold"] == -4
