"""The bootstrap, against the t interval where both apply, and against its own resamples."""

import numpy as np
import pytest
from scipy import stats

from helpers import Payoff, choose_threshold, compare_predictions, metric_intervals
from helpers.stats.formulas import percentile
from helpers.stats.resampling import Resampler
from helpers.stats.sampling import Sampling

pytestmark = pytest.mark.filterwarnings("ignore:There are only . groups")

PRECISE = {"metrics": "mae", "method": "bootstrap", "n_resamples": 40_000}


def bell(n, mean, std_error):
    """Values in the shape of a normal sample, with exactly this mean and error."""
    shape = stats.norm.ppf((np.arange(n) + 0.5) / n)
    return mean + std_error * shape / stats.sem(shape)


@pytest.mark.parametrize("level", [0.95, 0.8])
@pytest.mark.parametrize(("n_values", "copies"), [(200, 1), (8, 5)], ids=["rows", "groups"])
def test_the_bootstrap_of_a_mean_is_its_t_interval_and_test(n_values, copies, level):
    """With 8 groups, percentiles that were not widened would be a fifth too narrow."""
    leads = bell(n_values, mean=1.8, std_error=1)
    groups = np.arange(n_values).repeat(copies) if copies > 1 else None
    y, behind = np.zeros(n_values * copies), np.full(n_values * copies, 100)
    options = {"groups": groups, "confidence_level": level, **PRECISE}
    ahead = behind + leads.repeat(copies)
    expected = stats.ttest_1samp(leads, 0)
    low, high = expected.confidence_interval(level)

    alone = metric_intervals(y, ahead, **options).iloc[0]
    assert [alone["low"], alone["high"]] == pytest.approx([100 + low, 100 + high], abs=0.08)
    assert alone["method"] == ("group bootstrap" if copies > 1 else "bootstrap")
    for sign, models in [(1, (ahead, behind)), (-1, (behind, ahead))]:
        paired = compare_predictions(y, *models, **options).iloc[0]
        ends = sorted(sign * paired[["low", "high"]])
        assert ends == pytest.approx([low, high], abs=0.08)
        assert paired["p_value"] == pytest.approx(expected.pvalue, rel=0.1)


def at_90_percent(values, level, n_groups):
    return percentile(values, 0.9, n_groups)


def not_widened(values, level, n_groups):
    return percentile(values, level)._replace(method="group bootstrap")


def with_p_halved(values, level, n_groups):
    right = percentile(values, level, n_groups)
    return right._replace(p_value=right.p_value / 2)


@pytest.mark.parametrize("fault", [at_90_percent, not_widened, with_p_halved])
def test_a_fault_planted_in_the_bootstrap_is_caught(fault, monkeypatch):
    monkeypatch.setattr("helpers.stats.method.percentile", fault)
    with pytest.raises(AssertionError):
        test_the_bootstrap_of_a_mean_is_its_t_interval_and_test(8, 5, 0.95)


def test_with_groups_normal_resamples_give_exactly_the_t_interval():
    values = [1.0, 2.0, 4.0, 9.0]
    resampled = bell(200_000, mean=4, std_error=np.std(values) / 2 / np.sqrt(200_000))
    expected = stats.ttest_1samp(values, 0)
    found = percentile(resampled, 0.8, n_units=4)
    assert found[:2] == pytest.approx(expected.confidence_interval(0.8), abs=1e-3)
    assert found.p_value == pytest.approx(expected.pvalue, abs=1e-3)


def test_an_interval_is_the_middle_of_as_many_resamples_as_were_asked_for():
    seen = []

    def mean_guess(y, guess):
        seen.append(guess.mean())
        assert len(guess) == 700
        return seen[-1]

    y, guess = np.random.default_rng(0).normal(size=(2, 700))
    found = metric_intervals(y, guess, metrics=mean_guess, n_resamples=101).iloc[0]
    resampled = seen[-101:]  # the first calls are for the estimate, and to check it
    assert len(set(resampled) - set(seen[:-101])) == 101
    expected = [*np.percentile(resampled, [2.5, 97.5]), np.std(resampled, ddof=1)]
    assert found[["low", "high", "std_error"]].tolist() == pytest.approx(expected)


def test_a_p_value_is_no_smaller_than_its_resamples_can_show():
    y, errors = np.zeros(50), np.linspace(1, 2, 50)
    found = compare_predictions(y, errors, errors / 2, metrics="rmse", n_resamples=99)
    assert found["p_value"].item() == 2 / 100


@pytest.mark.parametrize(
    "groups", [None, np.array([0, 1, 1, 2, 2, 2])], ids=["rows", "groups"]
)
def test_every_row_is_drawn_once_on_average_and_a_group_stays_whole(groups):
    rows = np.arange(6.0)
    resampler = Resampler(Sampling(np.ones(6), groups), 20_000, 0, False)
    weights = resampler.run(lambda rows: np.asarray, [rows])
    assert weights.mean(axis=0) == pytest.approx(1, abs=0.03)
    if groups is None:
        assert (weights.sum(axis=1) == 6).all()
    else:
        assert (weights == weights[:, [0, 1, 1, 3, 3, 3]]).all()
        assert (weights[:, [0, 1, 3]].sum(axis=1) == 3).all()


@pytest.mark.parametrize(
    ("sizes", "groups_with_positives", "worth"),
    [
        ([5] * 40, None, 40),
        ([1, 1, 2, 4], None, 8**2 / 22),
        ([5] * 40, 6, 6),
        ([5] * 40, 37, 3),
        ([5] * 40, 1, 2),
    ],
)
def test_unequal_groups_or_a_class_in_a_few_count_as_fewer(
    sizes, groups_with_positives, worth
):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    positive = groups_with_positives and groups < groups_with_positives
    assert Sampling(np.ones(len(groups)), groups).worth(positive) == pytest.approx(worth)


def test_a_class_that_sits_in_a_few_groups_widens_the_interval_further():
    groups = np.arange(400) // 10
    proba = np.random.default_rng(0).random(400)
    y = (groups < 12).astype(int)
    # The squared error of each row is the same, but only one metric knows of classes.
    brier, mse = (
        metric_intervals(y, proba, metrics=name, groups=groups).iloc[0][["low", "high"]]
        for name in ("brier", "rmse")
    )
    assert 1.05 < np.ptp(brier) / np.ptp(mse**2) < 1.25


@pytest.mark.parametrize("level", [0.95, 0.5])
def test_a_thresholds_range_is_the_middle_of_the_resamples_choices(level):
    rng, offer = np.random.default_rng(0), Payoff(tp=1, fp=-1)
    score = np.linspace(0, 1, 400)
    y = rng.random(400) < score
    copies = rng.multinomial(400, np.full(400, 1 / 400), 4000)
    gains = (copies * np.where(y, 1, -1))[:, ::-1].cumsum(axis=1)
    choices = score[::-1][gains.argmax(axis=1)]
    found = choose_threshold(y, score, payoff=offer, confidence_level=level)
    tail = (1 - level) / 2
    for beyond, at_or_beyond in [
        (choices < found["low"], choices <= found["low"]),
        (choices > found["high"], choices >= found["high"]),
    ]:
        assert beyond.mean() < 1.3 * tail and at_or_beyond.mean() > tail / 1.3
