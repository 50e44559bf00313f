"""The faults that a report looks for. Their words are in findings.toml."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from scipy.stats import ks_2samp

from helpers.report.document import Finding
from helpers.report.evidence import Evidence
from helpers.report.segments import Table, unequal_errors
from helpers.stats.sampling import SMALL_CLASS

TOO_GOOD = 0.99


@cache
def kinds() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "findings.toml").read_text("utf-8"))


def findings(evidence: Evidence, tables: dict[str, Table]) -> Iterator[Finding]:
    yield from [*_of_the_rows(evidence), *_of_the_scores(evidence)]
    for column, table in tables.items():
        yield from _of_the_segments(evidence, column, table)


def of_a_slip(code: str, fact: str, advice: str) -> Finding:
    return Finding(code, fact, advice, kinds()[code]["chapter"])


def _finding(code: str, *facts: object) -> Finding:
    kind = kinds()[code]
    return Finding(code, kind["evidence"].format(*facts), kind["advice"], kind["chapter"])


def _of_the_rows(evidence: Evidence) -> Iterator[Finding]:
    for name, rows in [("positives", evidence.y), ("negatives", ~evidence.y)]:
        if rows.sum() < SMALL_CLASS:
            yield _finding(f"too_few_{name}", rows.sum())
    if evidence.reused_share:
        yield _finding("validation_is_test", evidence.reused_share)
    elif evidence.validation:
        sets = evidence.validation, evidence.test
        rates = [evidence.share(rows.positive, rows.sampling) for rows in sets]
        if max(rate.low for rate in rates) > min(rate.high for rate in rates):
            yield _finding("base_rate_shift", *(rate.estimate for rate in rates))
        # The negatives alone, since down-sampling moves the mix of the classes.
        a, b = (rows.scores("y_score")[~rows.positive] for rows in sets)
        gap, spreads = ks_2samp(a, b, method="asymp"), (np.ptp(a), np.ptp(b))
        if gap.pvalue < 0.001 and (gap.statistic > 0.5 or max(spreads) > 20 * min(spreads)):
            yield _finding("score_shift", a.mean(), b.mean())


def _of_the_scores(evidence: Evidence) -> Iterator[Finding]:
    if evidence.auc.estimate >= TOO_GOOD:
        yield _finding("suspiciously_perfect", evidence.auc.estimate)
    if evidence.auc.high < 0.5:
        yield _finding("inverted_scores", evidence.auc.estimate)
    if (summary := evidence.calibration).get("fails"):
        more = f" The slope is {summary['slope']:.2f}, where 1 is right."
        more = more if np.isfinite(summary["slope"]) else ""
        too_low = summary["observed_rate"] > 1.5 * summary["mean_predicted"]
        if too_low and not evidence.sampling.is_weighted:
            more += kinds()["miscalibrated"]["if_too_low"]
        yield _finding("miscalibrated", summary, more)
    if evidence.profits is not None and evidence.profits["profit"].idxmax() == 0:
        yield _finding("no_threshold_pays", "test")
    elif evidence.search is not None and evidence.threshold == np.inf:
        yield _finding("no_threshold_pays", "validation")


def _of_the_segments(evidence: Evidence, column: str, table: Table) -> Iterator[Finding]:
    # Pooling segments with different base rates lifts the overall AUC above all of theirs,
    # so a segment must also trail another. Demanding clear water between intervals is
    # cautious, which offsets looking at many.
    overall = evidence.auc.estimate
    bar = min(overall, np.nanmax([0, *(row["AUC"].low for row in table)]))
    for row in table:
        if row["AUC"].high < bar:
            yield _finding("weak_segment", column, row["Segment"], row["AUC"], overall)
    if gaps := " ".join(unequal_errors(column, table, evidence.level)):
        yield _finding("unequal_error_rates", gaps)
