"""Cut the built pages into the sections that _static/search.js ranks.

The index is a script and not JSON, because a page opened from disk may not fetch a file.
"""

import json
import re
from collections.abc import Iterator
from html.entities import html5
from pathlib import Path
from typing import Any, NotRequired, TypedDict
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

# Their sections are copies, so only their openings are indexed.
GATHERED = {"recipes", "revision"}
NOISY_TAGS = {"script", "style", "summary", "button"}
NOISY_CLASSES = {"cell_output", "highlight-text", "tag_hide-input", "tag_parameters"}
NOISY_CLASSES |= {"headerlink", "notebook-download", "toctree-wrapper", "core-end"}
# Most of a page's tags only colour its code, and parsing them would slow every build.
COLOURED_CODE = re.compile(r'<span class="\w{1,3}">([^<]*)</span>')
# Searched, and never quoted: code is no excerpt, and an answer would spoil its question.
UNQUOTED = ["details", "pre"]
# Code in a sentence that is more than a name or an option.
EXPRESSION = re.compile(r"[({\[].{12}|import \w")
ALSO_CALLED = re.compile(r"[Aa]lso called ([^.(]+)")
SEE = re.compile(r"(?:See|Short for) ([^.]+)\.")
# What people type and the glossary does not list, by its terms.
MORE_NAMES = {
    "A/B test": ["RCT", "split test"],
    "Average precision": ["AUPRC", "AUCPR", "AUC-PR"],
    "Backtest": ["walk-forward"],
    "Class imbalance": ["imbalanced", "unbalanced", "imbalanced data", "skewed classes"],
    "Confidence interval": ["CI"],
    "Cross-validation": ["CV"],
    "Hyperparameter tuning": ["hyperparameter optimisation"],
    "Label noise": ["noisy labels", "labelling errors"],
    "Leave-one-out": ["LOO", "LOOCV"],
    "Model judge": ["LLM judge", "autorater"],
    "Out-of-fold prediction": ["OOF"],
    "Precision": ["PPV"],
    "Precision-recall curve": ["PR", "PRC"],
    "ROC curve": ["receiver operating characteristic"],
    "R²": ["R squared"],
    "Specificity": ["TNR"],
    "Type I error": ["type 1 error"],
    "Type II error": ["type 2 error"],
}
# Everyday words that stand in for each other, at a discount.
ALIKE = [
    "accuracy score performance result metric",
    "good great high excellent fine",
    "bad poor low terrible awful worse",
    "better higher above beats outperforms improved",
    "worse lower below underperforms",
    "fall fell drop decrease decline degrade decay collapse",
    "rise increase raise boost improve",
    "change vary different fluctuate unstable",
    "production deploy deployment launch live online",
    "monitor watch track",
    "alarm alert",
    "rows samples examples observations records cases instances",
    "feature column variable predictor",
    "label target outcome",
    "customer user patient subject person",
    "people human rater annotator",
    "choose pick select decide",
    "calculate compute measure",
    "evaluate assess validate",
    "read interpret understand",
    "find detect spot identify",
    "fix repair solve mend",
    "prevent avoid",
    "small tiny few little",
    "big large huge",
    "scale scaler standardise normalise",
    "rare minority imbalanced",
    "LLM chatbot GPT ChatGPT",
    "perfect 100 99",
    "half 0.5",
    "several multiple many",
    "manager executive stakeholder boss",
    "mislabelled mislabeled",
    "scikit sklearn",
    "validation val dev",
]


class Section(TypedDict):
    address: str
    heading: str
    prose: list[str]
    unquoted: str
    answered_at: NotRequired[list[str]]  # where a short answer sends its reader


class Term(TypedDict):
    """A glossary entry. Its first name is its own."""

    names: list[str]
    taught_at: list[str]


def text_of(part: Tag) -> str:
    if part.name == "tr":
        return " · ".join(filter(None, map(text_of, part.find_all(["th", "td"]))))
    return " ".join(part.get_text().split())


def plain_formula(latex: str) -> str:
    """A formula of plain symbols as text, and any other as an ellipsis."""
    text = re.sub(r"\\([a-zA-Z]+)", lambda m: html5.get(f"{m[1]};", m[0]), latex[2:-2])
    return "…" if re.search(r"[\\{}^_]", text) else text


def read_article(html: str) -> Tag:
    """A page's text, with nothing in it that a search should not find."""
    html = COLOURED_CODE.sub(r"\1", html[html.find("<article") : html.rfind("</article>")])
    article = BeautifulSoup(html, "html.parser")
    for part in article.find_all(True):
        classes = part.get_attribute_list("class")
        is_noisy = part.name in NOISY_TAGS or not NOISY_CLASSES.isdisjoint(classes)
        if is_noisy or part.get("id") == "read-next":
            part.extract()
        elif "math" in classes:
            part.string = plain_formula(part.get_text()) if part.name == "span" else ""
    return article


