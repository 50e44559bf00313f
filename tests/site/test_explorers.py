"""Move every slider on the built site, and work out afresh what it should show.

The rows come from running a chapter's opening cells. The arithmetic is this file's own.
"""

import json
import re
from functools import cache
from unittest.mock import patch

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.optimize import minimize_scalar
from scipy.stats import binom, binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from helpers import COLORS, Plot, explore
from tests.site.visiting import PHONE, visit, watched_tab
from tests.suite import of_chapter
from tools.notebooks import CHAPTERS, ROOT, code_cells, read

MINUS = "\N{MINUS SIGN}"
# A minus is a true minus, and comes before the currency.
MISPLACED_SIGN = re.compile(rf"₹[-{MINUS}]|-₹|^-")
# The numbers, and the points of each plot's paths in the units of its own tick labels.
READ = """(root) => {
  const all = (selector, within = root) => [...within.querySelectorAll(selector)];
  const number = (tick) => Number(tick.textContent.replaceAll(",", "").replace("−", "-"));
  const ends = (ticks) => [number(ticks[0]), number(ticks.at(-1))];
  const path = (element) => element.getAttribute("d");
  return {
    labels: all("label b").map((b) => b.textContent),
    spoken: all("input").map((slider) => slider.getAttribute("aria-valuetext")),
    figures: all("[role=status] :is(tr + tr td, b)").map((cell) => cell.textContent),
    plots: all("svg[role=img]").map((plot) => ({
      x: ends(all("text.hs-x", plot)),
      y: ends(all("text:not(.hs-x)", plot)),
      marks: all("[stroke-linecap]:not([stroke='#fff'])", plot).map(path),
      lines: all("[stroke-width]:not([stroke-linecap])", plot).map(path),
    })),
  };
}"""
# What READ finds at every combination of stops.
TOUR = """(root) => {
  const tour = ([slider, ...rest]) =>
    Array.from({ length: Number(slider.max) + 1 }, (_, stop) => {
      slider.value = stop;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      return rest.length ? tour(rest) : (READ)(root);
    }).flat();
  return tour([...root.querySelectorAll("input")]);
}""".replace("READ", READ)
# The background, the text and each stroke, as red, green and blue.
INKS = """(root) => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  const { backgroundColor, color } = getComputedStyle(root);
  const strokes = [...root.querySelectorAll("path")].map((path) => {
    const { stroke, color } = getComputedStyle(path);
    return stroke === "currentcolor" ? color : stroke;
  });
  return [backgroundColor, color, ...strokes].map((ink) => {
    canvas.fillStyle = ink;
    canvas.fillRect(0, 0, 1, 1);
    return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  });
}"""


@cache
def variables(chapter, until):
    """Run a chapter as far as the cell that holds `until`."""
    names = {}
    # On a desktop, showing a figure would open a window and wait.
    with mpl.rc_context(), patch.object(plt, "show", lambda: plt.close("all")):
        for cell in code_cells(read(ROOT / "chapters" / f"{chapter}.ipynb")):
            exec(cell.source, names)
            if until in cell.source:
                return names


def month():
    rows = variables("08_ranking", "month = simulate_month()")["month"]
    return rows["fraud"].to_numpy(), rows["A"].to_numpy()


@cache
def churn_case():
    names = variables("15_churn_case", "def pipeline")
    model = names["pipeline"](LogisticRegression()).fit(names["X_train"], names["y_train"])
    return names["y_test"].to_numpy(), model.predict_proba(names["X_test"])[:, 1]


# Each of these gives the figures in the order shown, and each plot's points.


def tree_depth(depth, n):
    names = variables("01_scores", "X_new, y_new = ")
    X, y, n = names["X_new"], names["y_new"], int(n)
    tree = DecisionTreeClassifier(max_depth=int(depth), random_state=0).fit(X[:n], y[:n])
    scores = [tree.score(X[:n], y[:n]), tree.score(X[6400:], y[6400:])]
    return scores, [None, [(depth, score) for score in scores]]


