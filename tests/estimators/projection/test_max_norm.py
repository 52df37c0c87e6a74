import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from robcov import project_max_norm
from robcov.estimators.projection import max_norm
from robcov.estimators.projection.douglas_rachford import negative_eigenpairs
from robcov.estimators.projection.max_norm import certified_projection


def indefinite(p, seed, noise=0.2):
    rng = np.random.default_rng(seed)
    factors, errors = rng.normal(size=(p, 3)), rng.standard_t(3, (p, p))
    return factors @ factors.T + noise * (errors + errors.T)


@pytest.mark.parametrize("gap", [0.01, 1e-4])
def test_the_certificate_brackets_the_true_distance(gap, reference):
    matrix = indefinite(15, 0)
    best = np.abs(reference.projection_as_printed(matrix, 0.02, 1e-8) - matrix).max()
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


@pytest.mark.parametrize("gap", [0.1, 0.01])
@pytest.mark.parametrize("seed", range(4))
def test_the_short_cut_is_certified_and_ignores_the_order_of_variables(monkeypatch, seed, gap):
    matrix, order = indefinite(120, seed, 0.05), np.random.default_rng(seed).permutation(120)
    matrix[:4, :4] -= 3 * np.eye(4) * (seed % 2)  # a few variables set the distance
    slow = certified_projection(matrix, 0.02, gap)
    best = certified_projection(matrix, 0.02, 1e-3)
    monkeypatch.setattr(max_norm, "SHORT_CUT", 100)
    result = certified_projection(matrix, 0.02, gap)
    assert result.gap <= gap
    assert result.distance == pytest.approx(np.abs(result.matrix - matrix).max())
    assert result.distance * (1 - result.gap) <= best.distance
    assert np.linalg.eigvalsh(result.matrix)[0] >= 0.02 - 1e-11
    assert gap < 0.1 or result.n_steps < slow.n_steps
    shuffled = project_max_norm(matrix[np.ix_(order, order)], 0.02, gap=gap)
    np.testing.assert_array_equal(shuffled, result.matrix[np.ix_(order, order)])


@pytest.mark.parametrize("shift", [0, 3, 100])
def test_negative_eigenpairs_are_those_of_the_whole_decomposition(shift):
    matrix = (indefinite(40, 1) + shift * np.eye(40)).astype(np.float32)
    values, vectors = negative_eigenpairs(matrix)
    every = np.linalg.eigvalsh(matrix)
    np.testing.assert_allclose(values, every[every < 0], atol=1e-4)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-4)
