"""From a file to a report: on a million rows, in groups or not, and at the limits."""

import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import helpers
from benchmarks.memory import process_peak_megabytes
from benchmarks.speed import PAYOFF, ratio, sample, seconds
from helpers.report.reading import MOST_BYTES, MOST_LINES, MOST_VALUES

TIME_LIMIT = 40
MEMORY_LIMIT = 1000
GROUPS_LIMIT = 3
LARGEST_FILE_MEMORY_LIMIT = 4000


def plain(path):
    table = pd.read_csv(path)
    roc_auc_score(table["label"], table["score"])


def to_report(path, grouped=False):
    table = helpers.read_predictions(path, label="label", score="score")
    options = {"payoff": PAYOFF, "threshold": 0.4, "segments": table["city"]}
    options["groups"] = table["shop"] if grouped else None
    helpers.evaluation_report(table["label"], table["score"], **options).to_html()


def measure(path):
    ours = seconds(lambda: to_report(path))
    unit = np.median([seconds(lambda: plain(path)) for _ in range(3)])
    return (
        ours / unit,
        process_peak_megabytes(),
        seconds(lambda: to_report(path, True)) / ours,
    )


def peak(path):
    to_report(path)
    return process_peak_megabytes()


def predictions(n_rows):
    y, proba, _ = sample(n_rows)
    rng = np.random.default_rng(0)
    city = rng.choice(["Delhi", "Mumbai", "Pune"], n_rows)
    shop = rng.integers(10_000, size=n_rows)
    return pd.DataFrame({"label": y, "score": proba, "city": city, "shop": shop})


def largest_file(path):
    """Close to all three limits at once, with an id and a sign outside Latin-1."""
    table = predictions(MOST_LINES - 1).replace("Pune", "Pune ✓")
    table["id"] = "customer-" + table.index.astype(str)
    for n in range(MOST_VALUES // MOST_LINES - table.shape[1]):
        table[f"feature {n}"] = np.random.default_rng(n).integers(10**8, size=len(table))
    table.to_csv(path, index=False)
    assert 0.9 * MOST_BYTES < path.stat().st_size <= MOST_BYTES


def in_fresh_process(function, path):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, path).result()


def run():
    """Print the measurements, and yield each target that they miss."""
    table = predictions(1_000_000)
    intervals = partial(helpers.metric_intervals, table["label"], table["score"])
    grouped_intervals = ratio(partial(intervals, groups=table["shop"]), intervals)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "predictions.csv")
        table.to_csv(path, index=False)
        slower, megabytes, grouped = in_fresh_process(measure, path)
        in_fresh_process(largest_file, path)
        most = in_fresh_process(peak, path)
    print(f"A million-row report: {slower:.0f}x (limit {TIME_LIMIT}x), {megabytes:.0f} MB")
    print(f"  in 10,000 groups: {grouped:.1f} times as long (limit {GROUPS_LIMIT})")
    print(f"  metric_intervals alone: {grouped_intervals:.1f} times as long")
    print(f"The largest file: {most:.0f} MB (limit {LARGEST_FILE_MEMORY_LIMIT})\n")
    if slower > TIME_LIMIT or megabytes >= MEMORY_LIMIT:
        yield "the report misses its time or memory"
    if max(grouped, grouped_intervals) > GROUPS_LIMIT:
        yield "groups cost too much"
    if most >= LARGEST_FILE_MEMORY_LIMIT:
        yield "the largest file takes too much memory"
