"""The bootstrap, made fast.

A resample draws n rows from n, with replacement. The slow way copies those rows out
and sorts them again for every resample. But a resample only changes *how much* each row
counts, and rows that are alike can be counted together. So we sort once, keep one row of
each kind, describe each resample by a row of weights for the kinds, and compute a metric
for a block of resamples at a time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.sparse import csr_array
from tqdm import tqdm

from helpers.inputs import Array, RandomState, check_count
from helpers.stats.sampling import Sampling

# Takes weights of shape (resamples, rows), and gives a row of results for each resample.
Statistic = Callable[[Array], Array]
Prepare = Callable[..., Statistic]
Draw = Callable[[int], Array]

BLOCK_SIZE = 300_000  # draws handled at once
FEW_WEIGHTS = 50
UNSEEN_ROWS = 2  # in all. With one model that is Jeffreys' half a row in each cell


@dataclass
class Resampler:
    """Draws resamples of rows or, given groups, of whole groups."""

    sampling: Sampling
    n_resamples: int
    random_state: RandomState
    progress: bool

    def __post_init__(self) -> None:
        check_count(self.n_resamples, "n_resamples", least=2)
        # One seed for every run, so that no metric's result depends on the others.
        self.seed = np.random.default_rng(self.random_state).integers(2**63)

    def run(self, prepare: Prepare, columns: list[Array], smooth: bool = False) -> Array:
        """Compute the statistic prepare(*columns) on every resample.

        A resample can never hold a kind of row that the sample missed. So `smooth` adds to
        each a random fraction of a row of every kind that yes-or-no columns can make.
        """
        rng = np.random.default_rng(self.seed)
        rows, width, draw = self._plan(columns, rng)
        kept = [column[rows] for column in columns]
        if not smooth:
            statistic = prepare(*kept)
            return self._in_blocks(lambda size: statistic(draw(size)), width)
        unseen = np.array([*product([False, True], repeat=len(columns))]).T
        statistic = prepare(*np.hstack([kept, unseen]))
        heft = [self.sampling.weight[columns[0] == label].mean() for label in unseen[0]]

        def smoothed(size: int) -> Array:
            extra = rng.gamma(UNSEEN_ROWS / len(heft), heft, (size, len(heft)))
            return statistic(np.hstack([draw(size), extra]))

        return self._in_blocks(smoothed, width)

    def wobbles(self, columns: list[Array]) -> Array:
        """How far each resample moves each column's mean, from the groups' totals alone."""
        rng, n = np.random.default_rng(self.seed), self.sampling.n_units
        parts = np.column_stack([*map(self.sampling.by_unit, [np.ones(1), *columns])])
        sums = self._in_blocks(lambda size: _copies(n, size, rng) @ parts, n)
        return np.asarray(sums[:, 1:] / sums[:, :1] - parts[:, 1:].sum(axis=0))

    def _in_blocks(self, resample: Draw, width: int) -> Array:
        results, block, n = [], max(BLOCK_SIZE // width, 1), self.n_resamples
        # Once Linux's allocator has seen a large array freed, it keeps a block's memory for
        # the next. Otherwise it hands each back to the system, which doubles the time.
        np.empty(8 * BLOCK_SIZE)
        with tqdm(total=n, unit="resample", disable=not self.progress) as bar:
            for done in range(0, n, block):
                results.append(resample(min(block, n - done)))
                bar.update(len(results[-1]))
        return np.concatenate(results)

    def _plan(self, columns: list[Array], rng: Generator) -> tuple[Array, int, Draw]:
        """A row of each kind, the work in a resample, and a function that draws weights."""
        weight, groups, n = self.sampling.weight, self.sampling.groups, len(columns[0])
        keys = [key for column in columns for key in column.reshape(n, -1).T]
        keys = [pd.factorize(k, sort=True)[0] if k.dtype == object else k for k in keys]
        yes_or_no = groups is None and all(key.dtype == bool for key in keys)
        few_kinds = yes_or_no and len(pd.unique(weight)) <= FEW_WEIGHTS
        keys = [weight, *keys] if few_kinds else keys[::-1]
        # Sorted by their contents, the same rows in any order give the same resamples.
        order = np.lexsort([weight, *keys] if groups is None else keys)
        in_order = [key[order] for key in keys]
        is_first = np.append(True, np.any([k[1:] != k[:-1] for k in in_order], axis=0))
        rows, kind = order[is_first], is_first.cumsum() - 1
        # Whole numbers add up faster, so equal weights become ones.
        weight = weight[order] if self.sampling.is_weighted else np.ones(n, dtype=np.int64)

        if groups is not None:
            makeup = csr_array((weight, (kind, groups[order])))  # of each group, by kind
            width, n_groups = max(makeup.shape), makeup.shape[1]
            return rows, width, lambda size: (makeup @ _copies(n_groups, size, rng).T).T
        if few_kinds:  # so draw how many there are of each
            shares, heft = np.bincount(kind) / n, weight[is_first]
            return rows, len(rows), lambda size: rng.multinomial(n, shares, size) * heft

        def draw(size: int) -> Array:
            drawn = rng.integers(n, size=(size, n))
            hefts = weight.take(drawn, mode="wrap") if self.sampling.is_weighted else None
            return totals(kind.take(drawn, mode="wrap", out=drawn), len(rows), hefts)

        return rows, n, draw


def weighted_mean(values: Array, weights: Array) -> Array:
    """The mean of the values on each resample."""
    return np.asarray(weights @ values / weights.sum(axis=1))


def totals(kinds: Array, n_kinds: int, weights: Array | None = None) -> Array:
    """For each resample, the count or the weight of each kind. It overwrites `kinds`."""
    # Give each resample its own range of numbers, so that one bincount tallies them all.
    kinds[1:] += n_kinds * np.arange(1, len(kinds))[:, np.newaxis]
    flat = None if weights is None else weights.ravel()
    return np.bincount(kinds.ravel(), flat, n_kinds * len(kinds)).reshape(-1, n_kinds)


def _copies(n_items: int, n_resamples: int, rng: Generator) -> Array:
    return totals(rng.integers(n_items, size=(n_resamples, n_items)), n_items)
