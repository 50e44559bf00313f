"""The speed of the statistics, as ratios within this run, and their peak memory."""

import time
import tracemalloc
from functools import partial

import numpy as np
from scipy.stats import bootstrap
from sklearn.metrics import average_precision_score, roc_auc_score

import helpers

SPEED_UPS = {1_000: 400, 10_000: 80, 100_000: 48}
WEIGHTS_LIMIT = 1.5
MEMORY_LIMIT = 50
DELONG_LIMIT = 0.6
GROWTH_LIMIT = 15
PAYOFF = helpers.Payoff(tp=700, fp=-500)


def seconds(call):
    start = time.process_time()
    call()
    return time.process_time() - start


def ratio(slow, fast, repeats=5):
    """Timed in turns, so that a busy spell on the machine hits both."""
    return np.median([seconds(slow) / seconds(fast) for _ in range(repeats)])


def peak_megabytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def sample(n_rows):
    y, proba = helpers.make_scores(n_rows, auc=0.8, prevalence=0.14)
    return y, proba, proba ** np.random.default_rng(0).uniform(0.5, 2, n_rows)


def scipy_bootstrap(y, proba, n_resamples):
    def both(y, proba):
        return roc_auc_score(y, proba), average_precision_score(y, proba)

    options = {"paired": True, "vectorized": False, "method": "percentile", "batch": 10}
    bootstrap((y, proba), both, n_resamples=n_resamples, rng=0, **options)


def calls(n_rows):
    y, a, b = sample(n_rows)
    return {
        "metric_intervals": partial(helpers.metric_intervals, y, a),
        "  with bootstrap": partial(helpers.metric_intervals, y, a, method="bootstrap"),
        "compare_predictions": partial(helpers.compare_predictions, y, a, b),
        "cv_interval": partial(helpers.cv_interval, a, n_train=4, n_test=1),
        "profit_curve": partial(helpers.profit_curve, y, a, payoff=PAYOFF),
        "choose_threshold": partial(helpers.choose_threshold, y, a, payoff=PAYOFF),
        "calibration_summary": partial(helpers.calibration_summary, y, a),
    }


def run():
    """Print each measurement, and yield each target that it misses."""
    print("Bootstrap of AUC and AP, 2,000 resamples, against SciPy with scikit-learn")
    for n_rows, target in SPEED_UPS.items():
        y, proba, _ = sample(n_rows)
        ours = partial(helpers.metric_intervals, y, proba, method="bootstrap")
        # SciPy's cost is the same for every resample, so it runs a tenth of them.
        speed_up = 10 * ratio(partial(scipy_bootstrap, y, proba, 200), ours, repeats=3)
        megabytes = peak_megabytes(ours)
        weight = np.random.default_rng(0).uniform(0.2, 5, n_rows)
        weighted = ratio(partial(ours, sample_weight=weight), ours, repeats=3)
        print(f"{n_rows:>9,} rows: {speed_up:.0f}x (target {target}x), {megabytes:.0f} MB")
        print(f"  with weights: {weighted:.2f} times as long (limit {WEIGHTS_LIMIT})")
        if weighted > WEIGHTS_LIMIT:
            yield f"weights cost too much at {n_rows:,} rows"
        if speed_up < target or megabytes >= MEMORY_LIMIT:
            yield f"the bootstrap misses its time or memory at {n_rows:,} rows"

    y, a, b = sample(1_000_000)
    print(
        f"\nPaired DeLong on a million rows, in roc_auc_score calls (limit {DELONG_LIMIT})"
    )
    for scores, pair in {"distinct": (a, b), "rounded": (a.round(3), b.round(3))}.items():
        delong = partial(helpers.compare_predictions, y, *pair, metrics="roc_auc")
        share = ratio(delong, partial(roc_auc_score, y, pair[0]), repeats=9)
        print(f"{scores + ' scores':22}{share:5.2f}")
        if share > DELONG_LIMIT:
            yield f"paired DeLong is too slow on {scores} scores"

    print(f"\nGrowth in time from 10,000 to 100,000 rows (limit {GROWTH_LIMIT}x)")
    small, large = calls(10_000), calls(100_000)
    for name in small:
        growth = ratio(large[name], small[name], repeats=3)
        print(f"{name:22}{growth:5.1f}x", flush=True)
        if growth > GROWTH_LIMIT:
            yield f"{name.strip()} grows too fast"
    print()