def hidden_lead(n, lead):
    counts = variables("02_splits", "tester, duels")["duels"][n, lead]
    leads = counts @ [100, -100, 0] / n
    # The simulation itself is held to the formulas for its mean and its variance.
    error = np.sqrt((1000 - lead**2) / n)
    assert (counts.sum(axis=1) == n).all() and abs(leads.mean() - lead) < 0.04 * error
    assert leads.std() == pytest.approx(error, rel=0.03)
    dots = sorted(enumerate(leads[:50].clip(-15, 20), start=1), key=lambda dot: dot[1] <= 0)
    return [np.sum(leads <= 0), leads.std()], [dots]


def folds(k):
    names = variables("03_cross_validation", "logistic = ")
    X, y = names["X_train"], names["y_train"]
    cv = StratifiedKFold(int(k), shuffle=True, random_state=42)
    is_right = cross_val_predict(names["logistic"], X, y, cv=cv) == y
    dots, start = [], 0
    for _, held in cv.split(X, y):
        dots.append((start + len(held) / 2, is_right[held].mean()))
        start += len(held)
    scores = np.array(dots)[:, 1]
    return [len(y) / k, scores.mean(), scores.std()], [dots]


def bad_day(miss, days):
    errors = np.array([miss] + [2] * (int(days) - 1))
    mae = metrics.mean_absolute_error(errors, 0 * errors)
    rmse = metrics.root_mean_squared_error(errors, 0 * errors)
    return [mae, rmse, miss**2 / (errors @ errors)], [[(miss, mae), (miss, rmse)]]


def same_accuracy(missed):
    names = variables("07_classification_metrics", "y_pred = model.fit")
    y = names["y_test"].to_numpy()
    wasted = np.sum(names["y_pred"] != y) - int(missed)
    wrong = [*np.flatnonzero(y)[: int(missed)], *np.flatnonzero(1 - y)[:wasted]]
    said = y ^ np.isin(np.arange(len(y)), wrong)
    scorers = [metrics.accuracy_score, metrics.precision_score, metrics.recall_score]
    scores = [scorer(y, said) for scorer in scorers]
    counts = metrics.confusion_matrix(y, said).ravel()
    return [*counts, *scores], [[(missed, score) for score in scores]]


def confident_miss(p):
    y = np.repeat([1, 0], 50)
    ours, rival = np.where(y, 0.9, 0.1), np.where(y, 0.85, 0.15)
    ours[0] = p
    scorers = [metrics.brier_score_loss, metrics.log_loss]
    scores = [scorer(y, forecast) for scorer in scorers for forecast in (ours, rival)]
    along_log_axis = np.interp(np.log(p), np.log([0.0001, 1]), [0.0001, 1])
    return scores, [[(along_log_axis, score)] for score in scores[::2]]


def prices(at, worth):
    names = variables("11_thresholds", "y_oof = ")
    y, p = names["y_train"].to_numpy(), names["y_oof"]
    _, fp, fn, _ = np.bincount(2 * y + (p >= at), minlength=4)
    profit = np.mean((p >= at) * (worth * y - 100))
    return [fp, fn, profit], [[(at, profit)]]


def threshold(at):
    y, score = month()
    tn, fp, fn, tp = np.bincount(2 * y + (score >= at), minlength=4)
    recall, fpr, precision = tp / (tp + fn), fp / (fp + tn), tp / (tp + fp)
    points = [[(fpr, recall)], [(recall, precision)]]
    return [tn, fp, fn, tp, recall, fpr, precision], points


def base_rate(rate):
    y, score = month()
    weight = np.where(y, rate / y.sum(), (1 - rate) / (1 - y).sum())
    auc = metrics.roc_auc_score(y, score)  # unweighted: the base rate must not matter
    recall = metrics.recall_score(y, score >= 0.01)
    precision = metrics.precision_score(y, score >= 0.01, sample_weight=weight)
    along_log_axis = np.interp(np.log(rate), np.log([0.001, 0.5]), [0.001, 0.5])
    points = [[(along_log_axis, auc), (along_log_axis, precision)], [(recall, precision)]]
    return [auc, recall, precision], points


