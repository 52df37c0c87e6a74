import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from robcov.estimators.pilots import kendall
from robcov.estimators.pilots.kendall import kendall_covariance


def correlation(X):
    return kendall_covariance(X, np.ones(X.shape[1]))


def by_definition(X):
    first, second = np.triu_indices(len(X), 1)
    signs = np.sign(X[first] - X[second])
    sums = signs.T @ signs
    return np.sin(np.pi / 2 * sums / np.sqrt(np.outer(sums.diagonal(), sums.diagonal())))


def partly_tied(n, p):
    X = np.random.default_rng(n).standard_t(3, (n, p)).cumsum(axis=1)
    X[:, ::2] = X[:, ::2].round()
    X[0] = 99  # no column is constant
    return X


@pytest.mark.parametrize("n", [2, 3, 31, 32, 33, 63, 64, 65, 96, 97, 128, 129, 300])
def test_it_is_its_definition_across_the_ends_of_words(n):
    X = partly_tied(n, 6)
    assert_allclose(correlation(X), by_definition(X), atol=1e-14)


def test_slices_of_many_variables_fit_together():
    X = partly_tied(20, 600)
    assert_allclose(correlation(X), by_definition(X), atol=1e-14)


def test_sorting_gives_the_same_for_very_many_samples(monkeypatch):
    X = np.c_[partly_tied(100, 4), np.ones(100)]
    by_bits = correlation(X)
    monkeypatch.setattr(kendall, "SORTING_WINS", 50)
    assert_allclose(correlation(X), by_bits, atol=1e-14)
    assert_array_equal(by_bits[-1], [0, 0, 0, 0, 1])
