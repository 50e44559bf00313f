"""Open a page of the built site, and find what would trouble its reader."""

from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PAGE_FAULTS = Path(__file__).with_name("page_faults.js").read_text(encoding="utf-8")
PHONE_FAULTS = Path(__file__).with_name("phone_faults.js").read_text(encoding="utf-8")
LOOKS = Path(__file__).with_name("looks.js").read_text(encoding="utf-8")
THIN_CODE = Path(__file__).with_name("thin_code.js").read_text(encoding="utf-8")
COLOUR_RULES = {"runOnly": ["color-contrast", "link-in-text-block"]}
EVERY_RULE = {}
CONTRAST_OF_LOOKS = """axe.configure({
  rules: [{id: "color-contrast", selector: "[data-look]"}]})"""
PHONE = {"width": 375, "height": 700}
USUAL_PHONE = {"width": 390, "height": 700}
UNFOLD = """document.querySelectorAll(".bd-article details")
  .forEach((folded) => (folded.open = true))"""
# What axe finds serious or critical, with the first place for each.
RUN_AXE = """async (options) => {
  const mild = axe._audit.rules.filter((rule) => /minor|moderate/.test(rule.impact));
  const rules = Object.fromEntries(mild.map((rule) => [rule.id, {enabled: false}]));
  // With preload, axe itself asks for style sheets at the wrong address.
  const always = {resultTypes: ["violations"], preload: false, rules};
  const found = await axe.run({...always, ...options});
  return found.violations
    .map((fault) => `axe: ${fault.id} at ${fault.nodes[0].html.slice(0, 150)}`);
}"""

expect.set_options(timeout=30_000)


def watched_tab(browser, address, **device):
    """tab.trouble lists errors, and requests that left the site."""
    tab = browser.new_page(base_url=address, **device)
    tab.trouble = []

    def note(request):
        if not request.url.startswith(address):
            tab.trouble.append(f"asked for {request.url}")

    tab.on("request", note)
    tab.on("pageerror", lambda error: tab.trouble.append(f"threw {error}"))
    tab.on("console", lambda line: line.type == "error" and tab.trouble.append(line.text))
    return tab


def wait_for_theme(page, theme):
    # Not expect(), which describes the whole page each time that it looks too soon.
    page.wait_for_function(f"document.documentElement.dataset.theme === '{theme}'")


def visit(page, path):
    page.emulate_media(color_scheme="light", reduced_motion="reduce")
    page.goto(path)
    page.evaluate("window.MathJax?.startup?.promise")
    wait_for_theme(page, "light")


def faults_in_every_view(page, *, article=True):
    """On a laptop, dark and light, and then on two phones. The page is loaded once."""
    for script in (THIN_CODE, UNFOLD, Axe().axe_script, CONTRAST_OF_LOOKS):
        page.evaluate(script)
    faults = []
    for scheme, rules in [("dark", COLOUR_RULES), ("light", EVERY_RULE)]:
        page.emulate_media(color_scheme=scheme)
        wait_for_theme(page, scheme)
        # Unfolded code fades in, and so do new colours. Neither is judged half-way.
        page.evaluate("document.getAnimations().forEach((change) => change.cancel())")
        found = page.evaluate(PAGE_FAULTS) if article else []
        page.evaluate(LOOKS)
        faults += [f"{scheme}: {fault}" for fault in found + page.evaluate(RUN_AXE, rules)]
    page.set_viewport_size(USUAL_PHONE)
    faults += [f"phone: {fault}" for fault in page.evaluate(PHONE_FAULTS)]
    page.set_viewport_size(PHONE)
    page.evaluate(LOOKS)
    # The theme lets a keyboard into whatever scrolls, a moment after the window changes.
    page.wait_for_function(
        """[...document.querySelectorAll(
          "pre, .pst-scrollable-table-container, .output.text_html")]
        .every((box) => box.scrollWidth <= box.clientWidth || box.tabIndex === 0)"""
    )
    if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
        faults.append("phone: the page scrolls sideways")
    found = page.evaluate(RUN_AXE, EVERY_RULE)
    return faults + [f"phone: {fault}" for fault in found] + page.trouble
