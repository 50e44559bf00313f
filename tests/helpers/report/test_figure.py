"""Each panel of the report's figure draws what its labels say."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

from helpers import Payoff, evaluation_report, make_scores

OFFER = Payoff(tp=700, fp=-500, fn=-100)
Y, P = make_scores(1000, auc=0.8, prevalence=0.3)
SCORE = P**1.3  # miscalibrated, so that the reliability curve is not its own mirror image
CURVES = [
    ("ROC", "false positive rate", "recall", [0, 1]),
    ("Precision-recall", "recall", "precision", [0.3, 0.3]),
    ("Profit", "share of rows flagged", "profit for each 1,000 rows", [-30_000] * 2),
]


def measures(threshold):
    flags, y = threshold <= SCORE, Y == 1
    hits, false_alarms = np.sum(flags & y), np.sum(flags & ~y)
    return {
        "false positive rate": false_alarms / np.sum(~y),
        "recall": hits / y.sum(),
        "precision": hits / max(flags.sum(), 1),
        "share of rows flagged": flags.mean(),
        "profit for each 1,000 rows": 700 * hits
        - 500 * false_alarms
        - 100 * np.sum(y > flags),
    }


@pytest.fixture
def panels(monkeypatch):
    """Make a report, and give its axes by their titles without rendering them."""
    drawn = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn.append(figure))

    def make(threshold):
        evaluation_report(Y, SCORE, payoff=OFFER, threshold=threshold, n_resamples=50)
        return {ax.get_title(loc="left"): ax for ax in drawn[-1].axes}

    return make


@pytest.mark.parametrize(("title", "across", "up", "baseline"), CURVES)
def test_a_curve_its_baseline_and_its_mark(panels, title, across, up, baseline):
    ax = panels(threshold=0.4)[title]
    assert (ax.get_xlabel(), ax.get_ylabel()) == (across, up)
    curve, without_a_model, mark = (line.get_xydata() for line in ax.lines)
    possible = np.array([[m[across], m[up]] for m in map(measures, [*SCORE, np.inf])])
    # The last point of precision against recall only carries the curve to the axis.
    assert all(np.isclose(possible, point).all(axis=1).any() for point in curve[:-1])
    assert np.ptp(curve[:, 0]) == 1 and len(curve) > 100
    assert without_a_model.T.tolist() == [[0, 1], pytest.approx(baseline)]
    assert mark[0] == pytest.approx([measures(0.4)[across], measures(0.4)[up]])


def test_reliability_is_the_observed_share_against_the_predicted(panels):
    ax = panels(threshold=0.4)["Reliability"]
    assert ax.get_xlabel().startswith("predicted") and ax.get_ylabel() == "observed share"
    tenths = np.argsort(SCORE).reshape(10, -1)
    expected = np.column_stack([SCORE[tenths].mean(axis=1), Y[tenths].mean(axis=1)])
    np.testing.assert_allclose(ax.lines[0].get_xydata(), expected)


def test_axes_swapped_in_any_panel_are_caught(panels):
    drawn = panels(threshold=0.4)
    for ax in drawn.values():
        curve = ax.lines[0]
        curve.set_data(curve.get_ydata(), curve.get_xdata())
    for curve in CURVES:
        with pytest.raises(AssertionError):
            test_a_curve_its_baseline_and_its_mark(lambda threshold: drawn, *curve)
    with pytest.raises(AssertionError):
        test_reliability_is_the_observed_share_against_the_predicted(
            lambda threshold: drawn
        )


@pytest.mark.parametrize("threshold", [0, 0.05, 0.42, 0.9, np.inf])
def test_the_profit_panel_shows_its_peak_and_its_mark(panels, threshold):
    ax = panels(threshold)["Profit"]
    curve, _, (marked,) = (line.get_xydata() for line in ax.lines)
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    for x, y in (marked, curve[curve[:, 1].argmax()]):
        assert left < x < right and bottom < y < top
    assert np.ptp(curve[curve[:, 1] >= bottom, 0]) > 0.8 * (right - left)


def test_a_dark_style_leaves_the_figure_as_it_was():
    plain = evaluation_report(Y, SCORE).to_html()
    with plt.style.context("dark_background"):
        assert evaluation_report(Y, SCORE).to_html() == plain
        assert plt.rcParams["text.color"] == "white"


def test_weighted_curves_are_those_of_the_copied_rows(monkeypatch):
    drawn, copies = [], np.where(Y, 1, 3)
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn.append(figure))
    options = {"payoff": OFFER, "threshold": 0.6, "n_resamples": 50}
    evaluation_report(Y, SCORE, sample_weight=copies / 8, **options)
    evaluation_report(Y.repeat(copies), SCORE.repeat(copies), **options)
    for weighted, copied in zip(drawn[0].axes, drawn[1].axes, strict=True):
        if weighted.get_title(loc="left") == "Reliability":  # whose bins count rows seen
            top = np.argsort(SCORE)[-100:]
            expected = np.average(Y[top], weights=copies[top])
            assert weighted.lines[0].get_ydata()[-1] == pytest.approx(expected)
        else:
            for a, b in zip(weighted.lines, copied.lines, strict=True):
                np.testing.assert_allclose(a.get_xydata(), b.get_xydata())
