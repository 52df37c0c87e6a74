import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from robcov.errors import RobcovError
from robcov.simulation import DISTRIBUTIONS, contaminate_cells, contaminate_samples, draw, make_model

MODEL = make_model("banded", 4)


@pytest.mark.parametrize("distribution", ["normal", "t", "skewed-t"])
def test_draws_have_mean_zero_and_the_true_covariance(distribution):
    X = draw(MODEL, 200_000, distribution, df=8)  # enough moments for the sample covariance to settle
    assert_allclose(X.mean(axis=0), 0, atol=0.015)
    assert_allclose(np.cov(X.T), MODEL.covariance, atol=0.04)


def test_the_t_has_three_and_a_half_degrees_of_freedom():
    scale = np.sqrt(MODEL.covariance[0, 0] * 1.5 / 3.5)
    assert stats.kstest(draw(MODEL, 50_000, "t")[:, 0], stats.t(3.5, scale=scale).cdf).pvalue > 0.01


def test_the_skewed_t_is_nearly_a_half_t_along_its_skew_vector():
    along = draw(MODEL, 20_000, "skewed-t") @ (1 / np.sqrt(np.diag(MODEL.covariance)))
    along /= np.sqrt(np.sum(MODEL.covariance / np.sqrt(np.outer(*[np.diag(MODEL.covariance)] * 2))))
    # |t₄| has mean 1 and variance 1.
    assert stats.kstest(along + 1, lambda x: 2 * stats.t(4).cdf(np.maximum(x, 0)) - 1).statistic < 0.02


def test_one_sample_in_twenty_is_contaminated():
    X = draw(MODEL, 20_000, "contaminated-skewed-t")
    bad = (X < -4).all(axis=1)
    assert bad.mean() == pytest.approx(0.05, abs=0.005)
    assert_allclose([X[bad].mean(), X[bad].std()], [-8, 1], atol=0.05)


@pytest.mark.parametrize("distribution", DISTRIBUTIONS)
def test_the_seed_decides_the_draws(distribution):
    first, again, other = (draw(MODEL, 20, distribution, seed) for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert (first != other).all()


def test_contamination_changes_exactly_the_stated_share_of_a_copy():
    X = draw(MODEL, 200)
    samples, cells = contaminate_samples(X, 0.05), contaminate_cells(X, 0.02)
    assert (samples.bad.sum(), cells.bad.sum()) == (10, 16)
    assert_array_equal((samples.values != X).any(axis=1), samples.bad)
    assert_array_equal(cells.values != X, cells.bad)
    assert (np.abs(cells.values / X.std(axis=0))[cells.bad] > 4).all()


def test_impossible_requests_are_named():
    with pytest.raises(RobcovError, match="df must be"):
        draw(MODEL, 10, "t", df=2)
    with pytest.raises(RobcovError, match="share must be"):
        contaminate_cells(np.eye(3), 5)
    with pytest.raises(RobcovError, match="NaN"):
        contaminate_samples([[1, np.nan]], 0.1)