def distortion(stretch, factor):
    rows = variables("12_calibration", "validation = ")["validation"]
    y, truth = rows["churned"], rows["true_probability"]
    odds = factor * (truth / (1 - truth)) ** stretch
    p = odds / (1 + odds)
    observed, predicted = calibration_curve(y, p, n_bins=10, strategy="quantile")
    scores = [metrics.roc_auc_score(y, truth), metrics.brier_score_loss(y, p)]
    return [*scores, p.mean(), y.mean()], [np.column_stack([predicted, observed])]


def size(n):
    hits = binom.ppf(np.linspace(1 / 80, 79 / 80, 40), n, 0.9)
    ends = [binomtest(int(k), int(n)).proportion_ci(method="wilson") for k in hits]
    low, high = np.transpose(ends)
    misses = (low > 0.9) | (high < 0.9)
    bars = [(i + 1, end) for i in np.argsort(misses, kind="stable") for end in ends[i]]
    references = [(0, 0.9), (40, 0.9), (0, 0.75), (40, 0.75)]
    return [np.mean(high - low), misses.sum(), np.sum(low > 0.75)], [bars + references]


def campaign(cost, worth, rate):
    y, p = churn_case()
    lists = [p * rate * worth >= cost, p * 0.3 * 4000 >= 500]
    profits = [
        (y[sent].sum() * rate * worth - sent.sum() * cost) / len(y) for sent in lists
    ]
    figures = [cost / (rate * worth), 1000 * lists[0].mean(), *np.multiply(1000, profits)]
    return figures, [[(x, profit) for profit in profits] for x in (cost, worth, rate)]


def thinning(negatives, positives):
    y, flagged = np.repeat([[1, 1, 0], [1, 0, 1]], [600, 400, 2400], axis=1)
    kept = np.where(y, positives, negatives)
    apparent = metrics.precision_score(y, flagged, sample_weight=kept)
    recall = metrics.recall_score(y, flagged, sample_weight=kept)
    true = metrics.precision_score(y, flagged)
    along_log_axis = np.interp(np.log(negatives), np.log([0.01, 1]), [1, 100])
    points = [[(along_log_axis, apparent), (along_log_axis, true)]]
    return [apparent, true, true, recall], points


def labels_bought(n, right):
    people, judge = [1, 1, 0, 0], [1, 0, 1, 0]
    chances = [0.7 * right, 0.7 * (1 - right), 0.3 * (1 - right), 0.3 * right]
    spread = np.cov(people, judge, aweights=chances, ddof=0)

    def variance(weight):
        mix = np.array([1, -weight])
        return mix @ spread @ mix / n + weight**2 * spread[1, 1] / (2000 - n)

    least = minimize_scalar(variance).fun
    margins = 1.96 * np.sqrt([variance(0), least])
    return [*margins, spread[0, 0] / least], [[(n, margins[1])]]


HOMES = {
    tree_depth: ("01_scores", 0),
    hidden_lead: ("02_splits", 0),
    folds: ("03_cross_validation", 0),
    bad_day: ("06_regression_metrics", 0),
    same_accuracy: ("07_classification_metrics", 0),
    threshold: ("08_ranking", 0),
    base_rate: ("08_ranking", 1),
    confident_miss: ("09_probability_scores", 0),
    prices: ("11_thresholds", 0),
    distortion: ("12_calibration", 0),
    size: ("13_error_bars", 0),
    campaign: ("15_churn_case", 0),
    thinning: ("20_imbalance", 0),
    labels_bought: ("23_judges_and_labels", 0),
}
each_explorer = pytest.mark.parametrize(
    "truth", [of_chapter(truth, name, truth.__name__) for truth, (name, _) in HOMES.items()]
)


def find(page, truth):
    chapter, position = HOMES[truth]
    visit(page, f"chapters/{chapter}.html")
    return page.locator(".hs-explorer").nth(position)


