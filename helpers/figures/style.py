"""The look of the book's figures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:  # matplotlib is slow to load, so it waits until something is drawn
    from matplotlib.axes import Axes


class _Colors(NamedTuple):
    """Colours from the Okabe-Ito palette, each with one meaning through the book."""

    honest: str = "#0072b2"
    misleading: str = "#d55e00"
    truth: str = "#1a1a1a"
    baseline: str = "#707070"
    # For things that are neither right nor wrong, such as rival models.
    others: tuple[str, ...] = ("#00805d", "#a8548a", "#b87f00", "#56b4e9")


COLORS = _Colors()


def use_style() -> None:
    """Give every later matplotlib or seaborn figure the book's style.

    Lines take the neutral ``COLORS.others`` unless told otherwise, so that
    ``COLORS.honest`` and ``COLORS.misleading`` never appear by accident.

    Examples
    --------
    >>> import matplotlib as mpl
    >>> with mpl.rc_context():
    ...     use_style()
    ...     mpl.rcParams["axes.titlelocation"]
    'left'
    """
    from matplotlib import rcsetup, style

    style.use("helpers.figures.book")
    style.use({"axes.prop_cycle": rcsetup.cycler(color=COLORS.others)})


def reference_line(
    ax: Axes,
    label: str,
    *,
    x: float | None = None,
    y: float | None = None,
    kind: Literal["truth", "baseline"] = "truth",
) -> None:
    """Draw a labelled line: dashed black for a truth, dotted grey for a baseline.

    Parameters
    ----------
    ax : Axes
        Where to draw.
    label : str
        Written at the top of a vertical line, or to the right of a horizontal one.
    x, y : float
        Give one of them: ``x`` for a vertical line, ``y`` for a horizontal one.
    kind : {"truth", "baseline"}
        What the line stands for.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> reference_line(ax, "chance", y=0.5, kind="baseline")
    >>> ax.texts[0].get_text()
    'chance'
    """
    styles = {"truth": (COLORS.truth, "--"), "baseline": (COLORS.baseline, ":")}
    if kind not in styles:
        raise ValueError(f"kind must be 'truth' or 'baseline', not {kind!r}.")
    color, dashes = styles[kind]
    if (x is None) == (y is None):
        raise ValueError("Give either x, for a vertical line, or y, for a horizontal one.")
    line = ax.axhline(y or 0) if x is None else ax.axvline(x)
    line.set(color=color, linestyle=dashes, linewidth=1.3)
    at, side = ((1, y or 0), "center") if x is None else ((x, 1), "top")
    units = ("axes fraction", "data") if x is None else ("data", "axes fraction")
    text = ax.annotate(label, at, (4, 0), units, "offset points", va=side)
    text.set(color=color, fontsize=9, parse_math=False)
