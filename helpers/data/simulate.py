"""Simulated data, for experiments that need to know the truth."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtri

from helpers.inputs import RandomState, check_count, check_share

PLANS = ("basic", "standard", "premium")
CITIES = ("Bengaluru", "Chennai", "Delhi", "Kolkata", "Mumbai")


def make_scores(
    n_samples: int, *, auc: float, prevalence: float, random_state: RandomState = 0
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Simulate labels, and the probabilities of a model whose true AUC is known.

    Each row has a hidden signal, N(0, 1) for a negative and N(d, 1) for a positive,
    where d gives the AUC asked for. Bayes' rule turns the signal into the exact
    probability that the row is positive, so the probabilities are calibrated.

    Parameters
    ----------
    n_samples : int
        Number of rows.
    auc : float
        The AUC on unlimited rows: at least 0.5, and below 1.
    prevalence : float
        Exactly ``round(n_samples * prevalence)`` rows are positive.
    random_state : int, Generator or None
        A seed, or a generator to draw from.

    Returns
    -------
    y : ndarray of 0 and 1, shuffled
    probability : ndarray of float

    Examples
    --------
    >>> y, probability = make_scores(250, auc=0.8, prevalence=0.14)
    >>> int(y.sum())
    35
    """
    check_count(n_samples, "n_samples")
    check_share(prevalence, "prevalence")
    if not 0.5 <= auc < 1:
        raise ValueError(
            f"auc must be at least 0.5 and below 1, not {auc}: calibrated "
            "probabilities never rank worse than chance, nor these perfectly."
        )
    rng = np.random.default_rng(random_state)
    is_positive = np.arange(n_samples) < round(n_samples * prevalence)
    y = rng.permutation(is_positive).astype(np.int64)
    separation = np.sqrt(2) * ndtri(auc)
    signal = rng.normal(separation * y)
    return y, expit(logit(prevalence) + separation * (signal - separation / 2))


def make_customers(
    n_samples: int, *, churn_rate: float = 0.14, random_state: RandomState = 0
) -> pd.DataFrame:
    """Simulate customers of a subscription service, some of whom churn (leave).

    The log-odds of churning rise with support tickets, days since the last login
    and the monthly charge, and fall with satisfaction, tenure, age and the plan.
    Gender and city play no part. At the default rate the true probabilities have
    an AUC of about 0.81, which no model can beat in the long run.

    Parameters
    ----------
    n_samples : int
        Number of customers.
    churn_rate : float
        The share of all possible customers who churn. A sample's share varies.
    random_state : int, Generator or None
        A seed, or a generator to draw from.

    Returns
    -------
    DataFrame
        The columns of the ``customers`` data set, clean, and ``true_probability``,
        from which ``churned`` was drawn. Never give that column to a model.

    Examples
    --------
    >>> customers = make_customers(50_000)
    >>> print(f"{customers['true_probability'].mean():.2f}")
    0.14
    """
    check_count(n_samples, "n_samples")
    check_share(churn_rate, "churn_rate")
    rng = np.random.default_rng(random_state)
    customers = _draw_profiles(n_samples, rng)
    probability = expit(_intercept(float(churn_rate)) + _risk(customers))
    return customers.assign(
        churned=(rng.random(n_samples) < probability).astype(np.int64),
        true_probability=probability,
    )


def _draw_profiles(n_samples: int, rng: np.random.Generator) -> pd.DataFrame:
    tier = rng.choice(len(PLANS), n_samples, p=[0.45, 0.35, 0.20])
    tenure = rng.exponential(22, n_samples).clip(max=96).astype(np.int64)
    monthly = rng.normal(149 + 100 * tier, 35).clip(49, 499).round(2)
    # Unhappy customers complain more and log in less, so those columns correlate.
    mood = rng.normal(size=n_samples)
    satisfaction = rng.normal(6.6 + 1.4 * mood, 1.2).round().clip(1, 10)
    absence = rng.exponential(12 * np.exp(-0.25 * mood)).clip(max=120)
    return pd.DataFrame(
        {
            "customer_id": [f"C{row:05d}" for row in range(1, n_samples + 1)],
            "age": (18 + rng.gamma(3, 7, n_samples)).clip(max=90).astype(np.int64),
            "gender": rng.choice(["female", "male"], n_samples),
            "city": rng.choice(CITIES, n_samples),
            "plan": np.array(PLANS)[tier],
            "tenure_months": tenure,
            "monthly_charges": monthly,
            "total_charges": (tenure * monthly).round(2),
            "support_tickets": rng.poisson(1.3 * np.exp(-0.3 * mood)),
            "last_login_days": absence.astype(np.int64),
            "satisfaction_score": satisfaction.astype(np.int64),
        }
    )


def _risk(customers: pd.DataFrame) -> NDArray[np.float64]:
    """The log-odds of churning, but for the intercept."""
    risk = (
        0.33 * customers["support_tickets"]
        + 0.035 * customers["last_login_days"]
        + 0.005 * customers["monthly_charges"]
        - 0.40 * customers["satisfaction_score"]
        - 0.040 * customers["tenure_months"]
        - 0.015 * customers["age"]
        - customers["plan"].map(dict(zip(PLANS, (0.0, 0.9, 1.8), strict=True)))
    )
    return risk.to_numpy(dtype=np.float64)


@cache
def _intercept(churn_rate: float) -> float:
    # Solved on one fixed population, so that a customer's true probability does
    # not depend on who else was drawn.
    risk = _risk(_draw_profiles(200_000, np.random.default_rng(0)))
    return float(brentq(lambda shift: expit(shift + risk).mean() - churn_rate, -99, 99))
