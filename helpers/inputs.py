"""Turn what a reader passes into plain arrays, or say what is wrong with it."""

import inspect
import warnings
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]
RandomState = int | np.random.Generator | None

ROUNDING_SLACK = 1e-6  # a few steps of float32 near 1


class SlipWarning(UserWarning):
    """An argument looks like a slip. Made from a finding's code, evidence and advice."""

    def __str__(self) -> str:
        return " ".join(self.args[1:])


class NotFiniteWarning(UserWarning):
    """A metric has no finite value. Made from the argument at fault, and what it led to."""

    def __str__(self) -> str:
        return "For {}, {}".format(*self.args)


def warn(message: str | UserWarning) -> None:
    """Warn, and point at the reader's line rather than at one of ours."""
    level, frame = 1, inspect.currentframe()
    ours = (f"{__package__}.", "functools")  # a cached property is called by functools
    while frame and frame.f_globals.get("__name__", "").startswith(ours):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, UserWarning, stacklevel=level)


def refuse(faulty: Array, problem: str, cure: str) -> None:
    if faulty.any():
        raise ValueError(f"{problem} in {count_and_first(faulty)}. {cure}")


def count_and_first(faulty: Array) -> str:
    rows = np.flatnonzero(faulty.reshape(len(faulty), -1).any(axis=1))
    return f"{len(rows):,} of {len(faulty):,} rows, first at position {rows[0]}"


def as_arrays(**inputs: object) -> dict[str, Array]:
    """Check that the inputs describe the same rows, and drop any row that weighs nothing.

    Optional inputs that are None are left out.
    """
    optional = ("groups", "sample_weight")
    given = {k: v for k, v in inputs.items() if not (v is None and k in optional)}
    arrays = {name: _as_array(unwrapped(v), name) for name, v in given.items()}
    if len({len(array) for array in arrays.values()}) > 1:
        sizes = ", ".join(f"{name} has {len(array):,}" for name, array in arrays.items())
        raise ValueError(f"The lengths differ: {sizes}. Give each one value for every row.")
    indexed = {k: v for k, v in given.items() if isinstance(v, pd.Series | pd.DataFrame)}
    for first, name in pairwise(indexed):
        if not indexed[name].index.equals(indexed[first].index):
            raise ValueError(
                f"{first} and {name} have different indexes, so their rows may not "
                f"match. Align them with {name}.loc[{first}.index] or, if they are "
                f"already in the same order, pass {name}.to_numpy()."
            )
    if "sample_weight" not in arrays:
        return arrays
    weight = arrays["sample_weight"] = as_numbers(arrays["sample_weight"], "sample_weight")
    cure = "A weight is how many rows of the population a row stands for."
    refuse(weight < 0, "sample_weight is negative", cure)
    refuse((weight == 0) & ~weight.any(), "sample_weight is 0", cure)
    return {name: array[weight > 0] for name, array in arrays.items()}


def unwrapped(values: object) -> object:
    """A column of PyArrow or of Polars as an array, and anything else as it is."""
    if hasattr(values, "to_pylist") and hasattr(values, "to_pandas"):
        values = values.to_pandas().to_numpy()  # NumPy would fill a categorical's gaps
    is_foreign = hasattr(values, "__array__") and not hasattr(values, "ndim")
    return np.asarray(values) if is_foreign else values


def _as_array(values: object, name: str) -> Array:
    if getattr(values, "ndim", isinstance(values, list | tuple | range)) not in (1, 2):
        raise TypeError(
            f"{name} must be a list, array or Series with one value for each row. "
            f"This {type(values).__name__} is not."
        )
    # Simulations pass thousands of plain columns, on which pandas would only spend time.
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind in "biuf":
        array = values.view()
        array.flags.writeable = False
    else:  # through pandas, because NumPy would turn ["a", nan] into the text "nan"
        table = pd.DataFrame(cast(Array, values), copy=False).infer_objects()
        array = (table.iloc[:, 0] if table.shape[1] == 1 else table).to_numpy()
    if array.size == 0:
        raise ValueError(f"{name} is empty. Check the split or filter that made it.")
    faulty = pd.isna(array)
    if array.dtype.kind in "fO":
        known = np.where(faulty, 0, array) if faulty.any() else array
        faulty |= (known == np.inf) | (known == -np.inf)
    cure = "Fill those values, or drop those rows from every input."
    refuse(faulty, f"{name} is missing or infinite", cure)
    return array


