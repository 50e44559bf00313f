"""What a report measures on all its rows, by calling the other helpers."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from helpers.inputs import Array, check_threshold, outside_0_to_1
from helpers.stats.calibration import brier_parts, slope_and_level
from helpers.stats.formulas import for_share
from helpers.stats.given import Given
from helpers.stats.intervals import metric_intervals
from helpers.stats.payoff import Payoff, stakes
from helpers.stats.sampling import Sampling
from helpers.stats.thresholds import choose_threshold, profit_curve

Options = dict[str, Any]  # the confidence level, and how to resample
Which = Any  # a mask of rows, or ... for them all

ROUND_ABOVE = 100_000  # rows; rounding then makes the noise floor quick to simulate


class Range(NamedTuple):
    estimate: float = np.nan
    low: float = np.nan
    high: float = np.nan
    baseline: float = np.nan

    def __format__(self, form: str) -> str:
        text = f"{self.estimate:{form}} ({self.low:{form}} to {self.high:{form}})"
        return "–" if np.isnan(self.low) else text

    def is_above(self, other: Range, stretch: float) -> bool:
        """By more than noise, as measured by the two intervals when so stretched."""
        noise = np.hypot(self.estimate - self.low, other.high - other.estimate)
        return bool(self.estimate - other.estimate > stretch * noise)


class Evidence:
    def __init__(self, test: Given, validation: Given | None, options: Options) -> None:
        self.test, self.validation, self.options = test, validation, options
        self.y, self.score, self.payoff = test.positive, test.ranks("y_score"), test.payoff
        self.sampling, self.level = test.sampling, options["confidence_level"]
        self.are_hard = test.are_hard("y_score")
        self.are_probabilities = not (self.are_hard or outside_0_to_1(self.score).any())
        self.search: pd.Series[float] | None = None  # on the validation rows, if any
        self.threshold, self.source = self._rule()
        self.flags = None if self.threshold is None else self.score >= self.threshold

    def _rule(self) -> tuple[float | None, str]:
        """The threshold, and a sentence on where it came from. Never from the test rows."""
        if (given := self.test.threshold) is not None:
            return check_threshold(given, self.score), "You gave this threshold."
        if self.payoff is None:
            return None, "To get a decision, give a payoff or a threshold."
        if self.are_hard:
            pair = self.test.hard_labels("y_score")
            hit, miss = (1, 0) if pair is None else pair
            return float(max(hit, miss)), f"A row is flagged if its hard label is {hit:g}."
        if (other := self.validation) and not self.reused_share:
            options: Options = dict(self.options, sample_weight=other.sampling.weight)
            y, score = other.positive, other.scores("y_score")
            self.search = choose_threshold(y, score, payoff=self.payoff, **options)
            _, low, high = map(self.printed, self.search)
            ends = f"{low} to {high}".replace("inf", "flagging nobody")
            kind = "unweighted " * (self.sampling.is_weighted > other.sampling.is_weighted)
            return float(self.search["threshold"]), (
                f"The threshold was chosen on {len(y):,} {kind}validation rows, "
                f"whose resamples chose from {ends}."
            )
        if self.are_probabilities:
            return np.inf if self.payoff.break_even > 1 else self.payoff.break_even, (
                "The threshold is the payoff's break-even, which assumes that the "
                "probabilities are calibrated."
            )
        return None, (
            "These scores are not probabilities, so the payoff alone cannot set a "
            "threshold. Give one, or give separate validation rows."
        )

    def printed(self, threshold: float) -> str:
        """As typed if it is short, or else with enough figures to flag the same rows."""
        scores = self.score, (self.validation or self.test).scores("y_score")
        for n_figures in range(10 if float(f"{threshold:.10g}") == threshold else 4, 18):
            shown = float(f"{threshold:.{n_figures}g}")
            if all(np.array_equal(s >= shown, s >= float(threshold)) for s in scores):
                break
        return np.format_float_positional(shown, trim="-")

    def rate(self, marked: Array, among: Which = ...) -> float:
        """The share of the rows, or of some of them, that are marked."""
        return self.sampling.among(among).mean(marked[among])

    def share(self, marked: Array, sampling: Sampling) -> Range:
        if len(marked) == 0:
            return Range()
        return Range(sampling.mean(marked), *for_share(marked, sampling, self.level)[:2])

    def measure(
        self, values: Array, *names: str, among: Which = ..., payoff: Payoff | None = None
    ) -> dict[str, Range]:
        rows, part = (self.y[among], values[among]), self.sampling.among(among)
        options: Options = dict(self.options, sample_weight=part.weight, groups=part.groups)
        table = metric_intervals(*rows, metrics=names, payoff=payoff, **options)
        return {name: Range(*table.loc[name][[*Range._fields]]) for name in names}

    @cached_property
    def reused_share(self) -> float:
        """The share of the smaller set of rows that is in the other, if beyond chance."""
        if self.validation is None:
            return 0
        sets = sorted([self.test, self.validation], key=lambda rows: len(rows.y_true))
        small, large = (pd.Series(r.scores("y_score") + 1j * r.positive) for r in sets)
        if np.array_equal(np.sort(small), np.sort(large)):
            return 1
        # Rounded scores match by chance, about as often as they do within one set.
        chance, shared = large.duplicated(keep=False).mean(), small.isin(large).mean()
        margin = 0.1 + 4 * np.sqrt(chance * (1 - chance) / len(small))
        return float(shared) if shared > chance + margin else 0

    @cached_property
    def metrics(self) -> dict[str, Range]:
        losses = ["brier", "log_loss"] if self.are_probabilities else []
        found = self.measure(self.score, "roc_auc", "average_precision", *losses)
        if self.flags is not None:
            names = ["flag_rate", "precision"] if self.flags.any() else ["flag_rate"]
            found |= self.measure(self.flags, *names, "recall", "specificity", "accuracy")
        return found

    @property
    def auc(self) -> Range:
        return self.metrics["roc_auc"]

    @cached_property
    def calibration(self) -> dict[str, float]:
        """Empty unless the scores are probabilities. Two tests share the false alarms."""
        if not self.are_probabilities:
            return {}
        y, proba, each = self.y, self.score.astype(float).clip(0, 1), (1 + self.level) / 2
        pooled = expit(logit(proba).round(3)) if len(y) > ROUND_ABOVE else proba
        found = brier_parts(y, pooled, self.sampling, each, self.options["random_state"])
        found |= slope_and_level(y, proba, self.sampling, self.level)
        bent = found["bent"] = found["p_value"] < 1 - each
        return found | {"fails": bent or found["miscalibration"] > found["noise_floor"]}

    @cached_property
    def profits(self) -> pd.DataFrame | None:
        if self.payoff is None:
            return None
        options: Options = {"payoff": self.payoff, "sample_weight": self.sampling.weight}
        return profit_curve(self.y, self.score, **options)

    def gain(self, worth: float = 1) -> tuple[str, Range, str]:
        """The better plan without a model, the flags' gain over it, and the verdict.

        The gain is for each 1,000 rows, with a hit's benefit multiplied by `worth`.
        """
        assert self.payoff and self.flags is not None and self.threshold is not None
        benefit, harm = np.multiply(stakes(self.payoff), [worth, 1])
        # Counted from that plan, only the rows on which the flags depart from it matter.
        plan, refusal, payoff = "nobody", "do_not_act", Payoff(tp=benefit, fp=-harm)
        if self.rate(self.y) * benefit > self.rate(~self.y) * harm:
            plan, payoff = "everybody", Payoff(fn=-benefit, tn=harm)
            refusal = "flag_everybody"
        lowest = 0 if self.are_probabilities else -np.inf
        # A threshold that flags as the plan does on any rows leaves nothing to chance.
        if self.threshold == np.inf if plan == "nobody" else self.threshold <= lowest:
            in_doubt = self.search is not None and self.search.nunique() > 1
            return plan, Range(0, 0, 0), "unsettled" if in_doubt else refusal
        (profit,) = self.measure(self.flags, "profit", payoff=payoff).values()
        verdict = "act" if profit.low > 0 else "unsettled" if profit.high > 0 else refusal
        return plan, Range(*1000 * np.array(profit)), verdict
