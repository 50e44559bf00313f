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
from benchmarks.designs import OFFER, Amounts, Binary, Several, truth
from helpers.report.evidence import Evidence
from helpers.stats.given import Given
from helpers.stats.metrics import NAMED

SILENT_LIMIT = 0.08
# These rows are meant to fail.
MISUSED, STRETCHED = "Clusters, treated as rows", "750 rows, log-odds divided by 0.75"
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
    "300 rows, AUC 0.995": Binary(300, auc=0.995),
    "1,000 rows, 3% positive, AUC 0.99": Binary(1000, 0.03, auc=0.99),
    "2,500 rows": Binary(2500),
    "250 rows, 5% positive": Binary(rate=0.05, threshold=OFFER.break_even),
    "2,000 rows, 2% positive": Binary(2000, 0.02, threshold=OFFER.break_even),
    "2,000 rows, 1% flagged": Binary(2000, threshold=0.67),
    "Down-sampled, 10,000 rows": Binary(10_000, **FRAUD),
    "Down-sampled, 1,000 rows": Binary(1000, **FRAUD),
    "Uneven weights": Binary(1500, uneven=True),
    "Flagged rows, and 3% of the rest": Binary(10_000, 0.02, 0.95, 0.05, audit=0.03),
    "Clusters, with `groups=`": Binary(**CLUSTERS, grouped=True),
    "Clusters of 120 rows": Binary(6000, cluster=120, grouped=True),
    "6,000 rows in clusters, 1% positive": Binary(
        6000, 0.01, 0.97, cluster=10, grouped=True
    ),
    "Clusters, down-sampled": Binary(1000, cluster=10, grouped=True, kept=0.25),
    MISUSED: Binary(**CLUSTERS),
}
CLASSES = {
    "200 rows, 4 equal classes": Several(200, (0.25,) * 4),
    "500 rows, smallest class 25": Several(500, (0.6, 0.25, 0.1, 0.05)),
    "200 rows, smallest class 4": Several(200, (0.7, 0.2, 0.08, 0.02)),
    "200 rows, 98% right": Several(200, (1 / 3,) * 3, skill=3.35),
    "4,000 rows, 100 classes": Several(4000, (0.01,) * 100),
}
AMOUNTS = {
    "100 normal": Amounts(100),
    "500 normal": Amounts(500),
    "300 log-normal": Amounts(300, skewed=True),
    "2,000 log-normal": Amounts(2000, skewed=True),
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
    """For each entry of measure(rng): how often it held, and missed with no warning."""
    rng, held, warned = np.random.default_rng(0), [], []
    for _ in range(n_sets):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            held.append(measure(rng))
        # A warning about one metric excuses no other.
        named = [set(re.findall(r"\w+", str(w.message))) & set(NAMED) for w in caught]
        warned.append({m: any(m in n or not n for n in named) for m in held[-1].index})
    held, warned = pd.DataFrame(held, range(n_sets)), pd.DataFrame(warned)
    return pd.DataFrame({"held": held.mean(), "silent": (held.eq(0) & ~warned).mean()})


def holds(found, true):
    return (1.0 * (found["low"] <= true) * (true <= found["high"])).where(
        found["low"].notna()
    )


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
        return ~(
            helpers.compare_predictions(y, a, b, **sample, **settings)["p_value"] < 0.05
        )

    return outcomes(n_sets, measure)


def of_items(n_sets, name):
    draw, true, size = ITEMS[name]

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
        found = helpers.calibration_summary(
            *given.columns.values(), **sample, random_state=rng
        )
        evidence = Evidence(given, None, {"confidence_level": 0.95, "random_state": rng})
        held = {
            "slope": found["slope_low"] <= 1 / stretch <= found["slope_high"],
            "level": found["level_low"] <= 0 <= found["level_high"],
            "floor is quiet": found["miscalibration"] <= found["noise_floor"],
            "test is quiet": not found["p_value"] < 0.05,
            "report is quiet": not evidence.calibration["fails"],
        }
        return pd.Series(held).drop([] if stretch == 1 else "level")  # which is then not 0

    return outcomes(n_sets, measure)


def tables(n):
    """For each table, a job for each row."""
    small = {name: design for name, design in TWO_CLASSES.items() if design.n_rows <= 2000}
    calibrated = ["250 rows", "2,000 rows, 2% positive", "Down-sampled, 1,000 rows"]
    calibrated += ["Uneven weights", "Clusters, with `groups=`", "Clusters, down-sampled"]
    return {
        "Coverage": {
            **{name: partial(coverage, n, BINARY, d) for name, d in TWO_CLASSES.items()},
            "250 rows, exactly 35 positive": partial(
                coverage, n, RANKING, Binary(fixed=True)
            ),
            '250 rows, `method="bootstrap"`': partial(
                coverage, n, RANKING, Binary(), method="bootstrap"
            ),
        },
        "No false alarm": {
            name: partial(false_alarms, n, BINARY, d) for name, d in small.items()
        },
        "Several classes": {
            name: partial(coverage, n, SEVERAL, d) for name, d in CLASSES.items()
        },
        "Amounts": {
            name: partial(coverage, n, ("mae", "rmse", "r2"), d)
            for name, d in AMOUNTS.items()
        },
        "One score an item": {name: partial(of_items, n, name) for name in ITEMS},
        "Calibration": {
            **{name: partial(of_calibration, n, TWO_CLASSES[name]) for name in calibrated},
            STRETCHED: partial(of_calibration, n, Binary(750), 1 / 0.75),
        },
    }


def cell(held, silent):
    return f"{100 * held:.1f}" + (
        f" ({100 * silent:.1f})" if held < 1 - SILENT_LIMIT else ""
    )


def main(n_sets):
    """Print the tables, and yield each cell that is too often wrong without a warning."""
    with ProcessPoolExecutor() as pool:
        for title, jobs in tables(n_sets).items():
            running = {name: pool.submit(job) for name, job in jobs.items()}
            columns = next(iter(running.values())).result().index
            print(
                f"\n| {title} |", " | ".join(columns), "|\n|" + "---|" * (len(columns) + 1)
            )
            for name, job in running.items():
                found = job.result()
                cells = [cell(*found.loc[c]) if c in found.index else "" for c in columns]
                print(f"| {name} |", " | ".join(cells), "|", flush=True)
                if name not in (MISUSED, STRETCHED):
                    faults = found.index[found["silent"] > SILENT_LIMIT]
                    yield from (f"{title}: {name}, {column}" for column in faults)


if __name__ == "__main__":
    missed = [*main(int(sys.argv[1]) if sys.argv[1:] else 2000)]
    print("", *(missed or ["Every interval covers, or warns."]), sep="\n")
    sys.exit(bool(missed))
