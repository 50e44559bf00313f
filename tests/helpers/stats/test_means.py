"""One score for each item, against SciPy's tests and against the truth."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from helpers import compare_means, compare_predictions, mean_interval

pytestmark = pytest.mark.filterwarnings("error")

A, B = np.random.default_rng(0).normal(3, 1, (2, 200))


def answers(only_a, only_b, both=100, neither=50):
    counts = [only_a, only_b, both, neither]
    return np.repeat([1, 0, 1, 0], counts), np.repeat([0, 1, 1, 0], counts)


@given(st.integers(0, 30), st.integers(1, 30), st.sampled_from([0.8, 0.95]), st.booleans())
def test_right_or_wrong_gets_wilsons_interval(some, others, level, flip):
    right = np.repeat([flip, not flip], [some, others])
    found = mean_interval(right, confidence_level=level)
    expected = stats.binomtest(right.sum(), len(right)).proportion_ci(level, "wilson")
    assert found.index.tolist() == ["estimate", "low", "high", "std_error", "method"]
    assert found.tolist()[:3] == pytest.approx([right.mean(), *expected])
    assert found["method"] == "Wilson"


def test_other_numbers_get_scipys_t_interval_and_paired_test():
    found = mean_interval(A, confidence_level=0.9)
    ends = stats.ttest_1samp(A, 0).confidence_interval(0.9)
    assert found.tolist() == pytest.approx([A.mean(), *ends, stats.sem(A), "t"])
    test, found = stats.ttest_rel(A, B), compare_means(A, B)
    assert found.index.tolist() == [
        "a",
        "b",
        "difference",
        "low",
        "high",
        "p_value",
        "method",
    ]
    expected = [
        A.mean(),
        B.mean(),
        np.mean(A - B),
        *test.confidence_interval(),
        test.pvalue,
    ]
    assert found.tolist() == pytest.approx([*expected, "t"])


@given(st.integers(0, 40), st.integers(0, 40), st.sampled_from([0.8, 0.95, 0.99]))
def test_the_test_is_exact_and_its_interval_agrees(only_a, only_b, level):
    a, b = answers(only_a, only_b)
    found = compare_means(a, b, confidence_level=level)
    exact = stats.binomtest(only_a, only_a + only_b).pvalue if only_a + only_b else 1
    assert found["p_value"] == pytest.approx(exact) and found["method"] == "exact McNemar"
    assert found["low"] <= found["difference"] <= found["high"]
    assert (found["low"] <= 0 <= found["high"]) == (exact >= 1 - level)
    y = np.arange(len(a)) % 2
    guesses = (np.where(right, y, 1 - y) for right in (a, b))
    accuracy = compare_predictions(y, *guesses, metrics="accuracy", confidence_level=level)
    assert accuracy.iloc[0].tolist() == pytest.approx(found.tolist())


def test_the_interval_of_a_difference_covers_whatever_the_disagreements():
    wins, losses = np.meshgrid(np.arange(31), np.arange(16))
    found = [
        compare_means(*answers(w, v, 0, 100 - w - v))
        for w, v in zip(wins.flat, losses.flat, strict=True)
    ]
    low, high = pd.DataFrame(found)[["low", "high"]].to_numpy(float).T
    counts = np.column_stack([wins.flat, losses.flat, 100 - (wins + losses).ravel()])
    for win, loss in [(0.005, 0.001), (0.03, 0), (0.05, 0.05), (0.12, 0.02)]:
        chances = stats.multinomial.pmf(counts, 100, [win, loss, 1 - win - loss])
        assert chances @ ((low <= win - loss) & (win - loss <= high)) > 0.93


def test_equal_groups_give_the_t_interval_of_their_means():
    groups = np.arange(200) // 5
    a, b = (values.reshape(-1, 5).mean(axis=1) for values in (A, B))
    assert mean_interval(A, groups=groups).tolist() == pytest.approx(
        mean_interval(a).tolist()
    )
    found = compare_means(A, B, groups=groups)
    assert found.tolist() == pytest.approx(compare_means(a, b).tolist())


def test_asking_each_question_five_times_adds_no_certainty():
    right, groups = A > 2, np.arange(200).repeat(5)
    once, copied = mean_interval(right), mean_interval(right.repeat(5), groups=groups)
    assert copied.tolist()[:4] == pytest.approx(once.tolist()[:4], abs=0.002)
    assert mean_interval(right, groups=np.arange(200)).equals(once)
    perfect = mean_interval([1] * 1000, groups=groups)
    assert perfect["low"] == pytest.approx(mean_interval([1] * 200)["low"], abs=0.001)


def test_every_item_counts_equally_in_unequal_groups():
    groups = np.sqrt(np.arange(200) * 9).astype(int)
    assert mean_interval(A, groups=groups)["estimate"] == A.mean()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mean_interval([1.5, 2.5, 3.5]), "only 3 rows"),
        (lambda: mean_interval(A > 3, groups=np.arange(200) % 8), "only 8 groups"),
        (lambda: mean_interval([0.1] * 50), "no width"),
        (lambda: mean_interval([*A, 100]), "pull the mean far to one side"),
        (lambda: compare_means(A, A), "no width"),
        (
            lambda: compare_means(*answers(4, 0), groups=np.arange(154) % 77),
            "pull the difference",
        ),
    ],
)
def test_thin_evidence_warns(call, message):
    with pytest.warns(UserWarning, match=message):
        call()


@pytest.mark.parametrize(
    ("b", "message"),
    [
        (B[1:], "values_b has 199"),
        ([None, *B[1:]], "values_b is missing"),
        (["right"] * 200, "values_b must hold numbers"),
        (pd.Series(B)[::-1], "different indexes"),
    ],
)
def test_items_that_do_not_pair_are_refused(b, message):
    with pytest.raises(ValueError, match=message):
        compare_means(pd.Series(A), b)
