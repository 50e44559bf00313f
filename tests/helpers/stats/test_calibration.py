import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.special import expit, logit
from scipy.stats import chi2
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss

from benchmarks.coverage import FRAUD
from benchmarks.designs import Binary
from helpers import calibration_summary, make_scores
from tests.helpers.stats.strategies import samples


@given(samples())
def test_the_parts_are_isotonic_regressions_and_add_up(sample):
    y, proba = sample[0], sample[1].round(6)
    found = calibration_summary(y, proba)
    brier = brier_score_loss(y, proba)
    recalibrated = np.mean((y - IsotonicRegression().fit_transform(proba, y)) ** 2)
    assert found["brier"] == pytest.approx(brier)
    assert found["miscalibration"] == pytest.approx(brier - recalibrated, abs=1e-12)
    parts = found["miscalibration"] - found["discrimination"] + found["uncertainty"]
    assert parts == pytest.approx(brier)
    assert [found["mean_predicted"], found["observed_rate"]] == [proba.mean(), y.mean()]
    reordered = calibration_summary(y[::-1], proba[::-1])
    pd.testing.assert_series_equal(found, reordered, atol=1e-4)


@pytest.mark.parametrize("stretch", [0.5, 1, 2])
def test_the_slope_undoes_a_stretch_of_the_log_odds(stretch):
    y, proba = make_scores(20_000, auc=0.8, prevalence=0.3)
    found = calibration_summary(y, expit(stretch * logit(proba)))
    assert found["slope"] == pytest.approx(1 / stretch, rel=0.05)
    unstretched = calibration_summary(y, proba)
    assert found["discrimination"] == pytest.approx(unstretched["discrimination"], 1e-12)
    assert (found["miscalibration"] > 2 * found["noise_floor"]) == (stretch != 1)


def test_the_slope_is_a_logistic_regressions():
    y, proba = make_scores(300, auc=0.8, prevalence=0.3)
    # Rows that weigh this much leave the default penalty no say.
    fitted = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(
        logit(proba**2)[:, np.newaxis], y, sample_weight=np.full(300, 1e9)
    )
    slope = calibration_summary(y, proba**2)["slope"]
    assert slope == pytest.approx(fitted.coef_.item(), rel=1e-6)


def test_calibrated_probabilities_pass_the_floor_as_often_as_promised():
    rng = np.random.default_rng(0)
    above = []
    for _ in range(200):
        proba = rng.beta(1, 3, 100)
        y = rng.random(100) < proba
        found = calibration_summary(y, proba, confidence_level=0.8, random_state=rng)
        above.append(found["miscalibration"] > found["noise_floor"])
    assert np.mean(above) == pytest.approx(0.2, abs=0.085)  # three standard errors


def test_exact_zeros_and_ones_count_for_brier_and_not_for_the_slope():
    y, proba = make_scores(500, auc=0.8, prevalence=0.3)
    plain = calibration_summary(y, proba)
    blunders = calibration_summary([*y, 0, 1], [*proba, 1, 0])
    assert blunders["slope"] == plain["slope"] and blunders["brier"] > plain["brier"]


@pytest.mark.parametrize(
    ("proba", "slope"),
    [
        ([0.5] * 4, np.nan),
        ([0, 0, 0.6, 0.9], np.nan),
        ([0.1, 0.4, 0.4, 0.9], np.inf),
        ([0.9, 0.8, 0.2, 0.1], -np.inf),
    ],
)
def test_a_slope_that_does_not_exist_is_not_invented(proba, slope):
    np.testing.assert_equal(calibration_summary([0, 0, 1, 1], proba)["slope"], slope)


def test_a_very_high_floor_gets_enough_simulations_to_find_it():
    # Two rows at 0.05 are both positive once in 400 times, the worst that chance can do.
    worst = 0.95**2
    for seed in range(3):
        found = calibration_summary(
            [0, 1], [0.05, 0.05], confidence_level=0.999, random_state=seed
        )
        assert found["noise_floor"] == pytest.approx(worst)


def test_the_intervals_and_the_test_are_those_of_the_likelihood():
    y, proba = make_scores(750, auc=0.8, prevalence=0.14)
    log_odds = 1.2 * logit(proba)
    found = calibration_summary(y, expit(log_odds))
    assert expit(log_odds + found["level"]).mean() == pytest.approx(y.mean())
    shifted = expit(log_odds + found["level"])
    error = np.sum(shifted * (1 - shifted)) ** -0.5
    assert found["level_high"] - found["level"] == pytest.approx(1.959964 * error)
    line = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    line.fit(log_odds[:, np.newaxis], y, sample_weight=np.full(750, 1e9))
    fitted = line.predict_proba(log_odds[:, np.newaxis])[:, 1]
    error = np.cov(log_odds, aweights=fitted * (1 - fitted), ddof=0) * fitted @ (1 - fitted)
    assert found["slope"] - found["slope_low"] == pytest.approx(1.959964 / np.sqrt(error))
    gain = 2 * 750 * (log_loss(y, expit(log_odds)) - log_loss(y, fitted))
    assert found["p_value"] == pytest.approx(chi2.sf(gain, 2), rel=1e-5)


def test_one_probability_has_a_level_and_a_test_but_no_slope():
    found = calibration_summary([0, 1] * 50, [0.2] * 100)
    assert found["level"] == pytest.approx(-logit(0.2)) and found["p_value"] < 1e-9
    assert found[["slope", "slope_low", "slope_high"]].isna().all()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "design",
    [Binary(300, **FRAUD), Binary(400, cluster=8, grouped=True)],
    ids=["down-sampled", "groups"],
)
def test_weights_and_groups_raise_no_false_alarms(design):
    rng, alarms = np.random.default_rng(0), []
    for _ in range(80):
        y, proba, _, sample = design.draw(rng)
        found = calibration_summary(y, proba, **sample, random_state=rng)
        alarms.append(
            [found["miscalibration"] > found["noise_floor"], found["p_value"] < 0.05]
        )
    assert (np.mean(alarms, axis=0) < 0.125).all()  # three standard errors above 5%


def test_groups_raise_the_floor_only_as_far_as_their_rows_are_related():
    y, proba = make_scores(5000, auc=0.8, prevalence=0.14)
    groups = np.arange(5000) // 125
    plain, grouped = (calibration_summary(y, proba, groups=g) for g in (None, groups))
    assert plain["noise_floor"] <= grouped["noise_floor"] < 2 * plain["noise_floor"]
    halved = calibration_summary(y, proba / 2, groups=groups)
    assert (
        halved["miscalibration"] > 2 * halved["noise_floor"] and halved["p_value"] < 0.001
    )


@pytest.mark.parametrize("decimals", [1, 3, 12])  # down to one row for each probability
def test_the_floor_is_that_of_samples_drawn_and_recalibrated_one_by_one(decimals):
    y, proba = make_scores(400, auc=0.8, prevalence=0.4)
    proba = proba.round(decimals)
    values, counts = np.unique(proba, return_counts=True)
    rng, removed = np.random.default_rng(7), []
    for _ in range(200):
        shares = rng.binomial(counts, values) / counts
        mended = IsotonicRegression().fit_transform(values, shares, sample_weight=counts)
        removed.append(counts @ ((shares - values) ** 2 - (shares - mended) ** 2) / 400)
    floor = calibration_summary(y, proba, random_state=7)["noise_floor"]
    assert floor == pytest.approx(np.quantile(removed, 0.95, method="higher"), abs=1e-12)