def parse(text):
    """A number as shown, and half of its last place."""
    digits = re.search(r"-?[\d.]+", re.sub("[,₹]", "", text).replace(MINUS, "-"))[0]
    unit = 0.01 if "%" in text else 1
    return float(digits) * unit, 0.5001 * unit / 10 ** len(digits.partition(".")[2])


def faults(shown, truth):
    assert shown["labels"] == shown["spoken"]
    figures, points = truth(*(parse(label)[0] for label in shown["labels"]))
    for text, wanted in zip(shown["figures"], figures, strict=True):
        value, slack = parse(text)
        is_extreme = value == 0 or re.fullmatch(r"100(\.0+)?%|1\.00+", text)
        if abs(value - wanted) > slack:
            yield f"{shown['labels']} shows {text} for {wanted}"
        elif is_extreme and abs(value - wanted) > 1e-9:
            yield f"{shown['labels']} rounds {wanted} to all or nothing"
        if MISPLACED_SIGN.search(text):
            yield f"{shown['labels']} has the wrong minus in {text}"
    for plot, wanted in zip(shown["plots"], points, strict=True):
        if wanted is None:  # a picture with no point to read off
            continue
        drawn = re.findall(r"(\d+),(\d+)", "".join(plot["marks"] or plot["lines"]))
        (left, right), (bottom, top) = plot["x"], plot["y"]
        places = (np.array(wanted) - [left, top]) / [right - left, bottom - top]
        places = 1000 * places[places[:, 1] < 1.0005]  # a heavy loss falls off its chart
        drawn = np.array(drawn, dtype=float).reshape(places.shape)
        if (np.abs(drawn - places) > 0.501).any():
            yield f"{shown['labels']} draws a point in the wrong place"


@pytest.fixture(scope="module")
def phone(browser, address):
    return watched_tab(browser, address, viewport=PHONE, has_touch=True)


@each_explorer
def test_every_state_shows_what_python_computes_and_it_works_on_a_phone(phone, truth):
    phone.trouble.clear()
    explorer = find(phone, truth)
    expect(explorer.get_by_text("This is a still")).to_be_hidden()
    states = explorer.evaluate(TOUR)
    for slider in explorer.get_by_role("slider").all():
        for key, stop in [("Home", "0"), ("ArrowRight", "1")]:
            slider.press(key)
            expect(slider).to_have_value(stop)
            assert explorer.evaluate(READ) in states
        slider.tap(position={"x": 3, "y": 16})
        expect(slider).to_have_value("0")
        assert explorer.evaluate(READ) in states
    assert explorer.evaluate("(root) => root.scrollWidth <= root.clientWidth")
    heights = explorer.locator("text").evaluate_all(
        "(ticks) => ticks.map((tick) => tick.getBoundingClientRect().height)"
    )
    assert min(heights) >= 12
    assert [
        fault for shown in states for fault in faults(shown, truth)
    ] + phone.trouble == []
    assert len({tuple(shown["labels"]) for shown in states}) == len(states)
    assert len(states) == 6 if truth is folds else len(states) > 10


@pytest.mark.parametrize(
    ("text", "wanted", "message"),
    [
        ("₹-3,600", -3600, "wrong minus"),
        ("-₹3,600", -3600, "wrong minus"),
        ("0.0%", 24 / 49_500, "all or nothing"),
        ("₹0", 0.4, "all or nothing"),
        ("100%", 0.9996, "all or nothing"),
        ("1.000", 0.9996, "all or nothing"),
    ],
)
@pytest.mark.slow
def test_a_number_that_would_mislead_is_caught(text, wanted, message):
    shown = {"labels": [], "spoken": [], "figures": [text], "plots": []}
    (fault,) = faults(shown, lambda: ([wanted], []))
    assert message in fault


