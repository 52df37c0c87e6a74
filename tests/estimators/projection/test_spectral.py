import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from robcov.errors import RobcovError
from robcov.estimators.projection.spectral import project_spectral


def sparse_indefinite(seed):
    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(8, 8)) * (rng.random((8, 8)) < 0.3)
    return matrix + matrix.T - np.diag(np.full(8, 0.5))


@given(st.integers(0, 10**6), st.sampled_from([0.0, 0.1]), st.booleans())
def test_it_is_feasible_and_as_near_as_weyls_inequality_allows(seed, eps, keep_zeros):
    matrix = sparse_indefinite(seed)
    projected = project_spectral(matrix, eps, keep_zeros=keep_zeros)
    assert_array_equal(projected, projected.T)
    assert np.linalg.eigvalsh(projected)[0] >= eps - 1e-12
    assert np.linalg.norm(projected - matrix, 2) == pytest.approx(eps - np.linalg.eigvalsh(matrix)[0])


def test_only_the_low_eigenvalues_move():
    matrix = sparse_indefinite(0)
    expected = np.maximum(np.linalg.eigvalsh(matrix), 0.1)
    assert_allclose(np.linalg.eigvalsh(project_spectral(matrix, 0.1)), expected)


def test_zeros_can_be_kept():
    matrix = sparse_indefinite(0)
    assert_array_equal(project_spectral(matrix, keep_zeros=True) == 0, matrix == 0)


@pytest.mark.parametrize("keep_zeros", [False, True])
def test_a_feasible_matrix_is_unchanged(keep_zeros):
    matrix = sparse_indefinite(0) + 20 * np.eye(8)
    assert_array_equal(project_spectral(matrix, keep_zeros=keep_zeros), matrix)


@pytest.mark.parametrize(
    ("matrix", "eps", "cause"),
    [([[1, 2]], 0, "square"), ([[np.nan]], 0, "NaN"), ([[1, 2], [0, 1]], 0, "symmetric"), ([[1]], -1, "eps")],
)
def test_bad_input_is_named(matrix, eps, cause):
    with pytest.raises(RobcovError, match=cause):
        project_spectral(matrix, eps)
