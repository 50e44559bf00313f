"""A report's results for each subgroup of the rows."""

import warnings
from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any, cast

import numpy as np
import pandas as pd

from helpers.inputs import Array, unwrapped, warn
from helpers.report.evidence import Evidence, Range
from helpers.stats.formulas import reach
from helpers.stats.sampling import FEW_EVENTS

Columns = Any  # one, or a table or dict of them
Table = list[dict[str, Any]]  # a row for each segment

MOST_SEGMENTS = 50
ERRORS = ("False positive rate", "False negative rate")
STRAY_GAPS = 0.01  # how often a column's error rates may be called unequal by chance


def numbered(segments: Columns) -> Iterator[tuple[str, object, dict[Any, str]]]:
    """For each column: its title, a number for each row, and what the numbers name."""
    for name, given in _columns(segments).items():
        title = name if isinstance(name, str) else f"segment {name}".removesuffix(" 0")
        column = pd.Series(cast(Array, unwrapped(given))).infer_objects()
        is_text = column.dtype == object or isinstance(column.dtype, pd.StringDtype)
        column = column.map(str, na_action="ignore") if is_text else column
        codes, values = pd.factorize(column, sort=True)
        if len(values) > MOST_SEGMENTS:
            many = f"{title} has {len(values):,} values, more than {MOST_SEGMENTS}."
            raise ValueError(f"{many} Merge rare ones, or band numbers with pandas.qcut.")
        text = pd.Series(values).astype(str)
        if is_text:  # that starts with a number sorts by it, as in 5-9 and 10-14
            starts = text.str.extract(r"^(-?\d+\.?\d*)")[0].astype(float)
            text = text[starts.sort_values(kind="stable").index]
        names = (text if is_text else text.str.removesuffix(".0")).to_dict()
        # A list or an array has no index to be checked, so it must not gain one.
        numbers = pd.Series(codes, given.index) if isinstance(given, pd.Series) else codes
        yield title, numbers, names | {-1: "(missing)"}  # a gap is a segment too


def _columns(table: Columns) -> dict[Any, Any]:
    if isinstance(table, str):
        raise TypeError(f"Pass the column itself, as in segments=table[{table!r}].")
    if isinstance(table, Mapping | pd.DataFrame):
        return dict(table.items())
    if hasattr(table, "columns"):  # of PyArrow or of Polars
        return {name: table[name] for name in getattr(table, "column_names", table.columns)}
    if np.ndim(table) == 2 or isinstance(table, pd.MultiIndex):
        return dict(enumerate(np.array([*table], dtype=object).T))
    return {getattr(table, "name", None) or 0: table}


def measure(evidence: Evidence, codes: Array, names: dict[int, str]) -> Table:
    return [_row(evidence, names[code], codes == code) for code in names if code in codes]


def _row(evidence: Evidence, name: str, rows: Array) -> dict[str, Any]:
    classes, flags = [rows & ~evidence.y, rows & evidence.y], evidence.flags
    negatives, positives = map(evidence.sampling.among, classes)
    row = {"Segment": name, "Rows": rows.sum(), "Positives": classes[1].sum()}
    row["AUC"] = Range()
    if min(negatives.n_units, positives.n_units) >= FEW_EVENTS:
        with warnings.catch_warnings(record=True) as caught:
            (row["AUC"],) = evidence.measure(evidence.score, "roc_auc", among=rows).values()
        for warning in caught:
            warn(f"For the AUC of the segment {name}: {warning.message}")
    if flags is not None:
        row["Flagged"] = evidence.rate(flags, rows)
        row[ERRORS[0]] = evidence.share(flags[classes[0]], negatives)
        row[ERRORS[1]] = evidence.share(~flags[classes[1]], positives)
    return row


def unequal_errors(column: str, table: Table, level: float) -> Iterator[str]:
    """A sentence on the widest gap in each error rate, if any is beyond noise."""
    pairs = [*permutations(table, 2)]
    for error in filter(table[0].get, ERRORS):
        # With Bonferroni's allowance, for looking at two rates in every pair.
        bar = reach(1 - STRAY_GAPS / max(len(pairs), 1)) / reach(level)
        if clear := [(a, b) for a, b in pairs if a[error].is_above(b[error], bar)]:
            a, b = max(clear, key=lambda pair: pair[0][error][0] - pair[1][error][0])
            yield (
                f"The {error.lower()} is {a[error].estimate:.1%} where {column} is "
                f"{a['Segment']}, and {b[error].estimate:.1%} where it is {b['Segment']}."
            )