@pytest.mark.cross_reference
@pytest.mark.slow
def test_every_explorer_is_checked_here_and_no_output_misplaces_a_minus():
    found = []
    for path in CHAPTERS:
        outputs = [cell.outputs for cell in code_cells(read(path))]
        stored = json.dumps(outputs, ensure_ascii=False)
        assert not MISPLACED_SIGN.search(stored), path.name
        found += [(path.stem, n) for n in range(stored.count('class=\\"hs-explorer'))]
    assert found == list(HOMES.values())


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("piece[1][state]", "piece[1][Math.max(state - 1, 0)]", "shows"),
        ('.join("")', '.join("").replace(/,\\d+h/g, ",0h")', "wrong place"),
    ],
)
def test_a_fault_planted_in_the_script_is_caught(page, site, right, wrong, message):
    html = (site / "chapters" / "08_ranking.html").read_text(encoding="utf-8")
    broken = {"body": html.replace(right, wrong), "content_type": "text/html"}
    page.route("**/08_ranking.html", lambda route: route.fulfill(**broken))
    explorer = find(page, threshold)
    explorer.get_by_role("slider").press("ArrowLeft")
    assert any(message in fault for fault in faults(explorer.evaluate(READ), threshold))


def test_two_on_a_page_keep_to_themselves(page):
    first, second = find(page, threshold), page.locator(".hs-explorer").nth(1)
    before = first.inner_html(), second.inner_html()
    page.get_by_role("slider", name="base rate", exact=True).press("End")
    assert first.inner_html() == before[0] and second.inner_html() != before[1]


def test_one_that_jupyter_has_stripped_does_not_stop_the_next(page, site):
    html = (site / "chapters" / "08_ranking.html").read_text(encoding="utf-8")
    start = '<div class="hs-explorer'
    body = html.replace(start, f'{start}"></div>{start}', 1)
    page.route("**/08_*.html", lambda to: to.fulfill(body=body, content_type="text/html"))
    visit(page, "chapters/08_ranking.html")
    expect(page.get_by_role("slider", name="threshold")).to_be_enabled()
    assert page.trouble == []


def contrast(*colours):
    shares = np.array(colours) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    darker, lighter = np.sort(linear @ [0.2126, 0.7152, 0.0722]) + 0.05
    return lighter / darker


@pytest.mark.parametrize(
    "darken",
    [
        "document.documentElement.dataset.theme = 'dark'",
        "document.body.dataset.jpThemeLight = 'false'",
    ],
)
def test_any_colour_stands_out_in_the_dark_and_paper_stays_light(browser, darken):
    plot = Plot(("x", [0, 1]), ("y", [0, 1]))
    for color in [*COLORS[:4], *COLORS.others, "black", "navy", "yellow"]:
        plot.line(color, [0, 1], [0, 1], color)
    page = browser.new_page()
    page.set_content(explore("", lambda _: [plot], {"": ([0], 0, "{}")})._repr_html_())
    explorer = page.locator(".hs-explorer")
    light = explorer.evaluate(INKS)
    page.evaluate(darken)
    paper, text, axes, *strokes = explorer.evaluate(INKS)
    assert contrast(paper, light[0]) > 15
    assert min(contrast(paper, ink) for ink in [text, axes, *strokes]) > 4.5
    assert len(set(map(tuple, strokes))) == len(set(map(tuple, light[3:])))
    page.emulate_media(media="print")
    assert explorer.evaluate(INKS) == light


@pytest.fixture(scope="module")
def without_javascript(browser, address):
    return browser.new_page(java_script_enabled=False, base_url=address)


@each_explorer
def test_the_first_state_is_whole_without_javascript(without_javascript, truth):
    chapter, position = HOMES[truth]
    without_javascript.goto(f"chapters/{chapter}.html")
    explorer = without_javascript.locator(".hs-explorer").nth(position)
    expect(explorer.get_by_text("This is a still")).to_be_visible()
    plots = explorer.locator(".hs-plot").count()
    expect(explorer.locator("svg[role=img]:visible")).to_have_count(plots)
    expect(explorer.locator("img")).to_have_count(plots)
    expect(explorer.locator("img:visible")).to_have_count(0)  # the stills are for Jupyter
    expect(explorer.get_by_role("slider").first).to_be_disabled()
    assert list(faults(explorer.evaluate(READ), truth)) == []
