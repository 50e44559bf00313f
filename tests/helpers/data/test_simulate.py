import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import load_dataset, make_customers, make_scores


def assert_calibrated(y, probability):
    """In each tenth of the range of risk, events are within 4 SDs of those expected."""
    for rows in np.array_split(np.argsort(probability), 10):
        risk = probability[rows]
        assert abs(y[rows].sum() - risk.sum()) < 4 * np.sqrt(np.sum(risk * (1 - risk))) + 1


@pytest.mark.parametrize(("auc", "prevalence"), [(0.6, 0.5), (0.8, 0.14), (0.95, 0.05)])
def test_scores_have_their_stated_auc_and_are_calibrated(auc, prevalence):
    y, probability = make_scores(200_000, auc=auc, prevalence=prevalence)
    assert roc_auc_score(y, probability) == pytest.approx(auc, abs=0.005)
    assert_calibrated(y, probability)


def test_scores_have_an_exact_number_of_shuffled_positives():
    y, _ = make_scores(250, auc=0.8, prevalence=0.14)
    assert y.sum() == 35
    assert 5 < y[:125].sum() < 30


def test_a_chance_model_gives_everyone_the_prevalence():
    assert make_scores(10, auc=0.5, prevalence=0.2)[1] == pytest.approx([0.2] * 10)


@pytest.mark.parametrize("churn_rate", [0.02, 0.14, 0.6])
def test_customers_churn_at_the_stated_rate_and_true_probability(churn_rate):
    customers = make_customers(100_000, churn_rate=churn_rate, random_state=1)
    assert customers["true_probability"].mean() == pytest.approx(churn_rate, rel=0.02)
    assert_calibrated(*customers[["churned", "true_probability"]].to_numpy().T)


def test_a_logistic_model_comes_near_the_stated_ceiling():
    customers = make_customers(100_000, random_state=1)
    y, truth = customers.pop("churned"), customers.pop("true_probability")
    X = pd.get_dummies(customers.drop(columns="customer_id"))
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[:2000], y[:2000])
    fitted_auc = roc_auc_score(y[2000:], model.decision_function(X[2000:]))
    assert 0.79 < fitted_auc < roc_auc_score(y, truth) == pytest.approx(0.81, abs=0.01)


def test_simulated_customers_are_clean():
    customers = make_customers(20_000)
    assert list(customers) == [*load_dataset("customers"), "true_probability"]
    assert customers.notna().all(axis=None) and customers["customer_id"].is_unique
    assert customers["age"].between(16, 100).all()
    assert customers["satisfaction_score"].between(1, 10).all()
    assert customers["monthly_charges"].between(0, 500).all()


@pytest.mark.parametrize(
    "draw",
    [
        lambda state: make_scores(50, auc=0.8, prevalence=0.2, random_state=state)[1],
        lambda state: make_customers(50, random_state=state)["true_probability"],
    ],
)
def test_a_seed_repeats_and_a_generator_moves_on(draw):
    rng = np.random.default_rng(3)
    assert np.array_equal(draw(3), draw(rng))
    assert not np.array_equal(draw(3), draw(rng))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: make_customers(0), "n_samples"),
        (lambda: make_customers(10.5), "n_samples"),
        (
            lambda: make_customers(10, churn_rate=14),
            "churn_rate must be a share.*0.95 for 95%",
        ),
        (lambda: make_scores(10, auc=1, prevalence=0.5), "auc"),
        (lambda: make_scores(10, auc=0.3, prevalence=0.5), "auc"),
        (lambda: make_scores(10, auc=0.8, prevalence=np.nan), "prevalence"),
    ],
)
def test_impossible_settings_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
