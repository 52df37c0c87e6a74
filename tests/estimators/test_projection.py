import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from robcov import project_max_norm
from robcov.estimators.projection import certified_projection
from robcov.estimators.reference import projection_as_printed


def indefinite(p, seed, noise=0.2):
    rng = np.random.default_rng(seed)
    factors, errors = rng.normal(size=(p, 3)), rng.standard_t(3, (p, p))
    return factors @ factors.T + noise * (errors + errors.T)


@pytest.mark.parametrize("gap", [0.01, 1e-4])
def test_the_certificate_brackets_the_true_distance(gap):
    matrix = indefinite(15, 0)
    best = np.abs(projection_as_printed(matrix, 0.02, 1e-8) - matrix).max()
    result = certified_projection(matrix, 0.02, gap)
    assert result.gap <= gap
    assert result.distance == pytest.approx(np.abs(result.matrix - matrix).max())
    assert result.distance * (1 - result.gap) - 1e-6 <= best <= result.distance + 1e-6


@given(st.integers(1, 25), st.integers(0, 99), st.integers(-13, 1), st.sampled_from([0, 1e-6, 0.1]))
def test_the_result_is_feasible_and_ignores_the_order_of_variables(p, seed, exponent, eps):
    matrix, order = indefinite(p, seed, 10.0**exponent), np.random.default_rng(seed).permutation(p)
    result = certified_projection(matrix, eps)
    assert result.gap <= 0.01
    assert np.linalg.eigvalsh(result.matrix)[0] >= eps - 1e-11
    np.testing.assert_array_equal(result.matrix, result.matrix.T)
    shuffled = project_max_norm(matrix[np.ix_(order, order)], eps)
    np.testing.assert_array_equal(shuffled, result.matrix[np.ix_(order, order)])


def test_a_feasible_matrix_is_left_alone():
    matrix = np.array([[2.0, 1.0], [1.0, 2.0]])
    np.testing.assert_array_equal(project_max_norm(matrix, eps=0.5), matrix)
