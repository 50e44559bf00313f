"""Simulated test sets whose truth is known, for the coverage tables."""

import warnings
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import expit, logit, ndtri

from helpers import Payoff, metric_intervals

OFFER = Payoff(tp=700, fp=-500)
LIMITLESS = 4_000_000  # rows, for the truth


@dataclass(frozen=True)
class Binary:
    """Two equally good, calibrated models of two classes."""

    n_rows: int = 250
    rate: float = 0.14
    auc: float = 0.8
    threshold: float = 0.3
    payoff: Payoff = OFFER
    fixed: bool = False  # exactly the expected number of positives
    cluster: int = 1  # rows that share a base rate and half of their noise
    grouped: bool = False  # whether the helpers are told of the clusters
    kept: float = 1  # the share of negatives that is kept
    uneven: bool = False  # whether rows are kept with a chance that rises with their score
    audit: float = 0  # if not 0, the share that is kept of the rows that are not flagged

    def draw(self, rng):
        """Labels, both models' probabilities, and the options that describe the sample."""
        rate, n_units = self.rate, self.n_rows // self.cluster
        if self.kept < 1:  # n_rows counts those that are left
            rate /= rate + (1 - rate) * self.kept
        y = rng.random(n_units) < rate
        if self.fixed:
            y = np.arange(n_units) < round(n_units * rate)
        if self.cluster > 1:
            risk = rng.beta(2 * rate, 2 * (1 - rate), n_units).repeat(self.cluster)
            y = rng.random(self.n_rows) < risk

        def noise():
            shared = rng.normal(size=n_units).repeat(self.cluster)
            return (shared + rng.normal(size=self.n_rows)) / np.sqrt(2)

        common, shift = noise(), np.sqrt(2) * ndtri(self.auc)
        signals = [(common + noise()) / np.sqrt(2) + shift * y for _ in "ab"]
        a, b = (expit(logit(self.rate) + shift * (s - shift / 2)) for s in signals)
        chance, rows = np.where(y, 1, self.kept), slice(None)
        if self.uneven or self.audit:
            audited = np.where(a >= self.threshold, 1, self.audit)
            chance = audited if self.audit else np.sqrt((a + b) / 2)
            rows = rng.random(len(y)) < chance
        groups = np.arange(self.n_rows)[rows] // self.cluster if self.grouped else None
        return (
            y[rows],
            a[rows],
            b[rows],
            {"sample_weight": 1 / chance[rows], "groups": groups},
        )

    @property
    def options(self):
        return {"threshold": self.threshold, "payoff": self.payoff}

    @property
    def population(self):
        plain = {"cluster": 1, "grouped": False, "kept": 1, "uneven": False, "audit": 0}
        return replace(self, n_rows=LIMITLESS, fixed=True, **plain)


@dataclass(frozen=True)
class Several:
    """Two equally good models of several classes, which err most on the rare ones."""

    n_rows: int
    shares: tuple[float, ...]
    skill: float = 2.5
    options = {}

    def draw(self, rng):
        y = rng.choice(len(self.shares), self.n_rows, p=self.shares)
        evidence = self.skill * np.eye(len(self.shares))[y] + np.log(self.shares) / 2.5
        a, b = ((evidence + rng.normal(size=evidence.shape)).argmax(axis=1) for _ in "ab")
        return y, a, b, {}

    @property
    def population(self):
        return replace(self, n_rows=LIMITLESS // max(4, len(self.shares) // 8))


@dataclass(frozen=True)
class Amounts:
    """A regression, on normal amounts or on skewed ones such as prices."""

    n_rows: int
    skewed: bool = False
    options = {}

    def draw(self, rng):
        guess, noise = rng.normal(size=(2, self.n_rows))
        y = guess + noise / 2
        return (
            (np.exp(y), 1.13 * np.exp(guess), None, {})
            if self.skewed
            else (y, guess, None, {})
        )

    @property
    def population(self):
        return replace(self, n_rows=LIMITLESS)


@cache
def truth(population, metrics):
    y, a, _, _ = population.draw(np.random.default_rng(99))
    options = {"metrics": metrics, "n_resamples": 2, **population.options}
    with warnings.catch_warnings(action="ignore"):  # of intervals, which are not used
        return metric_intervals(y, a, **options)["estimate"]
