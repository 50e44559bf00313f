"""Chapter 17's recipe, on columns that ten equally full bins do not suit."""

import numpy as np
import pandas as pd
import pytest

from tests.chapters.pasting import paste_recipe

CHAPTER = "17_after_launch"
pytestmark = [pytest.mark.chapter(name=CHAPTER), pytest.mark.filterwarnings("error")]


@pytest.fixture(scope="module")
def drift():
    """Each column's PSI. One value fills 95% of the old rows, and `share` of the new."""
    rng, is_new = np.random.default_rng(0), np.arange(4000) >= 2000
    price = np.where(is_new, float(np.float32(9.99)), 9.99)
    columns = {}
    for share in [0.95, 0.5]:
        is_usual = rng.random(4000) < np.where(is_new, share, 0.95)
        days = pd.Series(rng.integers(1, 30, 4000))
        kinds = {
            "flag": is_usual,
            "lowest": days.mask(is_usual, 0),
            "middle": days.mask(is_usual, 15),
            "highest": days.mask(is_usual, 999),
            "nullable": days.mask(is_usual, 999).astype("Int64"),
            "single precision": days.mask(is_usual, 999).astype("float32"),
            "gaps": days.where(is_usual),
            "nullable gaps": days.where(is_usual).astype("Int64"),
            "rounded anew": np.where(is_usual, price, days),
        }
        columns |= {f"{kind} {share}": values for kind, values in kinds.items()}
    X, y = pd.DataFrame(columns), pd.Series(rng.integers(0, 2, 4000))
    return pd.Series(paste_recipe(CHAPTER, X=X, y=y, is_new=is_new)["drift"])


def test_a_usual_value_that_grows_rarer_is_a_large_shift(drift):
    # With one bin for that value and one for the rest, the formula gives this.
    expected = 0.45 * np.log(0.95 / 0.5) + 0.45 * np.log(0.5 / 0.05)
    found = drift.filter(like="0.5").to_dict()
    assert found == pytest.approx(dict.fromkeys(found, expected), rel=0.2)


def test_the_same_columns_are_stable_when_nothing_changes(drift):
    assert drift.filter(like="0.95").max() < 0.1
