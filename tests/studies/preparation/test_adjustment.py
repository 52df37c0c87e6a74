import numpy as np
import pandas as pd
import pytest

from robcov.studies.preparation.adjustment import confounders, covariate
from tests.studies.examples import prepared, selected

NAMES = [f"G{at:03}" for at in range(80)]


def noise(n, seed=0):
    values = np.random.default_rng(seed).normal(8, 0.5, (len(NAMES), n))
    return pd.DataFrame(values, NAMES, [f"S{at:02}" for at in range(n)])


def effects(*columns):
    return np.random.default_rng(9).normal(size=(len(NAMES), len(columns))) @ np.array(columns, dtype=float)


def centred(table):
    return table - table.mean()


def test_groups_and_quantities_are_removed_together():
    batch, age = np.arange(60) // 20, np.arange(60) + np.random.default_rng(1).uniform(0, 30, 60).round()
    columns = {"batch": batch.astype(str), "age": age.astype(str)}
    table = noise(60) + effects(batch == 0, batch == 1, age / 30)
    assert list(selected(prepared(table, **columns), NAMES).confounders) == ["batch", "age"]
    after = selected(prepared(table, {"adjust": ["age", "batch"]}, **columns), NAMES)
    assert after.confounders == {}
    design = np.column_stack([batch == 0, batch == 1, batch == 2, age])
    least_squares = table.T - design @ np.linalg.lstsq(design, table.T)[0]
    assert (centred(after.expression) - least_squares).std().max() < 0.1


@pytest.mark.parametrize("size", [2, 3, 10])
def test_one_bad_array_does_not_leak_into_its_group(size):
    subjects = (np.arange(30) // size).astype(str)
    clean = noise(30)
    spoilt = clean.assign(S00=clean["S00"] + np.random.default_rng(2).choice([-20, 20], len(NAMES)))
    values = prepared(spoilt, {"adjust": ["subject"], "scale": "log"}, subject=subjects).expression
    deviations = (values - values.median()).abs()
    assert deviations.iloc[1:size].mean(axis=None) < 0.5  # least squares would leak 20 / size
    assert deviations.iloc[0].min() > 15


def test_one_huge_cell_does_not_leak():
    table = noise(30)
    table.iloc[0, 0] = 1e9
    values = prepared(table, {"adjust": ["batch"]}, batch=list("abc") * 10).expression
    assert np.ptp(values.iloc[1:, 0]) < 4


def test_a_gene_is_adjusted_alike_whatever_is_chosen_with_it():
    study = prepared(noise(30), {"adjust": ["batch"]}, batch=list("abc") * 10)
    np.testing.assert_allclose(selected(study, NAMES[:2]).expression, study.expression[NAMES[:2]], rtol=1e-13)


@pytest.mark.parametrize(
    ("name", "values", "is_quantity"),
    [
        ("age", [*range(30, 49), "unknown"], True),
        ("dose", [f"{at},5" for at in range(20)], True),
        ("grade", [1, 2, 3, 4] * 5, False),
        ("batch", list(range(10)) * 2, False),
    ],
)
def test_numbers_that_label_groups_are_not_quantities(name, values, is_quantity):
    assert covariate(pd.Series(values, name=name).astype(str)).quantity == is_quantity


def test_chance_rarely_names_a_confounder_even_among_few_samples_and_correlated_genes():
    rng = np.random.default_rng(0)
    label = [covariate(pd.Series(list("ab") * 6, name="label"))]
    draws = (rng.normal(size=(12, 1)) + 0.7 * rng.normal(size=(12, 40)) for _ in range(200))
    assert sum(bool(confounders(values, label)) for values in draws) <= 10
