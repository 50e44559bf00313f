import json
import re

import pytest
from playwright.sync_api import expect

from _ext.search_index import MORE_NAMES
from tests.site.visiting import visit

FIRST_RESULTS = """(queries) => {
  const search = bookSearch(BOOK_INDEX);
  return queries.map((query) => search(query).results[0]?.section.address ?? "nothing");
}"""
# The end of the first result's address. One that stops at # may have any section.
FIRST = {
    "cross-validation": "03_cross_validation.html",
    "CV": "03_cross_validation.html",
    "data leakage": "05_leakage.html",
    "calibration": "12_calibration.html",
    "calibra": "12_calibration.html",
    "error bars": "13_error_bars.html",
    "smote": "20_imbalance.html#",
    "ROC vs PR": "08_ranking.html#",
    "GroupKFold": "04_groups_and_time.html#groupkfold-keeps-each-group-on-one-side",
    "roc_auc_score": "08_ranking.html#",
    "sensitivity": "07_classification_metrics.html#precision-recall-and-specificity",
    "type I error": "14_comparing_models.html#",
    "AUROC": "08_ranking.html#the-roc-curve-and-roc-auc",
    "AUPRC": "08_ranking.html#the-precision-recall-curve-and-average-precision",
    "walk-forward": "21_forecasts.html#a-backtest-rolls-the-origin-forward",
    "LLM as a judge": "23_judges_and_labels.html",
    "randomized control group": "16_holdouts.html#",
    "Should I remove duplicate rows?": "how_do_i.html#should-i-remove-duplicate-rows",
    "how to tell if one model is significantly better than another": "#is-one-model.+",
    "validation accuracy higher than training accuracy why": "#why-is-my-validation.+",
    "precison": "07_classification_metrics.html",
    "calibartion": "12_calibration.html",
    "callibration": "12_calibration.html",
    "data leekage": "05_leakage.html",
    "great test score but terrible in production": "#my-model-was-good-in-offline.+",
    "getting 100% accuracy, is something wrong": "#why-is-my-score-too-good.+",
    "ab test sample size calculation": "#how-do-i-size-and-analyse-an-a-b-test",
    "my auc is below 0.5": "#why-is-my-auc-below-one-half.+",
    "Target is multiclass but average='binary'. Please choose": "#target-is-multiclass.+",
    "hey, how do I draw a reliability diagram in zxqv?": "12_calibration.html#",
}


@pytest.fixture(scope="module")
def index(site):
    script = (site / "_static" / "search_index.js").read_text(encoding="utf-8")
    return json.loads(script[script.index("{") : -1])


@pytest.mark.cross_reference
def test_the_right_place_comes_first(page):
    page.goto("search.html")
    found = dict(zip(FIRST, page.evaluate(FIRST_RESULTS, [*FIRST]), strict=True))
    ends = {query: re.sub("#$", "#.+", end) + "$" for query, end in FIRST.items()}
    assert {
        query: at for query, at in found.items() if not re.search(ends[query], at)
    } == {}


@pytest.mark.cross_reference
def test_no_excerpt_can_hold_noise(index):
    prose = [text for page in index["pages"] for part in page for text in part["prose"]]
    # A sentence may mention "Show the code". The button itself is noise.
    noise = re.compile(r"^(Show|Hide) the code|\\[a-z(\[]|plt\.|import \w+ as|>>>|\{\"")
    assert len(prose) > 1000 and [*filter(noise.search, prose)] == []


@pytest.mark.cross_reference
def test_a_long_answer_is_quoted_from_its_start(page):
    page.goto("search.html?q=apply SMOTE before or after the split")
    answer = page.locator("#search-results > li", has_text="I oversampled, or used SMOTE")
    expect(answer.locator(".search-excerpt")).to_contain_text("Rows made from a validation")


@pytest.mark.cross_reference
def test_a_section_is_followed_by_the_answer_that_links_to_it_in_full(page):
    page.goto("search.html?q=MAPE when actual values are zero")
    first, second = page.locator("#search-results > li").all()[:2]
    expect(first.locator("h2")).to_have_text("MAPE gives the error as a fraction")
    expect(second.locator("h2")).to_contain_text("Why is my MAPE huge")
    expect(second.locator(".search-excerpt")).to_contain_text("so use RMSE. See MAPE.")
    expect(second.locator("li")).to_contain_text(["Which metric to use (chapter 6)"])


@pytest.mark.cross_reference
def test_a_short_answer_keeps_its_code(page):
    page.goto("search.html?q=multiple rows per patient how to split")
    code = page.locator(".search-excerpt").first.locator("code")
    expect(code).to_contain_text(["next(GroupKFold(5).split(X, y, groups))"])


@pytest.mark.cross_reference
def test_short_answers_leave_room_for_a_chapter(page):
    page.goto("search.html?q=how many folds should I use for cross validation")
    fourth = page.locator("#search-results h2 a").nth(3)
    expect(fourth).to_have_attribute("href", re.compile("03_cross_validation"))


@pytest.mark.cross_reference
def test_a_myth_is_found_and_never_quoted(page):
    page.goto("search.html?q=Boosted trees are always over-confident")
    found = page.locator("#search-results > li", has_text="Each kind of model has its")
    expect(found.first).to_be_visible()
    expect(page.locator(".search-excerpt", has_text="Myth.")).to_have_count(0)


def test_each_extra_name_belongs_to_a_term_of_the_glossary(index):
    assert MORE_NAMES.keys() - {term["names"][0] for term in index["terms"]} == set()


def test_search_finds_a_chapter(page):
    """By keyboard alone, and the index is not loaded until then. test_pages.py runs axe."""
    visit(page, "chapters/index.html")
    assert page.evaluate("typeof BOOK_INDEX") == "undefined"
    page.keyboard.press("ControlOrMeta+k")
    page.keyboard.type("stump\n")
    expect(page.locator("#search-results > li").first).to_contain_text("Overfitting and")
    page.keyboard.press("ControlOrMeta+k")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".bd-article h1")).to_contain_text("Overfitting and baselines")
    expect(page.locator(":target > :is(h2, h3)")).to_be_in_viewport()
    assert page.trouble == []


def test_the_box_is_in_reach_at_the_foot_of_a_page(page):
    visit(page, "chapters/reference/checklist.html")
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 500})
        page.evaluate(
            "scrollTo(0, 1e6); document.querySelector('.bd-sidebar').scrollTop = 1e6"
        )
        button = page.locator(".search-button__button:visible")
        expect(button).to_be_in_viewport(ratio=1)
        button.press("Enter")
        expect(page.locator("input[name=q]")).to_be_focused()
        page.keyboard.press("Escape")


def test_a_query_is_text_and_no_result_offers_other_ways_in(page):
    visit(page, "search.html?q=<zxqv>zxqv</zxqv>")
    status = page.locator("#search-status")
    expect(status).to_have_text("Nothing was found for “<zxqv>zxqv</zxqv>”.")
    for name in ("How do I", "glossary"):
        expect(page.locator("#search-help a", has_text=name)).to_be_in_viewport()


def test_search_works_from_disk_and_so_under_any_path(page, site):
    page.goto(f"{(site / 'search.html').as_uri()}?q=leak")
    page.locator("article input").fill("glossary")
    page.locator("#search-results h2 a", has_text="Glossary").click()
    expect(page).to_have_url((site / "chapters/reference/glossary.html").as_uri())
