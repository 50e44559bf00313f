"""The warm-ups on the built site, held against the quiz bank."""

import re
from html import unescape
from string import ascii_uppercase

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from tests.site.visiting import faults_in_every_view, visit
from tests.suite import of_chapter
from tools.build import pdf
from tools.build.quiz_bank import questions
from tools.notebooks import CHAPTERS, TWO_LAYERS

SAMPLE = CHAPTERS[2]  # which has formulas in its feedback
CHOOSE_EACH = """(warmUps) => warmUps.map((warmUp) => [
  warmUp.querySelector("p").innerText,
  ...[...warmUp.querySelectorAll("li")].flatMap((option) => {
    const [button, feedback] = option.children;
    const before = feedback.innerText;
    button.click();
    return [button.innerText, before, feedback.textContent];
  }),
])"""
# test_pages.py sees to the rest of the page, which would make these tests slow.
ONLY_THE_WARM_UPS = """() => {
  const warmUps = document.querySelectorAll(".warm-up");
  document.querySelector(".bd-article").replaceChildren(...warmUps);
  document.querySelectorAll("nav").forEach((links) => links.remove());
}"""


def warm_ups(path):
    return [question for question in questions(path) if question.warm_up]


def seen(text):
    """Without what typesetting changes: spaces, quotes and the brackets round a formula."""
    return re.sub(r"""\s|["'“”‘’$]|\\[()]""", "", text)


def meant(markdown):
    return seen(unescape(re.sub(r"<[^>]+>", "", MarkdownIt().renderInline(markdown))))


@pytest.fixture(scope="module")
def bare_tab(browser):
    tab = browser.new_page()
    yield tab
    tab.close()


@pytest.mark.parametrize("path", [of_chapter(path, path.stem) for path in TWO_LAYERS])
def test_every_option_is_marked_as_the_bank_says(bare_tab, site, path):
    # The built section and the page's own script. The theme would take a second a page.
    html = (site / "chapters" / f"{path.stem}.html").read_text(encoding="utf-8")
    assert "_static/warm_ups.js" in html and "_static/warm_ups.css" in html
    section = re.search(r'<section id="check-yourself">.*?</section>', html, re.DOTALL)[0]
    script = (site / "_static" / "warm_ups.js").read_text(encoding="utf-8")
    bare_tab.set_content(f"<script>{script}</script>{section}")
    found = bare_tab.locator(".warm-up").evaluate_all(CHOOSE_EACH)
    expected = []
    for number, question in enumerate(warm_ups(path), start=1):
        expected.append([f"{number}. {question.text}"])
        for letter, option in zip(ascii_uppercase, question.options, strict=False):
            verdict = "Right. {}" if option.right else "Wrong. {} Try again."
            expected[-1] += [
                f"{letter}. {option.text}",
                "",
                verdict.format(option.feedback),
            ]
    assert [list(map(seen, q)) for q in found] == [list(map(meant, q)) for q in expected]


def test_by_keyboard_from_a_file_on_a_phone(page, site):
    page.set_viewport_size({"width": 390, "height": 700})
    visit(page, (site / "chapters" / f"{SAMPLE.stem}.html").as_uri())
    page.evaluate(ONLY_THE_WARM_UPS)
    question = warm_ups(SAMPLE)[0]
    group = page.get_by_role("group", name=question.text)
    buttons, said = group.get_by_role("button"), group.get_by_role("status")
    assert [option.right for option in question.options] == [False, False, False, True]

    buttons.first.focus()
    for key in ("ArrowDown", "ArrowRight", "Tab", "Tab"):
        page.keyboard.press(key)
    assert said.all_inner_texts() == [""] * 4
    page.keyboard.press("Enter")
    expect(said.nth(2)).to_have_text(re.compile(r"^Wrong\..*Try again\.$", re.DOTALL))
    expect(said.nth(2)).to_be_in_viewport(ratio=0.9)
    expect(buttons.nth(2)).to_have_accessible_description(re.compile("^Wrong"))
    assert "right" not in group.inner_text().lower()

    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(said.last).to_contain_text("Right.")
    expect(said.last.locator("mjx-container")).to_be_visible()
    expect(group.get_by_text("Try again.")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_marked_questions_have_no_barriers(page):
    visit(page, f"chapters/{CHAPTERS[10].stem}.html")  # the longest code in an option
    page.evaluate(ONLY_THE_WARM_UPS)
    page.locator(".warm-up").evaluate_all(CHOOSE_EACH)
    expect(page.locator(".warm-up button code")).to_have_count(4)
    assert faults_in_every_view(page) == []


def test_without_the_script_it_is_a_list_and_a_folded_answer(site):
    name = f"chapters/{SAMPLE.stem}"
    question = warm_ups(SAMPLE)[0]
    for text in (pdf.read_page(site, name, "article"), pdf.article(site, name, [name])):
        plain = text.select_one(".warm-up")
        assert [item.text for item in plain.select("ul > li")] == [
            f"{letter}. {option.text}"
            for letter, option in zip("ABCD", question.options, strict=True)
        ]
        assert plain.select_one("details > p").text.startswith("D is right.")


@pytest.mark.cross_reference
def test_no_graded_question_reaches_the_site(site):
    def words(text):
        return " ".join(re.findall(r"[a-z]+", text.lower()))

    assert list(site.rglob("*.toml")) == []
    sources = (site / "_sources" / "chapters").glob("*.ipynb")
    published = words(" ".join(path.read_text(encoding="utf-8") for path in sources))
    for path in CHAPTERS:
        for question in questions(path):
            assert (words(question.text) in published) == question.warm_up, question.name
