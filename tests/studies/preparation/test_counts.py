import numpy as np
import pandas as pd
import pytest

import robcov
from benchmarks.null_studies import counts
from robcov.studies.preparation.counts import size_factors
from tests.studies.examples import prepared


def table(values):
    return pd.DataFrame(values, columns=[f"G{at:03}" for at in range(values.shape[1])])


@pytest.mark.parametrize("n_genes", [12, 500])
def test_small_counts_are_recognised_at_any_number_of_genes(n_genes):
    reads = counts(2)(np.random.default_rng(0), np.zeros((40, n_genes)))
    assert robcov.analyze(table(reads)).prepared.scale == "counts"


def test_pairs_planted_in_small_counts_are_found_and_depth_adds_none():
    rng = np.random.default_rng(0)
    signal = rng.normal(size=(600, 100))
    signal[:, 1:20:2] = signal[:, 0:20:2]
    reads = rng.poisson(np.exp(rng.normal(0, 0.7, (600, 1)) + 0.8 * signal - 0.3))
    network = robcov.analyze(table(reads), tuning={"edges": 0}).estimate("stable")
    is_planted = (network.columns < 20) & (network.rows // 2 == network.columns // 2)
    assert is_planted.sum() == 10
    assert (~is_planted).sum() <= 2


def test_size_factors_rest_on_all_genes_and_not_on_the_few_that_are_kept():
    rng = np.random.default_rng(0)
    depths = np.exp(rng.normal(0, 0.5, 50))
    reads = rng.poisson(np.outer(depths, [*[0.3] * 2000, 40, 40]) * rng.gamma(2, 0.5, (50, 2002)))
    sizes = size_factors(reads.astype(float), np.ones(50, dtype=bool), rng)
    assert np.std(np.log(sizes / depths)) < 0.1


def test_the_order_of_samples_and_genes_changes_no_value():
    reads = table(counts(2)(np.random.default_rng(0), np.zeros((30, 60)))).rename(index=str)
    first, second = (prepared(each.T).expression for each in (reads, reads.iloc[::-1, ::-1]))
    pd.testing.assert_frame_equal(first, second.loc[first.index])


def test_counts_that_are_too_shallow_are_refused():
    reads = np.random.default_rng(0).poisson(0.03, (100, 200))
    with pytest.raises(robcov.RobcovError, match=r"too shallow.*Add up the cells"):
        prepared(table(reads).rename(index=str).T)
