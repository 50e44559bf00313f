"""Split a Brier score into what calibration costs and what ranking earns."""

import math

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.optimize import isotonic_regression, minimize
from scipy.special import expit, fdtrc, logit

from helpers import inputs
from helpers.inputs import Array, RandomState
from helpers.stats.formulas import reach
from helpers.stats.given import Given
from helpers.stats.sampling import Sampling

POOLS_AT_ONCE = 15_000  # in a block of simulated samples, which then stays in the cache


def calibration_summary(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    pos_label: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    confidence_level: float = 0.95,
    random_state: RandomState = 0,
) -> "pd.Series[float]":
    """Measure how far probabilities are from meaning what they say.

    This is the CORP decomposition of Dimitriadis, Gneiting and Jordan (2021), which
    needs no bins: ``brier = miscalibration - discrimination + uncertainty``. It
    recalibrates the probabilities by isotonic regression, on these same rows.

    Parameters
    ----------
    y_true : array-like
        The labels, of two classes.
    y_proba : array-like
        The probability of the positive class.
    pos_label : optional
        The positive class. Needed unless the labels are 0 and 1, or booleans.
    sample_weight, groups : array-like, optional
        As for `metric_intervals`.
    confidence_level : float
        How often calibrated probabilities should stay under the noise floor, and the
        intervals hold the truth.
    random_state : int, Generator or None
        A seed, or a generator, for simulating the noise floor.

    Returns
    -------
    Series
        ``brier``
            The mean squared error of the probabilities.
        ``miscalibration``
            How much of that the recalibration removes. Lower is better.
        ``discrimination``
            How far the recalibrated probabilities beat the base rate. Higher is better.
        ``uncertainty``
            The Brier score of the base rate, which no model affects.
        ``noise_floor``
            The miscalibration that chance alone would stay under, found by drawing
            labels from the probabilities themselves. With groups, it is at least what
            giving each group's errors a random sign produces.
        ``slope``
            Of a logistic regression of the labels on the log-odds, over probabilities
            strictly between 0 and 1. Under 1 is over-confident, and over 1 is
            under-confident. It is infinite if those rows' classes do not overlap, and
            NaN if they hold one class or one probability.
        ``mean_predicted``, ``observed_rate``
            The mean probability, and the share of positives.
        ``slope_low``, ``slope_high``
            The slope's interval.
        ``level``, ``level_low``, ``level_high``
            What must be added to those log-odds to make the mean probability right, with
            its interval. Under 0, the probabilities are too high.
        ``p_value``
            Against a level of 0 and a slope of 1, by the likelihood-ratio test or, with
            weights or groups, a score test. It sees a shift or a stretch much sooner than
            the noise floor does, and is blind to some other shapes.

    Examples
    --------
    >>> from helpers import make_scores
    >>> y, probability = make_scores(2000, auc=0.8, prevalence=0.14)
    >>> halved = calibration_summary(y, probability / 2)
    >>> halved[["miscalibration", "noise_floor"]].round(4).to_dict()
    {'miscalibration': 0.0127, 'noise_floor': 0.002}
    """
    inputs.check_share(confidence_level, "confidence_level")
    given = Given({"y_true": y_true, "y_proba": y_proba}, sample_weight, groups, pos_label)
    proba = inputs.as_probabilities(given.scores("y_proba"), "y_proba")
    rows = given.positive, proba, given.sampling
    if not given.sampling.is_plain:
        given.sampling.warn_if_scarce(given.positive)
    parts = brier_parts(*rows, confidence_level, random_state)
    return pd.Series(parts | slope_and_level(*rows, confidence_level))


def brier_parts(
    y: Array, proba: Array, sampling: Sampling, level: float, random_state: RandomState
) -> dict[str, float]:
    # Rows with equal probabilities are pooled, so that their order cannot matter.
    values, pool = np.unique(proba, return_inverse=True)
    sizes, errors = np.bincount(pool, sampling.weight), sampling.weight * (y - proba)

    # To simulate a pool, we give it as many equal rows as its weights are worth.
    if_positive, ratio = _either_way(y, proba, sampling)
    total, rng = np.bincount(pool, if_positive), np.random.default_rng(random_state)
    counts = np.rint(total**2 / np.bincount(pool, if_positive**2)).astype(int)
    chances = (values * ratio / (1 + values * (ratio - 1))).clip(0, 1)  # among rows seen

    def with_new_labels(n_samples: int) -> Array:
        hits = _shares_of_hits(counts, chances, n_samples, rng)
        drawn = total * (hits + (1 - hits) * ratio)
        return _miscalibration(values, total * hits - drawn * values, drawn)

    def with_new_signs(groups: Array) -> Array:
        signs = rng.choice([-1.0, 1.0], groups.max() + 1).take(groups)
        return _miscalibration(values, np.bincount(pool, errors * signs), sizes)

    # Enough simulations for ten to land above the floor.
    repeats = range(max(200, math.ceil(10 / (1 - level))))
    block = math.ceil(POOLS_AT_ONCE / max(len(values), 100))
    simulated = [with_new_labels(len(repeats[at : at + block])) for at in repeats[::block]]
    floor = np.quantile(np.concatenate(simulated), level, method="higher")
    if sampling.groups is not None:  # whose labels are no separate coin tosses
        if sampling.is_weighted:  # when signs alone understate the heavy rows' noise
            by_row = Sampling(sampling.weight).std_error(y - proba) or np.inf
            floor *= max(sampling.std_error(y - proba) / by_row, 1) ** 2
        flipped = np.quantile([with_new_signs(sampling.groups) for _ in repeats], level)
        floor = max(floor, flipped * (reach(level, sampling.worth(y)) / reach(level)) ** 2)
    brier, rate = sampling.mean((y - proba) ** 2), sampling.mean(y)
    (found,) = _miscalibration(values, np.bincount(pool, errors), sizes)
    return {
        "brier": brier,
        "miscalibration": found,
        "discrimination": max(rate * (1 - rate) - brier + found, 0),
        "uncertainty": rate * (1 - rate),
        "noise_floor": floor,
        "slope": np.nan,  # holds its place, for callers who count
        "mean_predicted": sampling.mean(proba),
        "observed_rate": rate,
    }


