import numpy as np
import pandas as pd
import pytest

import robcov
from robcov.gaps import completed


def chain(n, p, missing, r=0.8):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    for at in range(1, p):
        X[:, at] = r * X[:, at - 1] + np.sqrt(1 - r**2) * X[:, at]
    return X, rng.random(X.shape) < missing


@pytest.mark.parametrize("missing", [0.05, 0.15])
def test_gaps_in_a_chain_make_no_false_edges(missing):
    X, gaps = chain(2000, 30, missing)
    table = pd.DataFrame(np.where(gaps, np.nan, X), columns=[f"G{at:02}" for at in range(30)])
    for network in (
        robcov.analyze(table, tuning={"edges": 0}).estimate("stable"),
        robcov.ACLIME().fit(table).network_,
    ):
        steps = np.abs(network.rows - network.columns)
        assert (steps == 1).sum() == 29
        assert (steps > 1).sum() <= 3


@pytest.mark.parametrize(
    "estimator",
    [
        robcov.SampleCovariance(),
        robcov.RankCovariance(scale="huber"),
        robcov.AdaptiveThresholding("sample", lam=1),
    ],
)
def test_a_masked_value_is_missing_and_covariances_stay_unbiased(estimator):
    X, gaps = chain(2000, 4, 0.2)
    whole = estimator.fit(X).covariance_
    masked = estimator.fit(np.ma.masked_array(np.where(gaps, 1e6, X), gaps)).covariance_
    np.testing.assert_array_equal(masked, estimator.fit(np.where(gaps, np.nan, X)).covariance_)
    np.testing.assert_allclose(masked, whole, atol=0.07)


def test_units_and_order_do_not_matter_and_observed_values_stay():
    X, gaps = chain(50, 45, 0.1)
    X[gaps], rng = np.nan, np.random.default_rng(1)
    order, units = np.ix_(rng.permutation(50), rng.permutation(45)), rng.uniform(0.1, 10, 45)
    filled = completed(X)
    np.testing.assert_array_equal(filled[~gaps], X[~gaps])
    np.testing.assert_allclose(completed((X * units + 5)[order]), (filled * units + 5)[order], atol=1e-6)


def test_a_variable_with_one_value_or_none_is_set_aside():
    X, _ = chain(30, 5, 0)
    X[:, 0], X[1:, 1], X[2:, 2] = np.nan, np.nan, np.nan
    assert robcov.ACLIME(n_edges=1).fit(X).constant_features_.tolist() == [0, 1]
