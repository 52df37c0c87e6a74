import numpy as np
import pytest
from numpy.testing import assert_allclose

from robcov import MedianOfMeansCovariance, RobcovError
from robcov.simulation import draw, make_model, max_error

X = draw(make_model("banded", 70), 50, "t") + 1


@pytest.mark.parametrize("n_blocks", [4, 7, 50])
def test_it_is_the_definition_on_nearly_equal_blocks(n_blocks):
    fitted = MedianOfMeansCovariance(n_blocks, standardize=False).fit(X)
    assert (fitted.blocks_.sum(axis=0) == 1).all()
    assert np.ptp(fitted.blocks_.sum(axis=1)) <= 1
    products = X[:, :, None] * X[:, None, :]
    first, second = (
        np.median([z[block].mean(axis=0) for block in fitted.blocks_], axis=0) for z in (X, products)
    )
    assert_allclose(fitted.covariance_, second - np.outer(first, first), atol=1e-12)


def test_one_block_gives_the_sample_covariance():
    assert_allclose(MedianOfMeansCovariance(1).fit(X).covariance_, np.cov(X.T, bias=True), atol=1e-12)


@pytest.mark.parametrize(("n", "p", "n_blocks"), [(50, 70, 9), (15, 70, 5), (5, 70, 3), (50, 2, 3)])
def test_the_default_follows_log_p_as_far_as_the_samples_allow(n, p, n_blocks):
    assert len(MedianOfMeansCovariance().fit(X[:n, :p]).blocks_) == n_blocks


def test_a_subject_stays_in_one_block():
    blocks = MedianOfMeansCovariance(4).fit(X, groups=np.arange(50) // 5).blocks_
    assert set(blocks.reshape(4, 10, 5).sum(axis=2).ravel()) == {0, 5}


def test_a_file_sorted_by_batch_keeps_the_variance_between_batches():
    batches = np.repeat([-3.0, 0, 0, 0, 3], 100)[:, None] + np.random.default_rng(0).normal(size=(500, 2))
    assert max_error(MedianOfMeansCovariance(5).fit(batches).covariance_, np.cov(batches.T)) < 0.7


def test_more_blocks_than_samples_are_refused():
    with pytest.raises(RobcovError, match=r"n_blocks must be .* at most 50"):
        MedianOfMeansCovariance(51).fit(X)
