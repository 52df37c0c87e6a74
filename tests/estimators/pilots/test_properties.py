"""What the rank, median-of-means, trimmed and thresholded covariances all promise."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from robcov import AdaptiveThresholding, MedianOfMeansCovariance, RankCovariance, TrimmedCovariance
from tests.estimators.awkward import CASES, awkward

ESTIMATORS = [
    MedianOfMeansCovariance(),
    RankCovariance(),
    RankCovariance("spearman", scale="huber"),
    RankCovariance(scale="median-of-means"),
    TrimmedCovariance(tol=1.0),
    AdaptiveThresholding(n_folds=2),
    AdaptiveThresholding("kendall", rule="scad", lam=1.0, project=True),
]
each_estimator = pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)


def covariance(estimator, X):
    return clone(estimator).fit(X).covariance_


@each_estimator
def test_scikit_learns_checks_pass(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30


@each_estimator
@pytest.mark.parametrize("seed", range(4))
def test_units_offsets_and_order_change_nothing(estimator, seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_t(3, (41, 6)).cumsum(axis=1).round(seed * 3)
    order, units = rng.permutation(6), rng.choice([-1, 1], 6) * 10 ** rng.uniform(-8, 8, 6)
    moved = covariance(estimator, (rng.permutation(X)[:, order] + rng.normal(8, 1, 6)) * units)
    assert_allclose(moved / np.outer(units, units), covariance(estimator, X)[np.ix_(order, order)], atol=1e-8)


@each_estimator
def test_awkward_data_give_a_symmetric_matrix_in_which_only_constants_have_no_variance(estimator):
    for seed in range(CASES // 5):
        X = awkward(seed, widths=(2, 3, 6))
        result = covariance(estimator, X)
        varying = np.ptp(X, axis=0) > 0
        assert np.isfinite(result).all()
        assert_array_equal(result, result.T)
        assert (result.diagonal()[varying] > 0).all()
        assert not result[~varying].any()


@each_estimator
def test_one_huge_cell_leaves_the_estimate_of_its_usual_size(estimator):
    X = np.random.default_rng(0).normal(size=(100, 4))
    X[0, 0] = 1e9
    assert_allclose(covariance(estimator, X), np.eye(4), atol=0.7)