def sections(article: Tag, page: str) -> list[Section]:
    """A page's opening, then each section or documented function. Empties the article."""
    found = []
    # From the end, so that a section has lost its subsections before it is read.
    for part in reversed(article.select("section, dl.py")):
        title = part.extract().select("h1, h2, h3, h4, h5, h6, .sig-name", limit=1)[0]
        anchor = part.get("id") or part.select("dt")[0]["id"]
        code = " ".join(block.extract().get_text() for block in part.find_all(UNQUOTED))
        is_answer = Path(page).stem == "how_do_i" and title.name == "h3"
        for inline in part.find_all("code"):
            if is_answer:  # it is quoted whole, and its code may be the point of it
                inline.replace_with(f"`{inline.get_text()}`")
            elif EXPRESSION.search(inline.get_text()):
                code += f" {inline.get_text()}"
                inline.replace_with("…")
        blocks = part.select("p:not(tr p, .rubric), tbody tr")
        found.append(
            Section(
                address=page if title.name == "h1" else f"{page}#{anchor}",
                heading=text_of(title),
                prose=[*map(text_of, blocks)],
                unquoted=" ".join(dict.fromkeys(re.findall(r"[A-Za-z]\w+", code))),
            )
        )
        if is_answer:
            links = part.select("a[href]")
            found[-1]["answered_at"] = [urljoin(page, str(link["href"])) for link in links]
    return found[::-1]


def entries(glossary: Tag) -> Iterator[tuple[str, str, Tag]]:
    """Each entry's term, its definition and its paragraph."""
    for term in glossary.select("section section > p > strong:first-child"):
        if entry := term.parent:
            definition = text_of(entry).removeprefix(text_of(term)).strip()
            yield text_of(term).removesuffix("."), definition, entry


def definitions(glossary: Tag, page: str) -> Iterator[Section]:
    for term, definition, entry in entries(glossary):
        if not SEE.fullmatch(definition):
            place = entry.select_one("[id]") or entry
            anchor = place.get("id") or entry.find_parents("section")[0]["id"]
            prose = re.sub(r" Chapter \d+$", "", definition)
            yield Section(
                address=f"{page}#{anchor}", heading=term, prose=[prose], unquoted=""
            )


def terms(glossary: Tag, page: str) -> list[Term]:
    """Each term with its other names: in brackets, "Also called", or from a "See" entry."""
    found: dict[str, Term] = {}
    more = [(term, name) for term, names in MORE_NAMES.items() for name in names]
    for term, definition, entry in entries(glossary):
        if see := SEE.match(definition):
            more += [(target, term) for target in see[1].split(" and ")]
            continue
        names = re.split(r" \(", term.removesuffix(")"))
        for listed in ALSO_CALLED.findall(definition):
            # An aside, as in "or, for a loss, generalisation error", is no name.
            for name in re.split(r", | or ", re.sub(r", for [^,]+,", "", listed)):
                names.append(re.sub(r"^(an?|the) ", "", name).strip())
        links = [urljoin(page, str(link["href"])) for link in entry.select("a[href]")]
        taught_at = [link for link in links if not link.startswith(page)]
        found[names[0]] = Term(names=names, taught_at=taught_at)
    for term, name in more:
        if term in found:
            found[term]["names"].append(name)
    return [*found.values()]


def index_of(pages: dict[str, str]) -> dict[str, Any]:
    """From each page's address and HTML."""
    index: dict[str, Any] = {"pages": [], "terms": [], "alike": ALIKE}
    for page, html in pages.items():
        article, name = read_article(html), Path(page).stem
        if name == "glossary":
            index["terms"] = terms(article, page)
            defined = [*definitions(article, page)]
            found = sections(article, page)[:1] + defined
        else:
            found = sections(article, page)[: 1 if name in GATHERED else None]
        if found:
            index["pages"].append(found)
    return index


def write_index(app: Sphinx, page: str, *_: object) -> None:
    """The search page is written after the others, and it alone loads the index."""
    builder = app.builder
    if page != "search" or not isinstance(builder, StandaloneHTMLBuilder):
        return
    pages = {
        builder.get_target_uri(name): Path(builder.get_outfilename(name)).read_text("utf-8")
        for name in sorted(app.env.all_docs)
    }
    index = json.dumps(index_of(pages), separators=(",", ":"))
    script = app.outdir / "_static" / "search_index.js"
    script.write_text(f"const BOOK_INDEX = {index};", encoding="utf-8")
    app.add_js_file(script.name, loading_method="defer")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", write_index)
    return {"parallel_read_safe": True}
