"""The curves of a report, as one picture."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_curve

from helpers.figures.style import COLORS, use_style
from helpers.report.document import Picture
from helpers.report.evidence import Evidence

if TYPE_CHECKING:  # matplotlib is slow to load, so it waits until something is drawn
    from matplotlib.axes import Axes


def picture(evidence: Evidence) -> Picture:
    import matplotlib as mpl
    from matplotlib.figure import Figure

    panels = {"ROC": _roc, "precision-recall": _precision_recall}
    if evidence.are_probabilities:
        panels["reliability"] = _reliability
    if evidence.profits is not None:
        panels["profit"] = _profit
    n_rows, png = (len(panels) + 1) // 2, io.BytesIO()
    with mpl.rc_context():
        mpl.rcdefaults()  # since the page is white, whatever the reader's own style
        use_style()
        figure = Figure(figsize=(7, 3 * n_rows))
        for place, (name, draw) in enumerate(panels.items(), start=1):
            ax = figure.add_subplot(n_rows, 2, place)
            draw(ax, evidence)
            ax.set_title(name[0].upper() + name[1:], pad=6)
        key = {line.get_label(): line for ax in figure.axes for line in ax.lines}
        named = [line for label, line in key.items() if not str(label).startswith("_")]
        figure.legend(handles=named, loc="outside lower center", ncols=3)
        figure.savefig(png, format="png", metadata={"Software": None})
    alt = f"The model's curves, each beside its baseline: {', '.join(panels)}."
    return Picture(png.getvalue(), alt)


def _baseline(ax: Axes, heights: tuple[float, float]) -> None:
    ax.plot([0, 1], heights, ":", color=COLORS.baseline, lw=1.3, label="without a model")


def _mark(ax: Axes, x: float, y: float) -> None:
    ax.plot(x, y, "D", color="white", mec=COLORS.truth, ms=7, label="at the threshold")


def _roc(ax: Axes, evidence: Evidence) -> None:
    y, flags, weight = evidence.y, evidence.flags, evidence.sampling.weight
    ax.plot(*roc_curve(y, evidence.score, sample_weight=weight)[:2], color=COLORS.honest)
    _baseline(ax, (0, 1))
    if flags is not None:
        _mark(ax, evidence.rate(flags, ~y), evidence.rate(flags, y))
    ax.set(xlabel="false positive rate", ylabel="recall")


def _precision_recall(ax: Axes, evidence: Evidence) -> None:
    y, flags, rate = evidence.y, evidence.flags, evidence.rate
    precision, recall, _ = precision_recall_curve(
        y, evidence.score, sample_weight=evidence.sampling.weight, drop_intermediate=True
    )
    precision[-1] = precision[-2]  # the end point at precision 1 belongs to no threshold
    ax.step(recall, precision, where="post", color=COLORS.honest, lw=1.5)
    _baseline(ax, (rate(y), rate(y)))
    if flags is not None and flags.any():
        _mark(ax, rate(flags, y), rate(y, flags))
    ax.set(xlabel="recall", ylabel="precision", ylim=(0, 1.05))


def _reliability(ax: Axes, evidence: Evidence) -> None:
    # By hand, since scikit-learn's calibration_curve takes no weights.
    y, score = evidence.y, evidence.score
    edges = np.quantile(score, np.linspace(0, 1, np.clip(len(y) // 50, 3, 10) + 1))
    bins = edges[1:-1].searchsorted(score)
    points = [[evidence.rate(v, bins == b) for b in np.unique(bins)] for v in (score, y)]
    ax.plot(*points, "o-", color=COLORS.honest)
    ax.plot([0, 1], [0, 1], "--", color=COLORS.truth, lw=1.3, label="calibrated")
    ax.set(xlabel="predicted (bins of equal count)", ylabel="observed share")


def _profit(ax: Axes, evidence: Evidence) -> None:
    curve, n_rows = evidence.profits, evidence.sampling.weight.sum()
    assert curve is not None
    share = curve["flagged"].to_numpy() / n_rows
    profit = 1000 * curve["profit"].to_numpy() / n_rows
    ax.plot(share, profit, color=COLORS.honest, lw=1.5)
    baseline = max(profit[0], profit[-1])
    _baseline(ax, (baseline, baseline))
    marked = baseline
    if evidence.flags is not None:
        marked = np.interp(evidence.rate(evidence.flags), share, profit)
        _mark(ax, evidence.rate(evidence.flags), marked)
    # Zoom in on the peak and the mark, which a deep loss elsewhere would flatten.
    if (height := profit.max() - min(baseline, marked)) > 0:
        bottom = max(profit.min() - height / 10, profit.max() - 3 * height)
        left, right = share[profit >= bottom][[0, -1]]
        margin = max(right - left, 0.01) / 20
        ax.set_xlim(left - margin, right + margin)
        ax.set_ylim(bottom, profit.max() + height / 5)
    ax.set(xlabel="share of rows flagged", ylabel="profit for each 1,000 rows")
