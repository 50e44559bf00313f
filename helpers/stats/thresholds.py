"""What flagging rows earns, and the threshold that earns most."""

from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.metrics import confusion_matrix_at_thresholds

from helpers import inputs
from helpers.inputs import Array, RandomState
from helpers.stats.given import Given
from helpers.stats.payoff import Payoff, check_payoff, stakes
from helpers.stats.resampling import Resampler, Statistic


def profit_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    payoff: Payoff,
    pos_label: object = None,
    sample_weight: ArrayLike | None = None,
) -> pd.DataFrame:
    """The confusion counts and the profit at every threshold, and of flagging nobody.

    Parameters
    ----------
    y_true : array-like
        The labels, of two classes.
    y_score : array-like
        Scores or probabilities. A row is flagged at or above the threshold.
    payoff : Payoff
        The gain from each kind of row.
    pos_label : optional
        The positive class. Needed unless the labels are 0 and 1, or booleans.
    sample_weight : array-like, optional
        How many rows of the population each row stands for. The counts and the profit
        are then that population's.

    Returns
    -------
    DataFrame
        ``threshold``, ``flagged``, ``tn``, ``fp``, ``fn``, ``tp`` and ``profit``, the sum
        of the payoffs of all the rows. The first threshold is ``inf``, which flags nobody.

    Examples
    --------
    >>> profit_curve([0, 1, 1], [0.2, 0.2, 0.9], payoff=Payoff(tp=700, fp=-500))
       threshold  flagged  tn  fp  fn  tp  profit
    0        inf        0   1   0   2   0     0.0
    1        0.9        1   1   0   1   1   700.0
    2        0.2        3   0   1   0   2   900.0
    """
    gains = asdict(check_payoff(payoff))
    given = Given({"y_true": y_true, "y_score": y_score}, sample_weight, None, pos_label)
    _, false_alarms, _, hits, thresholds = confusion_matrix_at_thresholds(
        given.positive, given.scores("y_score"), sample_weight=given.sampling.weight
    )
    kind = np.int64 if sample_weight is None else np.float64
    fp, tp = (np.append(0, counts).astype(kind) for counts in (false_alarms, hits))
    counts = {"tn": fp[-1] - fp, "fp": fp, "fn": tp[-1] - tp, "tp": tp}
    profit = sum(float(gains[cell]) * count for cell, count in counts.items())
    first = {"threshold": np.append(np.inf, thresholds.astype(float)), "flagged": fp + tp}
    return pd.DataFrame({**first, **counts, "profit": profit})


def choose_threshold(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    payoff: Payoff,
    max_flag_rate: float | None = None,
    pos_label: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    confidence_level: float = 0.95,
    n_resamples: int = 2000,
    random_state: RandomState = 0,
    progress: bool = False,
) -> "pd.Series[float]":
    """The threshold that earns most on these rows, and how much that choice wobbles.

    Give it validation or out-of-fold scores. On the rows that chose a threshold, its
    profit is optimistic.

    Parameters
    ----------
    y_true, y_score, payoff, pos_label, sample_weight
        As for `profit_curve`.
    max_flag_rate : float, optional
        The largest share of these rows, or of their weight, that may be flagged. Tied rows
        are flagged together or not at all.
    groups, confidence_level, n_resamples, random_state, progress
        As for `metric_intervals`.

    Returns
    -------
    Series
        ``threshold``, which among equal profits flags the fewest rows; and ``low`` and
        ``high``, the percentile interval of the thresholds chosen on resamples. Each is
        one of the scores, or ``inf`` for flagging nobody.

    Examples
    --------
    >>> from helpers import make_scores
    >>> y, probability = make_scores(5000, auc=0.8, prevalence=0.14)
    >>> choose_threshold(y, probability, payoff=Payoff(tp=700, fp=-500)).round(2).to_dict()
    {'threshold': 0.45, 'low': 0.36, 'high': 0.49}
    """
    benefit, harm = stakes(check_payoff(payoff))
    inputs.check_share(confidence_level, "confidence_level")
    cap = 1 if max_flag_rate is None else max_flag_rate
    inputs.check_share(cap, "max_flag_rate", ends_allowed=True)
    given = Given({"y_true": y_true, "y_score": y_score}, sample_weight, groups, pos_label)
    positive, score = given.positive, given.ranks("y_score").astype(float)
    resampler = Resampler(given.sampling, n_resamples, random_state, progress)
    if cap == 0 or benefit <= 0 <= harm:  # nothing can pay, whatever rows were drawn
        return pd.Series(np.inf, index=["threshold", "low", "high"])
    prepare = partial(_best_threshold, benefit, harm, cap)
    (threshold,) = prepare(score, positive)(given.sampling.weight[np.newaxis])
    given.sampling.warn_if_scarce(positive)
    choices = resampler.run(prepare, [score, positive])
    tail = (1 - confidence_level) / 2
    low = min(np.quantile(choices, tail, method="lower"), threshold)
    high = max(np.quantile(choices, 1 - tail, method="higher"), threshold)
    if low == high:
        inputs.warn(
            f"The threshold's interval has no width: nearly every resample chose {low:g}. "
            "Resamples cannot show scores, or mistakes, that these rows do not hold."
        )
    return pd.Series({"threshold": threshold, "low": low, "high": high})


def _best_threshold(
    benefit: float, harm: float, cap: float, score: Array, positive: Array
) -> Statistic:
    order = np.argsort(-score)
    score, positive = score[order], positive[order]
    last_of_ties = np.flatnonzero(np.append(score[1:] != score[:-1], True))

    def statistic(weights: Array) -> Array:
        weights = weights.take(order, axis=1)
        flagged = weights.cumsum(axis=1).take(last_of_ties, axis=1)
        hits = (weights * positive).cumsum(axis=1).take(last_of_ties, axis=1)
        gain = hits * (benefit + harm) - flagged * harm  # over flagging nobody
        if cap < 1:
            gain[flagged > (cap + 1e-12) * flagged[:, -1:]] = -np.inf
        best = gain.max(axis=1, keepdims=True)
        # Profits this close are equal but for rounding, as 3 * 0.1 and 0.3 are.
        slack = 1e-13 * flagged[:, -1:] * max(abs(benefit), abs(harm))
        fewest = (gain >= best - slack).argmax(axis=1)
        return np.where((best > slack)[:, 0], score[last_of_ties[fewest]], np.inf)

    return statistic
