"""How well the site's search, Sphinx's and Pagefind answer the "How do I...?" questions.

python -m benchmarks.search, after `python tasks.py site`. Pagefind is tried if it is
installed (pip install "pagefind[bin]").

Each question is a query, and a hit is a page or section that its answer links to. The
questions' own page is left out of every index.
"""

import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urldefrag, urljoin

import pandas as pd
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

from _ext.search_index import GATHERED, read_article
from tools.build.browser import chromium
from tools.notebooks import ROOT

SITE = ROOT / "_build" / "html"
QUESTIONS = "chapters/reference/how_do_i.html"

# Each takes the queries, and gives the addresses of each one's results, best first.
SHIPPED = """([queries, leftOut]) => {
  const pages = BOOK_INDEX.pages.filter(([opening]) => opening.address !== leftOut);
  const search = bookSearch({...BOOK_INDEX, pages});
  return queries.map((query) => search(query).results.map((r) => r.section.address));
}"""
STOCK = """([queries, leftOut]) => {
  const index = Search._index, page = index.docnames.indexOf(leftOut.slice(0, -5));
  for (const terms of [index.terms, index.titleterms])
    for (const term of Object.keys(terms)) {
      terms[term] = [terms[term]].flat().filter((other) => other !== page);
      if (!terms[term].length) delete terms[term];
    }
  return queries.map((query) =>
    Search._performSearch(...Search._parseQuery(query)).reverse()
      .map(([name, , anchor]) => `${name}.html${anchor}`)
      .filter((address) => !address.startsWith(leftOut)));
}"""
# Pagefind wants every word. With `anyWord`, each is sought alone and the scores are added.
# The section is the one with the most weight of matches, as in Pagefind's own results.
PAGEFIND = """async ([queries], anyWord) => {
  const pagefind = await import("/pagefind/pagefind.js");
  const fillers = new Set([...stopwords, ...SEARCH_FILLERS]);
  const keywords = (query) =>
    query.toLowerCase().match(/[\\p{L}\\p{N}_]+/gu).filter((word) => !fillers.has(word));
  const add = (sums, key, amount) => sums.set(key, (sums.get(key) ?? 0) + amount);
  const best = (sums) => [...sums.keys()].sort((a, b) => sums.get(b) - sums.get(a));
  const found = [];
  for (const query of queries) {
    const hits = [], pages = new Map(), addresses = [];
    for (const part of anyWord ? keywords(query) : [query])
      hits.push(...(await pagefind.search(part)).results);
    for (const hit of hits) add(pages, hit.id, hit.score);
    for (const id of best(pages).slice(0, 3)) {
      const sections = new Map();
      for (const hit of hits.filter((hit) => hit.id === id))
        for (const section of (await hit.data()).sub_results)
          for (const word of section.weighted_locations)
            add(sections, section.url.slice(1), word.balanced_score);
      addresses.push(best(sections)[0] ?? "");
    }
    found.push(addresses);
  }
  return found;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def questions(site):
    """Each question, with the addresses that its answer links to."""
    page = BeautifulSoup((site / QUESTIONS).read_bytes(), "html.parser")
    return {
        answer.h3.text.removesuffix("#"): {
            urljoin(QUESTIONS, link["href"]) for link in answer.select("p a.internal")
        }
        for answer in page.select("article section:has(> h3)")
    }


def marks(found, right):
    right_pages = {urldefrag(address).url for address in right}
    pages = [urldefrag(address).url for address in found[:3]]
    return {
        "page first": bool(right_pages & {*pages[:1]}),
        "page in top 3": bool(right_pages & {*pages}),
        "section first": bool(right & {*found[:1]}),
        "no result": not found,
    }


def index_with_pagefind(site):
    """With the same noise and the same copies left out as in the site's own index."""
    for path in site.glob("chapters/**/*.html"):
        if path.stem in GATHERED or path == site / QUESTIONS:
            path.unlink()
            continue
        page = read_article(path.read_text(encoding="utf-8"))
        # Pagefind looks for a section's anchor on its heading.
        for heading in page.select("article section > :is(h2, h3, h4)"):
            heading["id"] = heading.parent.attrs.pop("id")
        path.write_text(f'<html lang="en"><body>{page}</body></html>', encoding="utf-8")
    options = ["--site", site, "--glob", "chapters/**/*.html", "--root-selector", "article"]
    subprocess.run([sys.executable, "-m", "pagefind", "--silent", *options], check=True)


def run(site):
    asked = questions(site)
    engines = {"shipped": SHIPPED, "stock": STOCK}
    if find_spec("pagefind"):
        index_with_pagefind(site)
        engines["pagefind"] = f"(given) => ({PAGEFIND})(given, false)"
        engines["pagefind, any word"] = f"(given) => ({PAGEFIND})(given, true)"
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    rows = []
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium()).new_page()
        tab.goto(f"http://127.0.0.1:{server.server_port}/search.html")
        for script in ("_static/searchtools.js", "searchindex.js"):
            tab.add_script_tag(url=script)
        for engine, script in engines.items():
            results = tab.evaluate(script, [[*asked], QUESTIONS])
            for pair in zip(results, asked.values(), strict=True):
                rows.append({"search": engine, "asked": 1, **marks(*pair)})
    server.shutdown()
    print(pd.DataFrame(rows).groupby("search").sum().to_string())


if __name__ == "__main__":
    if not (SITE / QUESTIONS).exists():
        sys.exit("There is no site to search. Build it with `python tasks.py site`.")
    with TemporaryDirectory() as folder:
        run(shutil.copytree(SITE, Path(folder, "site")))
