"""The breakdown by segment: which rows each holds, its order, and its error rates."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from helpers import mean_interval
from tests.helpers.report.test_build import HALVES, P, Y, codes, words

pytestmark = pytest.mark.filterwarnings("error")


def table(result):
    rows = (
        BeautifulSoup(result.to_html(), "html.parser")
        .select("table")[-1]
        .select("tbody tr")
    )
    return {row.th.text: [cell.text for cell in row.select("td")] for row in rows}


def test_unequal_error_rates_are_shown_and_found_though_the_aucs_agree(report):
    few = HALVES == "few"
    scores = np.where(few, 2 * P, P) - 1  # ranked alike, but flagged more often
    result = report(Y, scores, threshold=-0.8, segments={"group": HALVES})
    assert codes(result) == {"unequal_error_rates"}
    flags = scores >= -0.8
    for name, rows in [("few", few), ("most", ~few)]:
        errors = (
            mean_interval(flags[rows & (Y == 0)]),
            mean_interval(~flags[rows & (Y == 1)]),
        )
        shown = ["{estimate:.1%} ({low:.1%} to {high:.1%})".format(**e) for e in errors]
        assert table(result)[name][-2:] == shown
        assert all(f"{e['estimate']:.1%}" in result.findings[0].evidence for e in errors)
    assert "error rates, give a threshold" in words(report(Y, scores, segments=HALVES))


def test_many_equal_segments_seldom_differ(report):
    rng = np.random.default_rng(0)
    columns = {f"cut {n}": rng.integers(50, size=1000) for n in range(20)}
    result = report(Y[:1000], P[:1000], threshold=0.2, segments=columns)
    assert sum(finding.code == "unequal_error_rates" for finding in result.findings) <= 1


def test_copies_of_a_row_in_one_group_make_no_gap(report):
    rows = Y[:300].repeat(30), P[:300].repeat(30)
    options = {"threshold": 0.2, "segments": HALVES[:300].repeat(30)}
    assert "unequal_error_rates" in codes(report(*rows, **options))
    grouped = report(*rows, groups=np.arange(9000) // 30, **options)
    assert "unequal_error_rates" not in codes(grouped)


@pytest.mark.parametrize(
    ("values", "order"),
    [
        ([10, 2, 1, 100], ["1", "2", "10", "100"]),
        ([10, 2, None, -1], ["-1", "2", "10", "(missing)"]),
        (["10", "7", "other", "007"], ["007", "7", "10", "other"]),
        (["10-14", "100+", "5-9", "1.0"], ["1.0", "5-9", "10-14", "100+"]),
        ([1, "1", 2, 2], ["1", "2"]),
        (pd.to_datetime(["2024-02-01", "2024-01-01"] * 2), ["2024-01-01", "2024-02-01"]),
        (pd.Categorical(["1", "<1"] * 2, ["<1", "1"]), ["<1", "1"]),
        ([True, False] * 2, ["False", "True"]),
        (pd.Categorical(["high", "low"] * 2, ["low", "unused", "high"]), ["low", "high"]),
        (
            pd.cut([3, 8, 50, 200], [0, 5, 10, 100, 500]),
            ["(0, 5]", "(5, 10]", "(10, 100]", "(100, 500]"],
        ),
    ],
)
def test_segments_come_in_their_natural_order(report, values, order):
    column = pd.Series(values).repeat(1000).reset_index(drop=True)
    for segments in (column, column.to_frame("x"), {"x": column}, column.array):
        found = table(report(Y, P, segments=segments))
        assert list(found) == order
    assert sum(int(row[1].replace(",", "")) for row in found.values()) == Y.sum()


def test_each_name_goes_with_its_own_rows(report):
    column = np.array(["10", "9", "x", "2"])[np.arange(4000) % 4]
    found = table(report(Y, P, segments=column))
    assert {name: row[1] for name, row in found.items()} == {
        name: str(Y[column == name].sum()) for name in column[:4]
    }


def test_a_dict_of_segments_in_another_order_is_refused(report):
    halves = pd.Series(HALVES)
    for segments in ({"a": halves[::-1]}, {"a": halves, "b": halves[::-1]}):
        with pytest.raises(ValueError, match="different indexes"):
            report(pd.Series(Y), P, segments=segments)


def test_rows_that_weigh_nothing_leave_their_segment(report):
    result = report(Y, P, segments=HALVES, sample_weight=HALVES == "few")
    assert list(table(result)) == ["few"] and table(result)["few"][0] == "1,000"


def test_a_note_on_one_segment_names_it(report):
    small = np.where(Y.cumsum() <= 15, "early", "late")
    note = "For the AUC of the segment early: There are too few positives (only 15)"
    assert note in words(report(Y, P, segments=small))