def _miscalibration(values: Array, errors: Array, sizes: Array) -> Array:
    """Of each sample, from a row of its pools' total errors and a row of their sizes."""
    errors, sizes = np.atleast_2d(errors, sizes)
    # Lifted clear of the one before, each sample gets its own fit from a single call.
    lifted = values + 4 * np.arange(len(errors))[:, np.newaxis]
    fit = isotonic_regression((lifted + errors / sizes).ravel(), weights=sizes.ravel())
    moves = fit.x.reshape(lifted.shape) - lifted
    removed = np.vecdot(moves, 2 * errors - sizes * moves) / sizes.sum(axis=1)
    return np.asarray(removed.clip(min=0))


def _shares_of_hits(counts: Array, chances: Array, n_samples: int, rng: Generator) -> Array:
    """A row for each sample: the share of each pool's rows that come up positive."""
    shape = n_samples, len(counts)
    if counts.max() > 1 or not chances.all():
        return np.asarray(rng.binomial(counts, chances, shape) / counts)
    # Usually each pool is one row, and then this draws the same, ten times faster.
    is_upset = rng.random(shape) > np.maximum(chances, 1 - chances)
    return np.asarray(is_upset != (chances > 0.5), dtype=float)


def _either_way(y: Array, proba: Array, sampling: Sampling) -> tuple[Array, float]:
    """What each row would weigh as a positive, and how many times that as a negative.

    The ratio is read from neighbours that differ in their label but hardly in probability.
    """
    if not sampling.is_weighted:
        return sampling.weight, 1
    order = np.lexsort([sampling.weight, y, proba])
    steps, turns = np.diff(np.log(sampling.weight[order])), np.diff(1 * y[order])
    ratio = np.exp(-np.median((steps * turns)[turns != 0]))
    return np.where(y, sampling.weight, sampling.weight / ratio), ratio


def slope_and_level(
    y: Array, proba: Array, sampling: Sampling, level: float
) -> dict[str, float]:
    """How a logistic regression would correct the log-odds, and whether it needs to."""
    names = [name + end for name in ("slope", "level") for end in ("", "_low", "_high")]
    inside, slope = (proba > 0) & (proba < 1), np.full(3, np.nan)
    y, log_odds, sampling = y[inside], logit(proba[inside]), sampling.among(inside)
    if y.all() or not y.any():
        return dict.fromkeys([*names, "p_value"], np.nan)
    shift, p_value = _refit(y, log_odds, np.ones((1, len(y))), sampling, level)
    if np.ptp(log_odds) > 0:
        # Standardised, since log-odds can span hundreds or thousandths.
        design = np.vstack([np.ones(len(y)), (log_odds - log_odds.mean()) / log_odds.std()])
        stretch, p_value = _refit(y, log_odds, design, sampling, level)
        slope = 1 + stretch / log_odds.std()
        for sign in (1, -1):  # if the classes do not overlap, no slope is steep enough
            if (sign * log_odds[y]).min() >= (sign * log_odds[~y]).max():
                slope = np.array([sign * np.inf, np.nan, np.nan])
    return dict(zip(names, [*slope, *shift], strict=True), p_value=p_value)


def _refit(
    y: Array, log_odds: Array, design: Array, sampling: Sampling, level: float
) -> tuple[Array, float]:
    """Fit terms to add to the log-odds, which scikit-learn cannot.

    Gives the last term's coefficient with its interval's ends, and the p-value of all.
    """
    shares = sampling.weight / sampling.weight.sum()

    def loss_and_gradient(terms: Array) -> tuple[float, Array]:
        fitted = log_odds + terms @ design
        loss = shares @ (np.logaddexp(0, fitted) - y * fitted)
        return loss, design @ (shares * (expit(fitted) - y))

    start = np.zeros(len(design))
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-14)
    old, new = expit(log_odds), expit(log_odds + best.x @ design)
    if_positive, ratio = _either_way(y, log_odds, sampling)
    squares = ratio * (if_positive / sampling.weight.sum()) ** 2
    last = np.linalg.pinv(design * (shares * new * (1 - new)) @ design.T)[-1] @ design
    std_error = np.sqrt(squares @ (last**2 * new * (1 - new)))
    loss, gradient = loss_and_gradient(start)
    # The likelihood holds only for plain rows. Otherwise the gradient is held to its noise.
    noises = [design * (squares * old * (1 - old)) @ design.T]
    n_units = 1e9 if sampling.groups is None else sampling.worth(y)  # that measured it
    if sampling.groups is not None:
        std_error = max(std_error, sampling.std_error(last * (y - new)))
        pulls = np.array([sampling.by_unit(x * (y - old)) for x in design])
        noises.append(pulls @ pulls.T)
    score = min(gradient @ np.linalg.pinv(noise) @ gradient for noise in noises)
    statistic = 2 * len(y) * max(loss - best.fun, 0) if sampling.is_plain else score
    ends = best.x[-1] + reach(level, n_units) * std_error * np.array([0, -1, 1])
    return ends, fdtrc(len(design), n_units - 1, statistic / len(design))
