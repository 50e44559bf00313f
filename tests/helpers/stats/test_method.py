"""Which interval each metric gets, and what a new metric needs in order to get one."""

import numpy as np
import pytest
from sklearn.metrics import jaccard_score

from benchmarks.coverage import coverage
from benchmarks.designs import Binary
from helpers import Payoff, compare_predictions, make_scores, metric_intervals
from helpers.stats import method, metrics, ranking, rows

pytestmark = pytest.mark.filterwarnings("error")

Y, A = make_scores(3000, auc=0.8, prevalence=0.4)
B = A ** np.random.default_rng(0).uniform(0.5, 2, 3000)
OPTIONS = {"threshold": 0.5, "payoff": Payoff(tp=7, fp=-5, fn=-1, tn=2), "n_resamples": 600}
SHARES = ["accuracy", "flag_rate", "recall", "specificity"]
OTHERS = ["balanced_accuracy", "f1", "f1_macro", "mcc", "rmse", "r2"]
METHODS = {  # for one model, and for the difference between two
    "roc_auc": ("logit DeLong", "paired DeLong"),
    "average_precision": ("logit", "bootstrap"),
    **dict.fromkeys(["brier", "log_loss", "profit", "mae"], ("t", "t")),
    **dict.fromkeys(SHARES, ("Wilson", "exact McNemar")),
    "precision": ("Wilson", "bootstrap"),
    **dict.fromkeys(OTHERS, ("bootstrap", "bootstrap")),
}


@pytest.mark.parametrize("level", [0.95, 0.7])
@pytest.mark.parametrize(
    ("function", "models"), [(metric_intervals, [A]), (compare_predictions, [A, B])]
)
def test_on_many_rows_every_formula_agrees_with_the_bootstrap(function, models, level):
    assert METHODS.keys() == metrics.NAMED.keys()
    by_formula, resampled = (
        function(Y, *models, metrics=METHODS, method=way, confidence_level=level, **OPTIONS)
        for way in ("auto", "bootstrap")
    )
    expected = [methods[len(models) - 1] for methods in METHODS.values()]
    assert by_formula["method"].tolist() == expected
    width = resampled["high"] - resampled["low"]
    for end in ("low", "high"):
        assert (abs(by_formula[end] - resampled[end]) < 0.1 * width).all()
    if len(models) == 1:
        np.testing.assert_allclose(
            by_formula["std_error"], resampled["std_error"], rtol=0.1
        )


def test_one_class_is_enough_to_add_a_metric(monkeypatch):
    monkeypatch.setitem(metrics.NAMED, "jaccard", None)  # so that it is removed afterwards

    class Jaccard(metrics.Metric, name="jaccard"):
        reads = rows.flags

        def compute(self, weights):
            y, flags = self.y, self.prediction
            return weights @ (y & flags) / (weights @ (y | flags))

    alone = metric_intervals(Y, A, metrics="jaccard", **OPTIONS).loc["jaccard"]
    assert alone["low"] < alone["estimate"] == jaccard_score(Y, A >= 0.5) < alone["high"]
    paired = compare_predictions(Y, A, 1 - A, metrics="jaccard", **OPTIONS)
    assert paired.loc["jaccard", "low"] > 0


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("models", [[A], [A, B]], ids=["one", "two"])
def test_resampling_the_groups_totals_agrees_with_resampling_their_rows(
    monkeypatch, models, weighted
):
    function = metric_intervals if len(models) == 1 else compare_predictions
    options = {
        "metrics": METHODS,
        "groups": np.argsort(np.arange(3000) / 300 + A + Y / 4).argsort() // 15,
        **OPTIONS,
    }
    options["sample_weight"] = np.where(Y, 1, 1 + 4 * B) if weighted else None
    by_rows = function(Y, *models, method="bootstrap", **options)
    monkeypatch.setattr(method, "MANY_ROWS", 0)
    monkeypatch.setattr(ranking.Ranking, "auc_and_ap", None)  # it would walk the rows
    by_totals = function(Y, *models, method="bootstrap", **options)
    width = by_rows["high"] - by_rows["low"]
    for end in ("low", "high"):
        assert (abs(by_totals[end] - by_rows[end]) < 0.1 * width).all()


@pytest.mark.parametrize(("n_rows", "rate"), [(2000, 0.02), (250, 0.05)])
def test_profit_with_few_flagged_rows_covers_the_truth(n_rows, rate):
    design = Binary(n_rows, rate, threshold=5 / 12)
    assert coverage(300, ("profit",), design, n_resamples=400)["held"].item() > 0.92


def test_with_no_flagged_row_profit_reaches_as_far_as_unseen_rows_could():
    options = {"metrics": "profit", "payoff": Payoff(tp=700), "n_resamples": 40_000}
    found = metric_intervals(Y, A, threshold=1, **options).iloc[0]
    # Jeffreys' upper limit for a count of 0 is 2.51.
    assert found["high"] == pytest.approx(2.51 * 700 / len(Y), rel=0.03)
    assert (found["low"], found["method"]) == (0, "smoothed bootstrap")
    for plain in ({"threshold": np.inf}, {"threshold": 1, "method": "bootstrap"}):
        with pytest.warns(UserWarning, match="no width"):
            assert metric_intervals(Y, A, **plain, **options)["high"].item() == 0


@pytest.mark.parametrize(("n_hits", "smoothed"), [(9, True), (10, False)])
def test_smoothing_stops_at_ten_rows_in_every_cell(n_hits, smoothed):
    flags = np.where(Y, Y.cumsum() <= n_hits, A > 0.5)
    found = metric_intervals(Y, flags, metrics="f1")["method"].item()
    assert found == "smoothed " * smoothed + "bootstrap"