def as_column(array: Array, name: str) -> Array:
    if array.ndim == 1:
        return array
    cure = "Pass a single column."
    if name.startswith(("y_pred", "y_score", "y_proba")):
        cure = (
            "If it came from predict_proba, pass the positive class's column: [:, 1] when "
            "that class is model.classes_[1]. With several classes, pass predict's labels."
        )
    raise ValueError(f"{name} has {array.shape[1]} columns. {cure}")


def as_numbers(array: Array, name: str) -> Array:
    column, numeric = as_column(array, name), ("decimal", "mixed-integer-float")
    if column.dtype.kind not in "biuf" and pd.api.types.infer_dtype(column) not in numeric:
        raise ValueError(
            f"{name} must hold numbers, and holds values such as {listed(column[:1])}. "
            "Pass scores, not words. Convert numbers in text with pandas.to_numeric."
        )
    return column.astype(np.float64, copy=False)


def outside_0_to_1(numbers: Array) -> Array:
    return (numbers < -ROUNDING_SLACK) | (numbers > 1 + ROUNDING_SLACK)


def as_probabilities(array: Array, name: str) -> Array:
    numbers = as_numbers(array, name)
    if (outside := outside_0_to_1(numbers)).any():
        raise ValueError(
            f"{name} must hold probabilities, and is outside 0 to 1 in "
            f"{count_and_first(outside)} ({numbers[outside][0]:g}). Use predict_proba, "
            "divide percentages by 100, or choose a ranking metric such as roc_auc."
        )
    return numbers.clip(0, 1)


def as_positive(y_true: Array, pos_label: object) -> Array:
    """Whether each row is in the positive class."""
    labels = pd.unique(as_column(y_true, "y_true"))
    if len(labels) == 1:
        raise ValueError(
            f"y_true has only one class, {listed(labels)}, and both are needed. Use more "
            "rows, or a stratified split. For a right-or-wrong column, use mean_interval."
        )
    if len(labels) > 2:
        raise ValueError(
            f"y_true has {len(labels):,} labels ({listed(labels)}) and must have two. The "
            "true labels come first, then the predictions. Pass y_true == one_class, or "
            "use metric_intervals with no pos_label: f1_macro for classes, mae for amounts."
        )
    if pos_label is None and set(labels) == {0, 1}:
        pos_label = 1
    if pos_label is None or pos_label not in list(labels):
        problem = "" if pos_label is None else f", and {pos_label!r} is neither"
        raise ValueError(
            f"The labels are {listed(labels)}{problem}. Say which is the positive "
            "class, the one that a high score points to, with pos_label=."
        )
    return np.asarray(y_true == pos_label)


def are_labels(y_pred: Array, y_true: Array) -> bool:
    """Whether every prediction is one of the labels in y_true."""
    if y_pred.ndim > 1 or not np.any(y_true == y_pred[0]):  # quick to rule out scores
        return False
    return set(pd.unique(y_pred)) <= set(pd.unique(y_true))


def are_0_or_1(values: Array) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def check_threshold(threshold: object, scores: Array) -> float:
    if not isinstance(threshold, Real) or np.isnan(at := float(threshold)):
        raise ValueError(f"threshold must be one number, not {threshold!r}.")
    low, high = scores.min(), scores.max()
    too_high = (1 if high <= 1 + ROUNDING_SLACK else 2 * high - low) < at < np.inf
    in_percent = low >= 0 and (10 < high <= 100 or np.mean(scores > 1) > 0.5)
    if too_high or (0 < at < 1 and in_percent):
        fact = f"The threshold is {at:g}, and the scores run from {low:.3g} to {high:.3g}."
        cure = "If one is a percentage and the other a share, put them on the same scale."
        warn(SlipWarning("threshold_off_scale", fact, cure))
    return at


def check_share(value: object, name: str, *, ends_allowed: bool = False) -> None:
    inside = isinstance(value, Real) and 0 < float(value) < 1
    if not (inside or (ends_allowed and value in (0, 1))):
        raise ValueError(
            f"{name} must be a share between 0 and 1, such as 0.95 for 95%, not {value!r}."
        )


def check_count(value: object, name: str, *, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer of {least} or more, not {value!r}.")


def listed(values: Array) -> str:
    return ", ".join(map(repr, values[:5].tolist())) + (", ..." if len(values) > 5 else "")
