"""How the rows were sampled: what each one stands for, and which came together.

A *unit* is what was drawn on its own: a row or, if there are groups, a whole group.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from helpers.inputs import Array, warn

FEW_EVENTS = 10
SMALL_CLASS = 20
FEW_GROUPS = 30
LOPSIDED = 0.25  # the skewness of a mean at which its interval starts to fall short
ROUGH = "so the interval may be too narrow. Treat it as rough, or collect more."


@dataclass
class Sampling:
    weight: Array  # of each row
    groups: Array | None = None  # numbered from 0

    @cached_property
    def is_weighted(self) -> bool:
        return bool(np.ptp(self.weight) > 0)

    @property
    def is_plain(self) -> bool:
        return self.groups is None and not self.is_weighted

    def among(self, rows: Array) -> "Sampling":
        groups = None if self.groups is None else self.groups[rows]
        return Sampling(self.weight[rows], groups)

    def mean(self, values: Array) -> float:
        return float((values * self.weight).sum() / self.weight.sum())

    def by_unit(self, values: Array | float) -> Array:
        """What each unit adds to the mean of these values."""
        parts: Array = values * self.weight / self.weight.sum()
        return parts if self.groups is None else np.bincount(self.groups, parts)

    def std_error(self, values: Array) -> float:
        """Of the mean. On plain rows it is the usual SD over the root of their number."""
        if self.is_plain and len(values) > 1 and np.ptp(values):
            return float(values.std(ddof=1) / np.sqrt(len(values)))
        if (sizes := self.by_unit(1)).max() > 1 - 1e-9:
            return np.inf
        pulls = self.by_unit(values - self.mean(values))
        # A unit drags the mean towards itself, and so hides some of its own pull.
        return float(np.sqrt(np.sum(pulls**2 / (1 - sizes)))) if np.ptp(values) else 0

    def n_events(self, values: Array) -> float:
        """How many units share the mean's noise: about k, if k stand out from the rest."""
        squares = self.by_unit(values - self.mean(values)) ** 2
        return float(1 / np.sum((squares / squares.sum()) ** 2)) if np.ptp(values) else 0

    @property
    def n_units(self) -> int:
        sizes = self.weight if self.groups is None else np.bincount(self.groups)
        return int(np.count_nonzero(sizes))

    def worth(self, positive: Array | None = None) -> float:
        """How many equal units these are worth. A class that sits in a few makes it few."""
        if positive is not None:
            classes = np.flatnonzero(positive), np.flatnonzero(~positive)
            return min(self.among(rows).worth() for rows in classes)
        return max(float(1 / np.sum(self.by_unit(1) ** 2)), 2)

    def warn_if_scarce(self, positive: Array | None = None) -> None:
        """Warn when there is too little data for its own spread to be measured."""
        units = "rows" if self.groups is None else "groups"
        least = FEW_GROUPS if units == "groups" else FEW_EVENTS if positive is None else 0
        if self.n_units < least:
            warn(f"There are only {self.n_units} {units}, {ROUGH}")
        elif self.is_weighted and (worth := self.worth()) < FEW_GROUPS:
            warn(f"Uneven weights leave the {units} worth only {worth:.0f}, {ROUGH}")
        elif positive is not None:
            for name, rows in [("positives", positive), ("negatives", ~positive)]:
                count = rows.sum() if self.groups is None else self.among(rows).n_units
                if count < (SMALL_CLASS if self.groups is None else FEW_EVENTS):
                    what = name if self.groups is None else f"groups with {name}"
                    warn(f"There are too few {what} (only {count}), {ROUGH}")
                elif self.is_weighted and self._may_hide(rows):
                    warn(f"A few more {name} among the heavy rows would matter, {ROUGH}")

    def _may_hide(self, rows: Array) -> bool:
        """Whether much of a class could be unseen, as when low scores are thinned out."""
        not_by_class = self.among(rows).is_weighted or self.among(~rows).is_weighted
        return not_by_class and self.mean(rows) * self.worth() < FEW_GROUPS

    def warn_if_lopsided(self, values: Array, name: str) -> None:
        pulls = self.by_unit(values - self.mean(values))
        if np.ptp(values) and abs(np.sum(pulls**3)) > LOPSIDED * np.sum(pulls**2) ** 1.5:
            warn(f"A few rows pull {name} far to one side, {ROUGH}")
