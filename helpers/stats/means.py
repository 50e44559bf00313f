"""Error bars for the mean of one score for each item, and for two such means."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.inputs import Array
from helpers.stats import formulas
from helpers.stats.formulas import EXACT, Interval
from helpers.stats.given import Given


def mean_interval(
    values: ArrayLike, *, groups: ArrayLike | None = None, confidence_level: float = 0.95
) -> pd.Series:
    """The mean of one score for each item, with an interval for the luck of the items.

    Parameters
    ----------
    values : array-like
        Right or wrong (1 or 0, True or False), which gets Wilson's interval. Or any other
        number, such as a rating or a forecast's error, which gets the t interval.
    groups : array-like, optional
        Each item's group, such as its question, its passage or a block of time. The luck
        is then that of drawing whole groups, and Wilson's interval is "adjusted" to match.
        Every item still counts equally. To count groups equally, pass their means.
    confidence_level : float
        How often the interval should hold the true mean.

    Returns
    -------
    Series
        ``estimate``, ``low``, ``high``, ``std_error`` and ``method``. A warning says when
        the items or groups are too few, or too lopsided, for the interval to be trusted.

    Examples
    --------
    >>> found = mean_interval([1] * 8 + [0])
    >>> print("{estimate:.2f} ({low:.2f} to {high:.2f}), {method}".format(**found))
    0.89 (0.57 to 0.98), Wilson
    """
    (scores,), found = _measure({"values": values}, groups, confidence_level)
    return pd.Series({"estimate": scores.mean(), **found._asdict()}).drop("p_value")


def compare_means(
    values_a: ArrayLike,
    values_b: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    confidence_level: float = 0.95,
) -> pd.Series:
    """Compare two systems' scores on the same items, so that luck they share cancels.

    Parameters
    ----------
    values_a, values_b : array-like
        Each system's score on each item, in the same order. Right or wrong (1 or 0) gets
        McNemar's exact test. Other numbers, and any in groups, get the paired t test.
    groups, confidence_level
        As for `mean_interval`.

    Returns
    -------
    Series
        The means ``a`` and ``b``, their ``difference`` (a - b) with its interval ``low``
        to ``high``, the two-sided ``p_value`` against no difference, and the ``method``.

    Examples
    --------
    Of 200 items, A alone gets four right and B alone none, which proves little.

    >>> found = compare_means([1] * 154 + [0] * 46, [1] * 150 + [0] * 50)
    >>> print("{difference:.3f} ({low:.3f} to {high:.3f}), {p_value:.3f}".format(**found))
    0.020 (-0.004 to 0.043), 0.125
    """
    columns = {"values_a": values_a, "values_b": values_b}
    (a, b), found = _measure(columns, groups, confidence_level)
    fields = {"a": a.mean(), "b": b.mean(), "difference": np.mean(a - b), **found._asdict()}
    return pd.Series(fields)[["a", "b", "difference", "low", "high", "p_value", "method"]]


def _measure(
    columns: dict[str, Any], groups: object, level: float
) -> tuple[Array, Interval]:
    """The scores, and an interval for their mean or for the difference of two."""
    inputs.check_share(level, "confidence_level")
    given, paired = Given(columns, groups=groups), len(columns) == 2
    scores = np.array([inputs.as_numbers(given.columns[key], key) for key in columns])
    values, sampling = scores[0] - scores[1:].sum(axis=0), given.sampling
    name = "the difference" if paired else "the mean"
    if sampling.n_units == len(values):  # every item is a group of its own
        sampling.groups = None
    if (yes_or_no := inputs.are_0_or_1(scores)) and not paired:
        found = formulas.for_share(values, sampling, level)
    elif yes_or_no and sampling.is_plain:
        found = formulas.mcnemar(values, level)
    else:
        found = formulas.for_mean(values, sampling, level)
        sampling.warn_if_lopsided(values, name)
    if found.method not in EXACT:
        sampling.warn_if_scarce()
    most = 1 if yes_or_no else np.inf
    return scores, found.within(-most, most, name)
