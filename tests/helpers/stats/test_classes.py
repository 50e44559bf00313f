"""Labels of several classes, and hard labels whichever class is the positive one."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

import helpers
from benchmarks.designs import Several
from helpers import Payoff, compare_predictions, make_scores, metric_intervals

REFERENCE = {
    "accuracy": sk.accuracy_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "f1_macro": partial(sk.f1_score, average="macro"),
    "mcc": sk.matthews_corrcoef,
}
PETS = np.array(["cat", "dog", "fish"])
Y = PETS[np.arange(150) % 3]
A, B = (np.where(np.arange(150) % wrong, Y, np.roll(Y, 1)) for wrong in (7, 2))


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), max_size=20),
    st.sampled_from([np.array([*"abcde"]), np.arange(5) + 3, np.arange(5.0) - 1]),
    st.booleans(),
)
def test_every_estimate_is_scikit_learns(pairs, names, weighted):
    y, guess = names[np.array([(0, 0), (1, 2), *pairs]).T]
    weight = np.linspace(0.1, 2, len(y)) if weighted else None
    found = metric_intervals(
        y, guess, metrics=REFERENCE, sample_weight=weight, n_resamples=40
    )
    expected = {name: f(y, guess, sample_weight=weight) for name, f in REFERENCE.items()}
    assert found["estimate"].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("name", REFERENCE)
def test_the_bootstrap_is_that_of_scikit_learns_function(name):
    options = {"metrics": [name, REFERENCE[name]], "method": "bootstrap", "n_resamples": 30}
    found = compare_predictions(Y, A, B, **options).drop(columns="method")
    np.testing.assert_allclose(found.iloc[0], found.iloc[1])


def test_accuracy_keeps_its_formulas_and_the_baselines_count_the_classes():
    found = metric_intervals(pd.Categorical(Y), list(A), metrics=REFERENCE)
    assert found["baseline"].tolist() == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])
    expected = helpers.mean_interval(Y == A)
    assert found.loc["accuracy", expected.index].tolist() == expected.tolist()
    paired = compare_predictions(Y, A, B, metrics="accuracy").iloc[0]
    assert paired.tolist() == pytest.approx(helpers.compare_means(Y == A, Y == B).tolist())


@pytest.mark.filterwarnings("error")
def test_two_named_classes_need_no_positive_one():
    y, guess = (np.where(labels == "cat", "cat", "other") for labels in (Y, A))
    found = metric_intervals(y, guess, metrics=REFERENCE)
    assert found.equals(metric_intervals(y, guess, metrics=REFERENCE, pos_label="other"))


@pytest.mark.parametrize("metric", ["f1_macro", "balanced_accuracy", REFERENCE["f1_macro"]])
@pytest.mark.filterwarnings("error")
def test_a_small_class_is_named(metric):
    def with_fish(n):
        kept = (Y != "fish") | ((Y == "fish").cumsum() <= n)
        return metric_intervals(Y[kept], A[kept], metrics=metric, n_resamples=20)

    with pytest.warns(UserWarning, match="class fish has only 19 rows"):
        with_fish(19)
    with_fish(20)  # a warning here is an error


def test_predictions_that_are_not_the_labels_warn_or_are_refused():
    with pytest.warns(UserWarning, match="'Cat', which y_true lacks"):
        metric_intervals(Y, np.char.replace(A, "cat", "Cat"), metrics="accuracy")
    numbers = np.arange(150) % 3
    for y, guess in [(Y, numbers), (numbers, np.linspace(0, 1, 150))]:
        with pytest.raises(ValueError, match="spelled as in y_true"):
            metric_intervals(y, guess, metrics="accuracy")
    with pytest.raises(ValueError, match="pass predict's labels"):
        metric_intervals(Y, np.eye(3)[numbers], metrics="accuracy")
    with pytest.raises(ValueError, match="has 3 labels.*f1_macro"):
        metric_intervals(Y, A, metrics="f1")


@pytest.mark.filterwarnings("ignore:.*hard labels", "ignore:The threshold's interval")
@pytest.mark.parametrize(("hit", "other"), [(0, 1), (False, True), (1, 2), (-1, 1), (2, 1)])
def test_hard_labels_point_at_the_positive_class_whichever_it_is(hit, other):
    y, p = make_scores(400, auc=0.8, prevalence=0.4)
    spelled = [np.where(column, hit, other) for column in (y, p > 0.4)]
    plain, offer = (y, 1 * (p > 0.4)), Payoff(tp=7, fp=-5)
    middle = (hit + other) / 2
    names = ["roc_auc", "accuracy", "recall"] + ["brier"] * (middle == 0.5)
    found = metric_intervals(*spelled, metrics=names, threshold=middle, pos_label=hit)
    pd.testing.assert_frame_equal(
        found, metric_intervals(*plain, metrics=names, threshold=0.5)
    )
    curve = helpers.profit_curve(*spelled, payoff=offer, pos_label=hit)
    assert curve["profit"].equals(helpers.profit_curve(*plain, payoff=offer)["profit"])
    chosen = helpers.choose_threshold(*spelled, payoff=offer, pos_label=hit)["threshold"]
    assert chosen == curve["threshold"][1]
    if middle == 0.5:
        summary = helpers.calibration_summary(*spelled, pos_label=hit)
        assert summary.equals(helpers.calibration_summary(*plain))


@pytest.mark.parametrize(("kind", "threshold"), [(float, 0.5), (int, 0.5), (bool, None)])
def test_zeros_and_ones_that_may_be_flags_say_how_they_were_read(kind, threshold):
    y, options = np.arange(100) % 2, {"threshold": threshold, "pos_label": 0}
    with pytest.warns(UserWarning, match="read as hard labels.*pass y_true == pos_label"):
        found = metric_intervals(y, y.astype(kind), metrics="recall", **options)
    assert found["estimate"].item() == 1


def test_few_mistakes_or_disagreements_warn():
    nearly = np.where(np.arange(150) < 9, np.roll(Y, 1), Y)
    with pytest.warns(UserWarning, match="only 9 mistakes"):
        metric_intervals(Y, nearly, metrics="f1_macro")
    with pytest.warns(UserWarning, match="only 6 disagreements"):
        compare_predictions(Y == "cat", Y == "cat", nearly == "cat", metrics="f1")


@pytest.mark.filterwarnings("ignore:The class")
def test_with_many_classes_macro_f1s_interval_is_centred_on_it():
    y, guess, *_ = Several(3000, (0.01,) * 100).draw(np.random.default_rng(0))
    found = metric_intervals(y, guess, metrics="f1_macro", n_resamples=500).iloc[0]
    middle = (found["low"] + found["high"]) / 2
    assert abs(middle - found["estimate"]) < 0.2 * found["std_error"]
