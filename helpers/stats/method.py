"""Score one model, or two on the same rows, and choose an interval for each metric."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from helpers.inputs import Array, NotFiniteWarning, check_share, warn
from helpers.stats import rows
from helpers.stats.formulas import EXACT, Interval, percentile
from helpers.stats.functions import Function, find
from helpers.stats.given import Given
from helpers.stats.metrics import Metric
from helpers.stats.resampling import Resampler, Statistic
from helpers.stats.sampling import FEW_EVENTS, ROUGH, SMALL_CLASS

Metrics = str | Function | Iterable[str | Function]
Value = Any  # a number, or an array of them
Scores = list[Metric]  # one metric, on each model's rows

MANY_ROWS = 5000  # above this, resamples of groups are made from the groups' totals


@dataclass
class Evaluation:
    given: Given
    method: str
    level: float
    resampler: Resampler

    def run(self, metrics: Metrics, shown: list[str]) -> pd.DataFrame:
        """A row for each metric, with the columns that are to be shown."""
        check_share(self.level, "confidence_level")
        if self.method not in ("auto", "bootstrap"):
            raise ValueError(f"method must be 'auto' or 'bootstrap', not {self.method!r}.")
        asked = [metrics] if isinstance(metrics, str) or callable(metrics) else [*metrics]
        wanted = [find(metric) for metric in asked or [""]]
        results: dict[type[Metric], dict[str, Any]] = {}
        # Metrics that read and tally the rows alike share one pass over the resamples.
        for way in dict.fromkeys((metric.reads, metric.tally) for metric in wanted):
            alike = [m for m in dict.fromkeys(wanted) if (m.reads, m.tally) == way]
            results.update(zip(alike, self._measure(alike), strict=True))
        inexact = any(result["method"] not in EXACT for result in results.values())
        if inexact or self.given.sampling.is_weighted:
            binary = self.given.has_positive and {m.reads for m in wanted} != {rows.numbers}
            self.given.sampling.warn_if_scarce(self.given.positive if binary else None)
        table = [[results[metric][column] for column in shown] for metric in wanted]
        return pd.DataFrame(table, [metric.name for metric in wanted], shown)

    def _measure(self, metrics: list[type[Metric]]) -> Iterator[dict[str, Any]]:
        given, read = self.given, metrics[0].reads
        models = [read(given, name) for name in [*given.columns][1:]]
        columns = [models[0][0], *(prediction for _, prediction in models)]
        smooth = read in (rows.flags, rows.classes) and self._lacks_a_kind(columns)
        scored = [[metric(*model, given) for model in models] for metric in metrics]
        formulas = [self._by_formula(scores, smooth) for scores in scored]
        pending = [s for s, found in zip(scored, formulas, strict=True) if found is None]
        resampled = [*self._resample(pending, columns, smooth).T] if pending else []
        for scores, found in zip(scored, formulas, strict=True):
            (a, *rival), lead = scores, _lead(*(score.estimate for score in scores))
            found = found or self._from_resamples(a, lead, resampled.pop(0), smooth)
            if found.method not in (*EXACT, "none"):
                self._warn_if_thin(scores, columns)
            if self.method == "auto":
                found = a.widened(found, bool(rival))
            least, most = np.subtract(a.limits, a.limits[::-1] if rival else 0)
            values = {"estimate": lead, "a": a.estimate, "b": scores[-1].estimate}
            values |= {"difference": lead, "baseline": float(a.baseline())}
            yield values | found.within(least, most, a.name)._asdict()

    def _lacks_a_kind(self, columns: list[Array]) -> bool:
        """Whether some mix of label and flags is too rare for its luck to show."""
        plain = self.method == "bootstrap" or self.given.threshold == np.inf
        if plain or any(column.dtype != bool for column in columns):
            return False
        kind = sum(column * 2**place for place, column in enumerate(columns))
        return bool(np.bincount(kind, minlength=2 ** len(columns)).min() < FEW_EVENTS)

    def _by_formula(self, scores: Scores, smooth: bool) -> Interval | None:
        """The interval for one metric, or None if it needs the bootstrap."""
        for name, score in zip([*self.given.columns][1:], scores, strict=True):
            if not np.isfinite(score.estimate):
                warn(NotFiniteWarning(name, f"{score.name} is {score.why_not_finite}"))
        if not np.isfinite(lead := _lead(*(score.estimate for score in scores))):
            return Interval(lead, lead, np.nan, "none")
        if self.method == "bootstrap" or self.given.sampling.groups is not None:
            return None
        found = scores[0].interval(self.level, *scores[1:])
        return None if smooth and found and found.method not in EXACT else found

    def _resample(self, scored: list[Scores], columns: list[Array], smooth: bool) -> Array:
        """A row for each resample, and a column for each metric."""
        given, first = self.given, scored[0][0]
        many = given.sampling.groups is not None and len(first.y) > MANY_ROWS
        # Hard labels make few kinds of row, so they need no such short cut.
        if many and type(first).reads in (rows.ranks, rows.probabilities, rows.numbers):
            moves = [_lead(*(score.influence() for score in scores)) for scores in scored]
            leads = [_lead(*(score.estimate for score in scores)) for scores in scored]
            wobbles, at = self.resampler.wobbles(moves), np.array(leads)
            if type(first).reads is rows.ranks and len(columns) == 2 and np.all(at % 1):
                return np.asarray(expit(logit(at) + wobbles / (at * (1 - at))))  # as DeLong
            return np.asarray(at + wobbles)

        def prepare(y: Array, *predictions: Array) -> Statistic:
            models = [[type(s[0])(y, each, given) for s in scored] for each in predictions]
            return partial(_leads, models)

        return self.resampler.run(prepare, columns, smooth)

    def _from_resamples(
        self, a: Metric, lead: float, values: Array, smooth: bool
    ) -> Interval:
        usable, given, sampling = values[np.isfinite(values)], self.given, a.sampling
        if len(usable) < 2:
            raise ValueError(f"{a.name} is undefined on almost every resample. Add rows.")
        # A fifth of one tail is about the least that could visibly move an end.
        if (n_lost := len(values) - len(usable)) > len(values) * (1 - self.level) / 10:
            lost = f"{a.name} is undefined on {n_lost:,} of {len(values):,} resamples"
            warn(f"{lost}, for want of a class or a flagged row, say, {ROUGH}")
        if type(a).reads is rows.classes and a.y.dtype != bool and self.method == "auto":
            usable += lead - usable.mean()  # or resamples would double the bias of macro F1
        binary = given.has_positive and type(a).reads is not rows.numbers
        worth = sampling.worth(given.positive if binary else None)
        found = percentile(usable, self.level, None if sampling.is_plain else worth)
        if smooth:  # the added rows can crowd the estimate out
            found = found._replace(low=min(found.low, lead), high=max(found.high, lead))
        kind = "smoothed " * smooth + "group " * (sampling.groups is not None)
        return found._replace(method=f"{kind}bootstrap")

    def _warn_if_thin(self, scores: Scores, columns: list[Array]) -> None:
        """Warn of what the number of rows does not show."""
        given, read = self.given, type(scores[0]).reads
        if read in (rows.numbers, rows.probabilities):
            moves = _lead(*(score.influence() for score in scores))
            given.sampling.warn_if_lopsided(moves, scores[0].name)
        words = given.y_true.dtype.kind in "OU" and given.y_true.ndim == 1
        if not given.has_positive and (read is rows.classes or words):
            sizes = pd.Series(given.y_true).value_counts()
            if sizes.min() < SMALL_CLASS:
                warn(f"The class {sizes.idxmin()} has only {sizes.min()} rows, {ROUGH}")
        # Smoothing makes up for few mistakes in two classes, but not for these.
        if read in (rows.flags, rows.classes) and (scores[1:] or columns[0].dtype != bool):
            what = "disagreements" if scores[1:] else "mistakes"
            if (count := np.sum(columns[-1] != columns[-2])) < FEW_EVENTS:
                warn(f"There are only {count} {what}, {ROUGH}")


def _leads(models: list[list[Metric]], weights: Array) -> Array:
    with np.errstate(invalid="ignore"):
        tallies = [(model, model[0].tally(weights)) for model in models]
        values = [np.array([m.compute(tally) for m in model]) for model, tally in tallies]
        return np.asarray(_lead(*values).T)


def _lead(first: Value, second: Value = 0) -> Value:
    """One model's value, or its lead on another's."""
    return first - second
