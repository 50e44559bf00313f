"""Error bars for a score, for the difference between two, and for cross-validation."""

from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.inputs import RandomState
from helpers.stats.formulas import student
from helpers.stats.given import Given
from helpers.stats.method import Evaluation, Metrics
from helpers.stats.payoff import Payoff
from helpers.stats.resampling import Resampler


def metric_intervals(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    metrics: Metrics = ("roc_auc", "average_precision"),
    threshold: float | None = None,
    payoff: Payoff | None = None,
    method: str = "auto",
    pos_label: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    confidence_level: float = 0.95,
    n_resamples: int = 2000,
    random_state: RandomState = 0,
    progress: bool = False,
) -> pd.DataFrame:
    """Score a fitted model's predictions, with an interval and a baseline for each metric.

    The interval covers the luck of the test rows. It does not cover refitting the model,
    nor a choice of model or threshold that was made on these same rows.

    Parameters
    ----------
    y_true : array-like
        The labels. Series must share one index.
    y_pred : array-like
        Scores, probabilities, hard labels or numbers, as the metrics need.
    metrics : str, function, or a list of them
        On scores, ``roc_auc`` and ``average_precision``. On probabilities, ``brier`` and
        ``log_loss``. At a threshold or on hard labels, ``precision``, ``recall``,
        ``specificity``, ``f1``, ``flag_rate`` and ``profit`` (for each row). Likewise, or
        on labels of several classes, ``accuracy``, ``balanced_accuracy``, ``f1_macro`` and
        ``mcc``. On numbers, ``mae``, ``rmse`` and ``r2``. A function ``f(y_true, y_pred)``
        gets arrays, with no threshold applied, and with labels as 0 and 1 if ``pos_label``
        is given. It is refused if it uses the rows' order, other than to break ties.
    threshold : float, optional
        A row is flagged when its score is at or above this. There is no default.
    payoff : Payoff, optional
        Needed for ``profit``.
    method : {"auto", "bootstrap"}
        ``"auto"`` uses DeLong's interval on the logit scale for AUC, the logit interval
        for average precision, Wilson's for a proportion, the t interval for a mean with
        plenty of events, and otherwise the percentile bootstrap. That is smoothed, to allow
        for rows not seen, if a cell of the confusion matrix has under ten rows.
    pos_label : optional
        The positive one of two classes. Needed unless they are 0 and 1, or booleans. Scores
        must be higher for it, and hard labels predict it where they equal it.
    sample_weight : array-like, optional
        How many rows of the population each row stands for: 50 for each negative, if you
        kept one in 50. Only their ratios matter, since the uncertainty comes from the rows
        really seen, so they cannot count repeated rows. Rows that weigh 0 are left out. A
        function must take ``sample_weight`` too.
    groups : array-like, optional
        Each row's group, if rows come in related sets. Whole groups are then resampled,
        whatever the method, and the interval is widened to allow for how few they are.
    confidence_level : float
        How often the interval should hold the true score.
    n_resamples : int
        Number of bootstrap resamples. Those on which a metric is undefined are left
        out, with a warning if they are enough to matter.
    random_state : int, Generator or None
        A seed, or a generator to draw from.
    progress : bool
        Whether to show a progress bar while resampling.

    Returns
    -------
    DataFrame
        A row for each metric: ``estimate``, ``low``, ``high``, ``std_error``,
        ``baseline`` and ``method``. The baseline is the best that a rule without
        features scores on these rows, or NaN where that means nothing. Precision is NaN
        if no row is flagged, and log loss infinite if a 0 or 1 is wrong; both warn.

    Examples
    --------
    >>> from helpers import make_scores
    >>> y, probability = make_scores(250, auc=0.8, prevalence=0.14)
    >>> metric_intervals(y, probability, metrics="roc_auc").round(3)
             estimate    low   high  std_error  baseline        method
    roc_auc      0.78  0.699  0.844      0.037       0.5  logit DeLong
    """
    columns = {"y_true": y_true, "y_pred": y_pred}
    given = Given(columns, sample_weight, groups, pos_label, threshold, payoff)
    resampler = Resampler(given.sampling, n_resamples, random_state, progress)
    shown = ["estimate", "low", "high", "std_error", "baseline", "method"]
    return Evaluation(given, method, confidence_level, resampler).run(metrics, shown)


