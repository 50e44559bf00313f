"""The metric that a reader asks for: one of ours by name, or a function of their own."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from helpers.inputs import Array
from helpers.stats import rows
from helpers.stats.metrics import NAMED, Metric

Function = Callable[..., float]

N_SHUFFLES = 10  # since one may leave a score as it was, by luck


def find(metric: str | Function) -> type[Metric]:
    if not callable(metric) and metric not in NAMED:
        cure = f"Use a function f(y_true, y_pred) or one of: {', '.join(NAMED)}."
        raise ValueError(f"There is no metric {metric!r}. {cure}")
    return _as_metric(metric) if callable(metric) else NAMED[metric]


def _as_metric(function: Function) -> type[Metric]:
    class ByFunction(Metric):
        name = getattr(getattr(function, "func", function), "__name__", "metric")
        reads, limits = rows.raw, (-np.inf, np.inf)
        rng = np.random.default_rng(0)

        def compute(self, weights: Array) -> Array:
            return np.array([self._on_resample(each) for each in weights])

        @cached_property
        def estimate(self) -> float:
            held = getattr(function, "keywords", {}).get("pos_label", 1)  # by a partial
            if self.given.pos_label is not None and held != 1:
                raise ValueError(f"Give pos_label once: {self.name} holds one already.")
            value = self._on(np.arange(len(self.y)), self.sampling.weight, self.prediction)
            self._check_order(value)
            return value

        def _check_order(self, value: float) -> None:
            n, weight, guess = len(self.y), self.sampling.weight, self.prediction
            # A change of order moves a sum's last digits, but far less than luck moves it.
            luck = self._on_resample(self.rng.multinomial(n, np.full(n, 1 / n)) * weight)
            slack = np.nan_to_num(abs(luck - value), posinf=0) / 1000
            if guess.dtype.kind == "f" and (guess % 1).any():  # a function may break ties
                guess = guess + (guess.mean() - guess) * self.rng.random(guess.shape) / 1e9
            orders = [np.arange(n), *(self.rng.permutation(n) for _ in range(N_SHUFFLES))]
            first, *shuffled = (self._on(order, weight, guess) for order in orders)
            if not np.allclose(shuffled, first, 1e-6, slack, equal_nan=True):
                raise ValueError(
                    f"{self.name} changes when the rows are shuffled, so it cannot be "
                    "resampled. If it holds weights, pass them as sample_weight= instead. "
                    "It must use no other column, and break ties in no column but y_pred."
                )

        def _on_resample(self, weight: Array) -> float:
            copies = weight > 0 if self.sampling.is_weighted else weight.astype(int)
            # Shuffled, or the resampler's sorting would break ties by the label.
            kept = self.rng.permutation(np.arange(len(weight)).repeat(copies))
            try:
                return self._on(kept, weight, self.prediction)
            except (ValueError, ZeroDivisionError):
                return np.nan  # such as a resample that lacks a class; the caller counts

        def _on(self, kept: Array, weight: Array, guess: Array) -> float:
            options = {"sample_weight": weight[kept]} if self.sampling.is_weighted else {}
            value = function(self.y[kept], guess[kept], **options)
            if np.ndim(value) != 0:
                raise ValueError(f"{self.name} must return one number, not {value!r}.")
            return float(value)

    return ByFunction
