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

        def compute(self, weights: Array) -> Array:
            return np.array([self._on_resample(each) for each in weights])

        @cached_property
        def estimate(self) -> float:
            rng, weight = np.random.default_rng(0), self.sampling.weight
            value = self._on(np.arange(len(weight)), weight)
            orders = (rng.permutation(len(weight)) for _ in range(N_SHUFFLES))
            copies = rng.multinomial(len(weight), np.full(len(weight), 1 / len(weight)))
            # A change of order moves a sum's last digits, but far less than luck moves it.
            luck = abs(self._on_resample(copies * weight) - value)
            slack = np.nan_to_num(luck, posinf=0) / 1000
            shuffled = [self._on(order, weight) for order in orders]
            if not np.allclose(shuffled, value, 1e-6, slack, equal_nan=True):
                raise ValueError(
                    f"{self.name} changes when the rows are shuffled, so it cannot be "
                    "resampled. If it holds weights, pass them as sample_weight= instead. "
                    "It must use no other column, nor break ties by position or by chance."
                )
            return value

        def _on_resample(self, weight: Array) -> float:
            copies = weight > 0 if self.sampling.is_weighted else weight.astype(int)
            try:
                return self._on(np.arange(len(weight)).repeat(copies), weight)
            except (ValueError, ZeroDivisionError):
                return np.nan  # such as a resample that lacks a class; the caller counts

        def _on(self, kept: Array, weight: Array) -> float:
            options = {"sample_weight": weight[kept]} if self.sampling.is_weighted else {}
            value = function(self.y[kept], self.prediction[kept], **options)
            if np.ndim(value) != 0:
                raise ValueError(f"{self.name} must return one number, not {value!r}.")
            return float(value)

    return ByFunction
