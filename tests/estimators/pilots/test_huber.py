import numpy as np
import pytest
from scipy.optimize import brentq

from robcov import HuberCovariance, SampleCovariance
from robcov.estimators.pilots.huber import huber_location, huber_threshold


def root(values, h):
    return brentq(lambda mu: np.clip(values - mu, -h, h).sum(), values.min(), values.max(), xtol=1e-13)


@pytest.mark.parametrize("k", [0.05, 0.5, 3])
def test_matches_the_printed_definition(k):
    X = np.random.default_rng(0).standard_t(2, (31, 5)) + np.arange(5)
    h = k * np.sqrt(31 / np.log(5))
    means = [root(column, h) for column in X.T]
    expected = [[root(X[:, u] * X[:, v], h) - means[u] * means[v] for u in range(5)] for v in range(5)]
    np.testing.assert_allclose(HuberCovariance(k, standardize=False).fit(X).covariance_, expected, atol=1e-9)


def test_a_huge_constant_gives_the_sample_covariance():
    X = np.random.default_rng(1).normal(8, 2, (40, 6))
    np.testing.assert_allclose(HuberCovariance(1e6).fit(X).covariance_, SampleCovariance().fit(X).covariance_)
    np.testing.assert_allclose(SampleCovariance().fit(X).covariance_, np.cov(X.T, bias=True))


def test_one_huge_cell_has_bounded_influence():
    X = np.random.default_rng(2).normal(size=(200, 6))
    clean = HuberCovariance().fit(X).covariance_
    X[0, 0] = 1e9
    assert np.abs(HuberCovariance().fit(X).covariance_ - clean).max() < 0.1


def test_location_is_found_where_h_is_below_the_resolution_of_the_values():
    assert huber_location(np.array([[1e18], [3e18], [9e18]]), 1.0) == [3e18]


def test_fewer_moments_raise_the_threshold_as_in_section_5():
    assert huber_threshold(200, 400, 2, epsilon=1) == pytest.approx(2 * (200 / np.log(400)) ** (2 / 3))
