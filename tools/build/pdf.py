"""Print the book as one PDF: python tasks.py pdf

The site's pages are joined into one, which Chromium prints. Sphinx's own single page
would not do, because it gives every chapter's "Check yourself" the same anchor.
"""

import io
import sys
from html import escape
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from bs4 import BeautifulSoup, Tag
from bs4.filter import SoupStrainer
from playwright.sync_api import Browser, sync_playwright
from pypdf import PdfReader, PdfWriter
from pypdf.generic import IndirectObject

from tools.build.browser import chromium
from tools.build.site import build
from tools.notebooks import ROOT, contents

STYLE = Path(__file__).with_name("pdf.css")
FOOTER = (
    '<div style="width: 100%; text-align: center; font: 9pt Charter, Georgia, serif">'
    '<span class="pageNumber"></span></div>'
)
TITLE_PAGE = """<header class="title-page"><p>Honest Scores</p>
<p>How to find out what a machine-learning model is really worth</p>
<p>Text and code are under the MIT licence. Each data set keeps its own.</p></header>"""
NUMBERED_CONTENTS_ALONE = """(numbers) => {
  for (const link of document.querySelectorAll(".toc a"))
    link.lastChild.textContent = numbers[link.hash.slice(1)] + 1;
  for (const article of document.querySelectorAll("article")) article.remove();
}"""


def anchor(page: str, fragment: str = "") -> str:
    """A place in the joined book. The page is named as in _toc.yml."""
    plain = fragment.encode("ascii", "backslashreplace").decode().replace("\\", "")
    return f"{page.replace('/', '-')}--{plain}"


def read_page(site: Path, page: str, part: str) -> BeautifulSoup:
    html = (site / f"{page}.html").read_bytes()
    return BeautifulSoup(html, "html.parser", parse_only=SoupStrainer(part))


def article(site: Path, page: str, pages: list[str]) -> Tag:
    """A page's text, unfolded, with its links pointing into the joined book."""
    text = read_page(site, page, "article").select("article.bd-article")[0]
    for furniture in text.select(".headerlink, .notebook-download, details.hide > summary"):
        furniture.decompose()
    links = text.select("a[href]")
    for folded in text.select("details"):
        folded["open"] = ""
    for code in text.select("details.hide"):
        code.name, code["class"] = "div", "folded-code"
    for place in text.select("[id]"):
        place["id"] = anchor(page, str(place["id"]))
    text["id"] = anchor(page)
    # Chromium records where a section starts only if something links to it.
    for section in text.select("section:has(> h2)"):
        section.append(Tag(name="a", attrs={"href": f"#{section['id']}"}))
    for image in text.select("img"):
        image["src"] = urljoin((site / page).as_uri(), str(image["src"]))
    for link in links:
        target = urlsplit(urljoin(f"{page}.html", str(link["href"])))
        name = target.path.removesuffix(".html")
        if name in pages:
            link["href"] = f"#{anchor(name, unquote(target.fragment))}"
        elif not target.scheme:  # a download, which would link to this computer's disk
            link.unwrap()
    return text


def contents_page(parts: dict[str, list[str]], titles: dict[str, str]) -> str:
    lines = []
    for caption, pages in parts.items():
        lines += [f"<h2>{escape(caption)}</h2>"] if caption else []
        lines += [
            f'<a href="#{anchor(p)}">{escape(titles[p])}<span></span></a>' for p in pages
        ]
    return f'<nav class="bd-article toc"><h1>Contents</h1>{"".join(lines)}</nav>'


def print_book(
    browser: Browser, site: Path, parts: dict[str, list[str]], destination: Path
) -> None:
    (front,) = parts[""]
    pages = [page for part in parts.values() for page in part]
    articles = {page: article(site, page, pages) for page in pages}
    titles = {page: text.select("h1")[0].text for page, text in articles.items()}
    # The front page has a formula, so its head loads MathJax as well as the styles.
    head = read_page(site, front, "head").select("head")[0]
    assets = head.select(
        "link[rel=stylesheet], script[src*=mathjax i], script:-soup-contains(MathJax)"
    )
    joined = site / f"{front}-for-print.html"
    joined.write_text(
        '<!DOCTYPE html><html lang="en" data-theme="light"><meta charset="utf-8">'
        f"<title>Honest Scores</title>{''.join(map(str, assets))}"
        f"<style>{STYLE.read_text(encoding='utf-8')}</style>"
        f'<main class="bd-content">{TITLE_PAGE}{contents_page(parts, titles)}'
        f"{''.join(map(str, articles.values()))}</main></html>",
        encoding="utf-8",
    )
    tab = browser.new_page()
    try:
        tab.goto(joined.as_uri(), timeout=0)
        tab.evaluate(
            "MathJax.startup.promise.then(() => document.fonts.ready).then(() => 0)"
        )

        def printed() -> PdfReader:
            data = tab.pdf(
                prefer_css_page_size=True,
                print_background=True,
                display_header_footer=True,
                header_template="<span></span>",
                footer_template=FOOTER,
            )
            return PdfReader(io.BytesIO(data))

        # The contents can give page numbers only once there are pages, so they are
        # printed again, and laid under the links of the first printing.
        whole = printed()
        numbers, book = page_numbers(whole), PdfWriter()
        book.append(whole)
        tab.evaluate(NUMBERED_CONTENTS_ALONE, numbers)
        for leaf, numbered in zip(book.pages, printed().pages, strict=False):
            leaf.replace_contents(None)
            leaf.merge_page(numbered)
    finally:
        tab.close()
        joined.unlink()

    def bookmark(title: str, place: str, parent: IndirectObject | None) -> IndirectObject:
        return book.add_outline_item(
            title=title, page_number=numbers[place], parent=parent, is_open=parent is None
        )

    for caption, part in parts.items():
        parent = bookmark(caption, anchor(part[0]), None) if caption else None
        for page in part:
            chapter = bookmark(titles[page], anchor(page), parent)
            for section in articles[page].select("section:has(> h2)"):
                heading = section.select("h2")[0].text
                bookmark(heading, str(section["id"]), chapter)
    book.add_metadata({"/Title": "Honest Scores"})
    book.page_mode = "/UseOutlines"
    book.write(destination)


def page_numbers(book: PdfReader) -> dict[str, int]:
    """The page, counted from 0, of each place that something links to."""
    return {
        name.removeprefix("/"): book.get_destination_page_number(place) or 0
        for name, place in book.named_destinations.items()
    }


def main() -> None:
    program = chromium()
    if program is None:
        sys.exit("The PDF needs Chrome or Chromium (on Debian: apt install chromium).")
    result = build(ROOT, ROOT)
    if result.returncode:
        sys.exit(result.stdout)
    print("Printing. This takes a minute or two.", flush=True)
    destination = ROOT / "_build" / "honest-scores.pdf"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        print_book(browser, ROOT / "_build" / "html", contents(ROOT), destination)
    print(f"The PDF is at {destination.as_uri()}")


if __name__ == "__main__":
    main()
