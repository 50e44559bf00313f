"""What the reader passed, and the ways to read a column of predictions in it."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from helpers import inputs
from helpers.inputs import Array, SlipWarning, listed, warn
from helpers.stats.payoff import Payoff
from helpers.stats.sampling import Sampling


class Given:
    def __init__(
        self,
        columns: Mapping[str, object],
        sample_weight: object = None,
        groups: object = None,
        pos_label: object = None,
        threshold: float | None = None,
        payoff: Payoff | None = None,
    ) -> None:
        self.pos_label, self.threshold, self.payoff = pos_label, threshold, payoff
        arrays = inputs.as_arrays(**columns, sample_weight=sample_weight, groups=groups)
        self.columns = {name: arrays[name] for name in columns}  # named, for messages
        self.y_true, *_ = arrays.values()
        self.sampling = Sampling(arrays.get("sample_weight", np.ones(len(self.y_true))))
        if groups is not None:
            codes = pd.factorize(inputs.as_column(arrays["groups"], "groups"), sort=True)[0]
            if codes.max() == 0:
                raise ValueError("Every row is in one group. An interval needs many.")
            self.sampling.groups = codes

    @cached_property
    def positive(self) -> Array:
        return inputs.as_positive(self.y_true, self.pos_label)

    @cached_property
    def has_positive(self) -> bool:
        """Whether one class is the positive one, as far as the reader has said."""
        y = self.y_true
        zeros_and_ones = y.ndim == 1 and inputs.are_0_or_1(y) and y.min() < y.max()
        return bool(zeros_and_ones) or self.pos_label is not None

    def are_labels(self, name: str) -> bool:
        return inputs.are_labels(self.columns[name], self.y_true)

    def hard_labels(self, name: str) -> Array | None:
        """The positive label and the other, as numbers, if the scores are nothing else."""
        both = self.y_true[[self.positive.argmax(), self.positive.argmin()]]
        pair = np.asarray(pd.to_numeric(both, errors="coerce"), dtype=float)  # or from text
        values = self.columns[name]
        return pair if values[0] in pair and np.isin(values, pair).all() else None

    def are_hard(self, name: str) -> bool:
        return inputs.are_0_or_1(self.columns[name]) or self.hard_labels(name) is not None

    def scores(self, name: str) -> Array:
        """Numbers that are higher for the positive class."""
        values = self.columns[name]
        numbers, pair = inputs.as_numbers(values, name), self.hard_labels(name)
        if pair is None or not pair[0] < pair[1]:
            return values if values.dtype == np.float32 else numbers
        warn(
            f"{name} was read as hard labels, in which {pair[0]:g} predicts a positive. If "
            "it holds flags or probabilities, pass y_true == pos_label as the labels."
        )
        # The positive label is the smaller, so as scores these would point the wrong way.
        return np.asarray(np.where(numbers == pair[0], pair[1], pair[0]))

    def ranks(self, name: str) -> Array:
        """Scores, for a use that hard labels would spoil."""
        scores = self.scores(name)
        if self.are_hard(name):
            fact = "The scores are hard labels, which hide how the model ranks the rows."
            cure = "Use the output of predict_proba or decision_function, not of predict."
            warn(SlipWarning("hard_labels", fact, cure))
        return scores

    def flags(self, name: str) -> Array:
        """Whether each row is flagged, from scores and a threshold or from hard labels."""
        column = inputs.as_column(self.columns[name], name)
        if self.threshold is not None:
            # In the scores' own precision, or float32(0.7) would fall short of 0.7.
            scores = self.scores(name)
            return scores >= inputs.check_threshold(self.threshold, scores)
        if self.are_labels(name):
            if column.dtype == bool != self.y_true.dtype:
                self.scores(name)  # which warns if True is not to mean a flag
            return np.asarray(column == self.y_true[self.positive.argmax()])
        if column.dtype != bool:
            raise self._not_labels(name)
        return column

    def classes(self, name: str) -> tuple[Array, Array]:
        """The true and the predicted labels, each as the number of its class."""
        column = inputs.as_column(self.columns[name], name)
        y, labels = pd.factorize(inputs.as_column(self.y_true, "y_true"), sort=True)
        guess = pd.Index(labels).get_indexer(pd.Index(column))
        amounts = any(a.dtype.kind == "f" and (a % 1).any() for a in (labels, column))
        if (unknown := guess < 0).all() or (amounts and unknown.any()):
            raise self._not_labels(name)
        if unknown.any():
            codes, others = pd.factorize(column[unknown], sort=True)
            guess[unknown] = len(labels) + codes
            warn(f"{name} holds {listed(others)}, which y_true lacks. Check the spelling.")
        return y, guess

    def _not_labels(self, name: str) -> ValueError:
        return ValueError(
            f"{name} holds {listed(pd.unique(self.columns[name]))}, but the labels are "
            f"{listed(pd.unique(self.y_true))}. Pass hard labels spelled as in y_true or, "
            "if these are scores for two classes, say where to flag a row with threshold=."
        )
