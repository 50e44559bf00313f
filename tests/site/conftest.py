import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tests.site.visiting import watched_tab
from tools.build.browser import chromium
from tools.build.site import build
from tools.notebooks import ROOT

OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
NO_GPU = "--disable-gpu"  # where there is none, imitating one is the slower way to draw


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def end_headers(self):
        # Otherwise a browser asks again for each file of a site that was only just built.
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()


def find_browser():
    if path := chromium():
        return path
    reason = "The site's tests need Chromium on PATH (on Debian: apt install chromium)."
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    output = tmp_path_factory.mktemp("site")
    result = build(ROOT, output)
    assert result.returncode == 0, result.stdout
    return output / "_build" / "html"


@pytest.fixture(scope="session")
def address(site):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/"
    server.shutdown()
    server.server_close()


# Not for the whole session: Playwright holds an event loop, and so does nbclient.
@pytest.fixture(scope="module")
def browser():
    program = find_browser()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[OFFLINE, NO_GPU])


@pytest.fixture(scope="module")
def tab(browser, address):
    """One for a whole file, because a page loads twice as fast when the theme is cached."""
    return watched_tab(browser, address)


@pytest.fixture
def page(tab):
    """A laptop's window, with no trouble yet."""
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.trouble.clear()
    yield tab
    tab.unroute_all()
    tab.evaluate("try { localStorage.clear() } catch {}")  # a blank page has none
    tab.goto("about:blank")
