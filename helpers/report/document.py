"""A finished report, and the three ways to show it. Every string in it is plain text."""

import base64
import html
import os
import re
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, cast
from urllib.parse import quote

import pandas as pd


class Finding(NamedTuple):
    """Something that needs attention. Programs may rely on the code."""

    code: str
    evidence: str
    advice: str
    chapter: int


class Heading(NamedTuple):
    text: str
    level: int = 2


class Paragraph(NamedTuple):
    text: str
    lead: str = ""  # goes first, in bold


class Picture(NamedTuple):
    png: bytes
    alt: str


Block = Heading | Paragraph | Picture | pd.DataFrame


@dataclass(frozen=True, eq=False)
class Report:
    """What `evaluation_report` returns. It shows itself in Jupyter.

    Make one only with that function: the constructor may change.

    Attributes
    ----------
    verdict : str
        ``"act"`` if the flags clearly earn more than flagging nobody or everybody.
        ``"do_not_act"`` or ``"flag_everybody"`` if that plan is clearly no worse.
        ``"unsettled"`` if these rows cannot tell, and ``"no_decision"`` without a payoff or
        a threshold to judge. It takes the inputs on trust, so read ``findings`` too.
    threshold : float or None
        The threshold that was judged. ``inf`` flags nobody, and None means no decision.
        It does not apply to hard labels, which flag the rows that have the positive one.
    findings : list
        Each has a ``code``, its ``evidence``, ``advice`` and the ``chapter`` to read.

    Examples
    --------
    >>> from helpers import evaluation_report, make_scores
    >>> y, probability = make_scores(500, auc=0.8, prevalence=0.14)
    >>> evaluation_report(y, 1 - probability).findings[0].code
    'inverted_scores'
    """

    verdict: str
    threshold: float | None
    findings: list[Finding]
    _blocks: list[Block] = field(repr=False)

    def to_html(self) -> str:
        """One page that needs no other file."""
        title, body = cast(Heading, self._blocks[0]).text, _fragment(self._blocks, 0)
        style = files("helpers.report").joinpath("report.css").read_text("utf-8")
        return (
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{html.escape(title)}</title>\n<style>{style}</style>\n</head>\n"
            f"<body>\n<main>\n{body}\n</main>\n</body>\n</html>\n"
        )

    def to_markdown(self, *, figure: bool | str | os.PathLike[str] = True) -> str:
        """The same report as Markdown.

        Parameters
        ----------
        figure : bool or path
            True embeds the figure, as some 100,000 characters, and False leaves it out. A
            path such as ``"curves.png"`` saves it as a new PNG file, in a folder that must
            exist, and links to it by name. Save the Markdown in the same folder.
        """
        blocks = [b for b in self._blocks if figure or not isinstance(b, Picture)]
        link = ""
        if not isinstance(figure, bool):
            with open(figure, "xb") as file:  # which never overwrites
                file.writelines(b.png for b in blocks if isinstance(b, Picture))
            link = quote(Path(figure).name)
        return "\n\n".join(_markdown(b, link) for b in blocks) + "\n"

    def _repr_html_(self) -> str:
        return _fragment(self._blocks)

    def _ipython_display_(self) -> None:
        # The figure is an output of its own. Its bytes vary with the installed fonts, and
        # inside the HTML they would make two runs of a notebook differ.
        from IPython.display import publish_display_data as show

        for _, run in groupby(self._blocks, lambda block: isinstance(block, Picture)):
            first, *rest = run
            if isinstance(first, Picture):
                show({"image/png": _base64(first)}, {"image/png": {"alt": first.alt}})
            else:
                plain = "\n\n".join(map(_markdown, [first, *rest]))
                show({"text/html": _fragment([first, *rest]), "text/plain": plain})


def _base64(picture: Picture) -> str:
    return base64.b64encode(picture.png).decode()


def _fragment(blocks: list[Block], demoted: int = 2) -> str:
    """In a notebook the headings are demoted, to sit under the notebook's own."""
    body = "\n".join(_html(block, demoted) for block in blocks)
    return f'<div class="evaluation-report">\n{body}\n</div>'


def _html(block: Block, demoted: int) -> str:
    def text(value: object) -> str:
        # In a tag of its own, a dollar or a backslash cannot start a formula in Jupyter.
        return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(str(value)))

    if isinstance(block, Heading):
        return "<h{0}>{1}</h{0}>".format(block.level + demoted, text(block.text))
    if isinstance(block, Paragraph):
        lead = f"<strong>{text(block.lead)}</strong> " if block.lead else ""
        return f"<p>{lead}{text(block.text)}</p>"
    if isinstance(block, Picture):
        source = f"data:image/png;base64,{_base64(block)}"
        return f'<img alt="{html.escape(block.alt)}" src="{source}">'
    # The first column heads the rows, and its name goes in the corner.
    cells = block.map(text).set_index(block.columns[0]).rename(columns=text)
    cells = cells.rename_axis(index=None, columns=text(block.columns[0]))
    table = cells.to_html(escape=False, border=0, justify="right")
    # A wide table scrolls, and the tabindex lets a keyboard scroll it.
    return f'<div style="overflow-x: auto" tabindex="0">{table}</div>'


def _markdown(block: Block, link: str = "") -> str:
    def text(value: object) -> str:
        special = r"[\\`*_\[\]<>|#$~&!@{}]|:(?=\S)|(?<=www)\."
        return re.sub(special, r"\\\g<0>", " ".join(str(value).split()), flags=re.I)

    if isinstance(block, Heading):
        return f"{'#' * block.level} {text(block.text)}"
    if isinstance(block, Paragraph):
        return f"**{text(block.lead)}** " * bool(block.lead) + text(block.text)
    if isinstance(block, Picture):
        return f"![{text(block.alt)}]({link or 'data:image/png;base64,' + _base64(block)})"
    rows = [" | ".join(map(text, cells)) for cells in [block.columns, *block.to_numpy()]]
    rows.insert(1, " | ".join(["---"] + ["--:"] * (block.shape[1] - 1)))
    return "\n".join(f"| {row} |" for row in rows)
