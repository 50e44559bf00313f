"""Ways to put an interval round an estimate."""

from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import expit, logit, ndtr, ndtri, stdtr, stdtrit

from helpers.inputs import Array, warn
from helpers.stats.sampling import Sampling

EXACT = ("Wilson", "exact McNemar")  # these measure no spread, so any rows are enough


class Interval(NamedTuple):
    low: float
    high: float
    std_error: float
    method: str
    p_value: float = np.nan  # against a true value of 0

    def within(self, least: float, most: float, name: str) -> "Interval":
        """Keep to the range of what is measured, and never pass for certainty."""
        low, high = np.clip([self.low, self.high], least, most)
        if np.isfinite(low) and abs(high - low) <= 1e-12 * abs(high):
            warn(
                f"The interval for {name} has no width, because nothing in these rows "
                "would move it, such as a mistake or a disagreement. New rows may differ."
            )
        return self._replace(low=low, high=high)


def reach(level: float, n_values: float = np.inf) -> float:
    """How many standard errors an interval reaches, if so many values measured them."""
    return float(stdtrit(n_values - 1, (1 + level) / 2))


def student(estimate: float, std_error: float, level: float, n: float = np.inf) -> Interval:
    """The t interval and test on n values, and on unlimited values the normal ones."""
    half = reach(level, n) * std_error
    # With no measured noise, a difference cannot be tested.
    t = abs(estimate) / std_error if std_error else np.nan if estimate else 0
    return Interval(estimate - half, estimate + half, std_error, "t", 2 * stdtr(n - 1, -t))


def for_mean(values: Array, sampling: Sampling, level: float) -> Interval:
    mean, std_error = sampling.mean(values), sampling.std_error(values)
    return student(mean, std_error, level, sampling.worth())


def on_logit_scale(share: float, std_error: float, z: float, method: str) -> Interval:
    """A normal interval for the log-odds, so it stays inside 0 to 1 and leans inwards."""
    half = z * std_error / (share * (1 - share))
    low, high = expit(logit(share) + np.array([-half, half]))
    return Interval(low, high, std_error, method)


def wilson(share: float, n_trials: float, z: float, method: str = "Wilson") -> Interval:
    """By its formula, since SciPy's takes only a whole number of trials."""
    variance, pull = share * (1 - share) / n_trials, z**2 / n_trials
    centre = (share + pull / 2) / (1 + pull)
    half = z * np.sqrt(variance + pull / (4 * n_trials)) / (1 + pull)
    low, high = centre - half if share else 0, centre + half if share < 1 else 1
    # At a share of 0 or 1 the variance is 0, so we read the error off the interval.
    return Interval(low, high, np.sqrt(variance) or half / z, method)


def for_share(marked: Array, sampling: Sampling, level: float) -> Interval:
    """Wilson's interval, for as many plain rows as would be as noisy as these."""
    share = sampling.mean(marked)
    if sampling.is_plain:
        return wilson(share, len(marked), reach(level))
    std_error, n_units = sampling.std_error(1.0 * marked), sampling.worth()
    z, method = reach(level, n_units), "adjusted Wilson"
    if not 0 < std_error < np.inf:
        return wilson(share, n_units, z, method)
    n_trials = min(share * (1 - share) / std_error**2, len(marked))
    return wilson(share, n_trials, z, method)._replace(std_error=std_error)


def mcnemar(differences: Array, level: float) -> Interval:
    """For the mean of differences of -1, 0 and 1. Only the disagreements are evidence."""
    wins, losses = np.sum(differences > 0), np.sum(differences < 0)
    p_value = min(2 * stats.binom.cdf(min(wins, losses), wins + losses, 0.5), 1)
    # One more win and one more loss keep a normal interval honest when they are few.
    padded = np.append(differences, [1, -1])
    low, high, std_error, *_ = student(padded.mean(), stats.sem(padded, ddof=0), level)
    if p_value >= 1 - level:  # so that the interval never claims more than the test
        low, high = min(low, 0), max(high, 0)
    return Interval(low, high, std_error, "exact McNemar", p_value)


def percentile(values: Array, level: float, n_units: float | None = None) -> Interval:
    """The middle of the resampled values, widened if they came from only n_units units.

    A bootstrap of n things is too narrow, much as a normal interval is beside a t interval
    on n values. So we reach as far into the tails as the t interval would.
    """
    tail = (1 - level) / 2
    # Counting the observed rows as one more resample keeps p above 0.
    beyond_zero = (min(np.sum(values <= 0), np.sum(values >= 0)) + 1) / (len(values) + 1)
    if n_units is not None:
        scale = np.sqrt(n_units / (n_units - 1))
        tail = ndtr(-scale * reach(level, n_units))
        beyond_zero = stdtr(n_units - 1, ndtri(beyond_zero) / scale)
    low, high = np.quantile(values, [tail, 1 - tail])
    return Interval(low, high, values.std(ddof=1), "bootstrap", min(2 * beyond_zero, 1))
