import numpy as np
import pandas as pd
import pytest

from tests.studies.examples import prepared

RNG = np.random.default_rng(0)
NAMES = [f"G{at:03}" for at in range(200)]
SPREADS = np.r_[np.full(20, 1.5), np.full(180, 0.4)][:, None]
LOGS = pd.DataFrame(RNG.uniform(7, 12, (200, 1)) + SPREADS * RNG.normal(size=(200, 40)), NAMES).rename(
    columns=str
)
LOST = RNG.random(LOGS.shape) < np.r_[np.zeros(100), np.linspace(0.05, 0.4, 100)][:, None]


@pytest.mark.parametrize(
    "table",
    [
        (2**LOGS).mask(LOST, 1e-10),
        (2**LOGS).mask(LOST, 1e-10) * np.linspace(0.99, 1.01, 40),
        (2**LOGS).mask(LOST, 0),
        LOGS.mask(LOST, np.log2(1e-10)),
        LOGS.mask(LOST, -999),
    ],
)
def test_a_floor_does_not_choose_the_most_variable_genes(table):
    study = prepared(table)
    assert sorted(study.by_variability[:20]) == NAMES[:20]
    np.testing.assert_allclose(study.expression[NAMES[:100]].T, LOGS.iloc[:100], atol=0.02)
    assert f"Took {LOST.sum():,} values at a floor" in " ".join(study.notes)


def test_a_floor_in_place_of_zeros_changes_nothing():
    tpm = (2 ** (LOGS - 8)).mask(LOGS < 7, 0)
    pd.testing.assert_frame_equal(prepared(tpm.clip(lower=1e-10)).expression, prepared(tpm).expression)


def test_one_wild_sample_is_no_floor():
    table = LOGS.assign(wild=-50.0)
    assert (prepared(table).expression.loc["wild"] == -50).all()