def compare_predictions(
    y_true: ArrayLike,
    y_pred_a: ArrayLike,
    y_pred_b: ArrayLike,
    *,
    metrics: Metrics = ("roc_auc", "average_precision"),
    threshold: float | None = None,
    payoff: Payoff | None = None,
    method: str = "auto",
    pos_label: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    confidence_level: float = 0.95,
    n_resamples: int = 2000,
    random_state: RandomState = 0,
    progress: bool = False,
) -> pd.DataFrame:
    """Compare two fitted models on the same rows, so that luck they share cancels.

    Parameters
    ----------
    y_true : array-like
        The labels.
    y_pred_a, y_pred_b : array-like
        Each model's predictions. To give each its own threshold, pass hard labels.
    method : {"auto", "bootstrap"}
        ``"auto"`` uses DeLong's paired test for AUC, McNemar's exact test for accuracy,
        recall, specificity and the flag rate, the paired t test for a mean with plenty of
        events, and otherwise the paired percentile bootstrap.
    metrics, threshold, payoff, pos_label, sample_weight, groups, confidence_level
        As for `metric_intervals`.
    n_resamples, random_state, progress
        Likewise.

    Returns
    -------
    DataFrame
        A row for each metric: the scores ``a`` and ``b``, their ``difference`` (a - b)
        with its interval ``low`` to ``high``, the two-sided ``p_value`` against no
        difference, and the ``method``. For a loss, a negative difference favours a.

    Examples
    --------
    >>> from helpers import make_scores
    >>> y, probability = make_scores(1000, auc=0.8, prevalence=0.14)
    >>> coarse = probability.round(1)
    >>> compare_predictions(y, probability, coarse, metrics="roc_auc").round(3)
                 a      b  difference    low   high  p_value         method
    roc_auc  0.818  0.805       0.013  0.002  0.024    0.021  paired DeLong
    """
    columns = {"y_true": y_true, "y_pred_a": y_pred_a, "y_pred_b": y_pred_b}
    given = Given(columns, sample_weight, groups, pos_label, threshold, payoff)
    resampler = Resampler(given.sampling, n_resamples, random_state, progress)
    shown = ["a", "b", "difference", "low", "high", "p_value", "method"]
    return Evaluation(given, method, confidence_level, resampler).run(metrics, shown)


def cv_interval(
    scores: ArrayLike, *, n_train: float, n_test: float, confidence_level: float = 0.95
) -> "pd.Series[float]":
    """An interval for the mean of cross-validation scores, allowing for their overlap.

    Splits share rows, so their scores are not independent, and more repeats add no data.
    Nadeau and Bengio's correction multiplies the variance of J scores by
    ``1 / J + n_test / n_train`` in place of ``1 / J``. It is a heuristic: cautious with
    one repeat, and too bold when the models are little better than chance. It cannot tell
    which metric made the scores, so it does not clip its ends.

    Parameters
    ----------
    scores : array-like
        One score for each split. To compare two models, score both on the same splits
        and pass the differences.
    n_train, n_test : float
        The rows fitted on, and scored on, in one split. Only their ratio matters.
    confidence_level : float
        How often the interval should hold the true mean score.

    Returns
    -------
    Series
        ``estimate``, ``low``, ``high``, ``std_error``, and the two-sided ``p_value``
        against a mean of 0.

    Examples
    --------
    >>> differences = [0.02, 0.05, -0.01, 0.03, 0.01]
    >>> cv_interval(differences, n_train=160, n_test=40).round(3).to_dict()
    {'estimate': 0.02, 'low': -0.022, 'high': 0.062, 'std_error': 0.015, 'p_value': 0.253}
    """
    inputs.check_share(confidence_level, "confidence_level")
    for name, size in [("n_train", n_train), ("n_test", n_test)]:
        if not isinstance(size, Real) or not 0 < float(size) < np.inf:
            raise ValueError(f"{name} must be a number of rows above 0, not {size!r}.")
    values = inputs.as_numbers(inputs.as_arrays(scores=scores)["scores"], "scores")
    if len(values) < 2:
        raise ValueError("scores has one value. Pass that of every split, not the mean.")
    variance = 0 if np.allclose(values, values[0], 1e-12, 0) else values.var(ddof=1)
    std_error = np.sqrt(variance * (1 / len(values) + n_test / n_train))
    found = student(values.mean(), std_error, confidence_level, len(values))
    fields = found.within(-np.inf, np.inf, "the mean score")._asdict()
    del fields["method"]
    return pd.Series({"estimate": values.mean(), **fields}, dtype=float)
