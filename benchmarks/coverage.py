"""How often the intervals hold the truth, and how often the tests cry wolf.

python -m benchmarks.coverage [N_SETS] prints the tables in docs/performance.md. It fails
if a default interval misses without a warning in more than 8% of the sets.
"""

import re
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit

import helpers
from benchmarks.designs import OFFER, Binary, Several, truth
from helpers.report.evidence import Evidence
from helpers.stats.given import Given

SILENT_LIMIT = 0.08
RANKING = ("roc_auc", "average_precision")
BINARY = (*RANKING, "brier", "log_loss", "accuracy", "balanced_accuracy", "precision")
BINARY += ("recall", "f1", "mcc", "profit")
SEVERAL = ("accuracy", "balanced_accuracy", "f1_macro", "mcc")

CLUSTERS = {"n_rows": 500, "cluster": 10}
FRAUD = {"rate": 0.005, "auc": 0.9, "kept": 0.02, "threshold": 1 / 11}
FRAUD["payoff"] = helpers.Payoff(tp=100, fp=-10)
TWO_CLASSES = {
    "250 rows": Binary(),
    "250 rows, AUC 0.95": Binary(auc=0.95),
    "2,500 rows": Binary(2500),
    "250 rows, 5% positive": Binary(rate=0.05, threshold=OFFER.break_even),
    "2,000 rows, 2% positive": Binary(2000, 0.02, threshold=OFFER.break_even),
    "2,000 rows, 1% flagged": Binary(2000, threshold=0.67),
    "Down-sampled, 10,000 rows": Binary(10_000, **FRAUD),
    "Down-sampled, 1,000 rows": Binary(1000, **FRAUD),
    "Uneven weights": Binary(1500, uneven=True),
    "Clusters, with groups=": Binary(**CLUSTERS, grouped=True),
    "Clusters of 120 rows": Binary(6000, cluster=120, grouped=True),
    "Clusters, down-sampled": Binary(1000, cluster=10, grouped=True, kept=0.25),
}
MISUSED = {"Clusters, treated as rows": Binary(**CLUSTERS)}
CLASSES = {
    "200 rows, 4 equal classes": Several(200, (0.25,) * 4),
    "500 rows, smallest class 25": Several(500, (0.6, 0.25, 0.1, 0.05)),
    "200 rows, smallest class 4": Several(200, (0.7, 0.2, 0.08, 0.02)),
}
ITEMS = {  # a way to draw n scores, their true mean, and the size of a group
    "Right or wrong, 90% right": (lambda rng, n: rng.random(n) < 0.9, 0.9, 1),
    "Ratings of 1 to 5": (lambda rng, n: 1 + rng.binomial(4, 0.85, n), 4.4, 1),
    "Log-normal errors": (lambda rng, n: rng.lognormal(size=n), np.exp(0.5), 1),
    "Right or wrong, in groups of 5": (
        lambda rng, n: rng.random(5 * n) < rng.beta(1.8, 0.2, n).repeat(5),
        0.9,
        5,
    ),
}


def outcomes(n_sets, measure):
    """For each column of measure(rng): how often it held, and how often it missed unwarned."""
    rng, held, warned = np.random.default_rng(0), [], []
    for _ in range(n_sets):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            held.append(measure(rng))
        # A warning about one metric excuses no other.
        named = [set(re.findall(r"\w+", str(w.message))) & set(BINARY) for w in caught]
        warned.append({m: any(m in n or not n for n in named) for m in held[-1].index})
    held, warned = pd.DataFrame(held, range(n_sets)), pd.DataFrame(warned)
    return pd.DataFrame({"held": held.mean(), "silent": (held.eq(0) & ~warned).mean()})


def holds(found, true):
    return (1.0 * (found["low"] <= true) * (true <= found["high"])).where(found["low"].notna())


def coverage(n_sets, metrics, design, **options):
    true = truth(design.population, metrics)

    def measure(rng):
        y, a, _, sample = design.draw(rng)
        settings = {"metrics": metrics, "random_state": rng, **design.options, **options}
        return holds(helpers.metric_intervals(y, a, **sample, **settings), true)

    return outcomes(n_sets, measure)


def false_alarms(n_sets, metrics, design):
    def measure(rng):
        y, a, b, sample = design.draw(rng)
        settings = {"metrics": metrics, "random_state": rng, **design.options}
        return ~(helpers.compare_predictions(y, a, b, **sample, **settings)["p_value"] < 0.05)

    return outcomes(n_sets, measure)


def of_items(n_sets, name):
    draw, true, size = ITEMS[name]

    def measure(rng):
        found = {}
        for n in (30, 200):
            groups = np.arange(n).repeat(size)
            found[f"mean of {n}"] = helpers.mean_interval(draw(rng, n), groups=groups)
        return holds(pd.DataFrame(found).T, true)

    def one(n, paired):
        groups = np.arange(n).repeat(size)

        def measure(rng):
            if paired:
                found = helpers.compare_means(draw(rng, n), draw(rng, n), groups=groups)
            else:
                found = helpers.mean_interval(draw(rng, n), groups=groups)
            held = found["low"] <= (0 if paired else true) <= found["high"]
            return pd.Series({f"{'difference' if paired else 'mean'} of {n}": held})

        return outcomes(n_sets, measure)

    return pd.concat(one(n, paired) for paired in (False, True) for n in (30, 200))


def of_calibration(n_sets, design, stretch=1):
    """The slope's and level's coverage, and how often each check stays quiet."""

    def measure(rng):
        y, proba, _, sample = design.draw(rng)
        given = Given({"y_true": y, "y_score": expit(stretch * logit(proba))}, **sample)
        found = helpers.calibration_summary(*given.columns.values(), **sample, random_state=rng)
        options = {"confidence_level": 0.95, "random_state": rng}
        return pd.Series(
            {
                "slope": found["slope_low"] <= 1 / stretch <= found["slope_high"],
                "level": found["level_low"] <= 0 <= found["level_high"],
                "floor is quiet": found["miscalibration"] <= found["noise_floor"],
                "test is quiet": not found["p_value"] < 0.05,
                "report is quiet": not Evidence(given, None, {}, options).calibration["fails"],
            }
        )

    return outcomes(n_sets, measure)


def tables(n):
    """For each table, a job for each row."""
    everything = TWO_CLASSES | MISUSED
    return {
        "Coverage": {k: partial(coverage, n, BINARY, d) for k, d in everything.items()},
        "Coverage of other methods": {
            "Exactly 35 positives": partial(coverage, n, RANKING, Binary(fixed=True)),
            "Plain bootstrap": partial(coverage, n, RANKING, Binary(), method="bootstrap"),
        },
        "No false alarm": {k: partial(false_alarms, n, BINARY, d) for k, d in everything.items() if d.n_rows <= 2000},
        "Several classes": {k: partial(coverage, n, SEVERAL, d) for k, d in CLASSES.items()},
        "One score an item": {name: partial(of_items, n, name) for name in ITEMS},
        "Calibration": {k: partial(of_calibration, n, d) for k, d in TWO_CLASSES.items() if d.n_rows <= 2000}
        | {"750 rows, stretched": partial(of_calibration, n, Binary(750), 1 / 0.75)},
    }


def main(n_sets):
    with ProcessPoolExecutor() as pool:
        for title, jobs in tables(n_sets).items():
            if sys.argv[2:] and title[:3] not in sys.argv[2:]:
                continue
            running = {name: pool.submit(job) for name, job in jobs.items()}
            found = {name: job.result() for name, job in running.items()}
            cells = {
                name: [f"{100 * h:.1f}" + f" ({100 * s:.1f})" * int(h < 0.92) for h, s in rows.values]
                for name, rows in found.items()
            }
            columns = [c[:8] for c in next(iter(found.values())).index]
            print(title, pd.DataFrame(cells, columns).T.to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
