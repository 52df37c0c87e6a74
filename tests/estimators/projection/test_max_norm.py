import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from robcov import ACLIME, HuberCovariance, project_max_norm
from robcov.estimators.projection import douglas_rachford, max_norm
from robcov.estimators.projection.eigenpairs import negative_eigenpairs
from robcov.estimators.projection.max_norm import certified_projection
from robcov.estimators.scaling import to_correlation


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


def huber_pilot(p, seed=0):
    """Of far more variables than samples, with a few wild ones."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(20, 2)) @ rng.normal(size=(2, 200)) + rng.normal(size=(20, 200))
    X[:, :8] = 0.1 * X[:, :8] + 3 * rng.normal(size=(20, 8)) * (rng.random((20, 8)) < 0.3)
    return to_correlation(HuberCovariance().fit(X).covariance_)[0][:p, :p]


def test_the_solution_has_the_highest_diagonal_and_the_least_squared_change():
    cvxpy = pytest.importorskip("cvxpy")
    pilot = huber_pilot(30)
    result = certified_projection(pilot, 0.05)
    change = cvxpy.Variable(pilot.shape, symmetric=True)
    box = [cvxpy.abs(change) <= result.distance, cvxpy.diag(change) == result.distance]
    cvxpy.Problem(
        cvxpy.Minimize(cvxpy.sum_squares(change)), [pilot + change >> 0.05 * np.eye(30), *box]
    ).solve()
    np.testing.assert_allclose(np.diag(result.matrix - pilot), result.distance, rtol=0.01)
    assert np.linalg.norm(result.matrix - pilot - change.value) < 0.1 * np.linalg.norm(change.value)


@pytest.mark.parametrize("seed", range(3))
def test_following_the_eigenvectors_gives_the_same_certified_matrix(monkeypatch, seed):
    pilot, order = huber_pilot(200, seed), np.random.default_rng(seed).permutation(200)
    exact, best = certified_projection(pilot, 0.05, 0.1), certified_projection(pilot, 0.05, 0.01)
    monkeypatch.setattr(max_norm, "_SMALL", 100)
    monkeypatch.setattr(douglas_rachford, "_FEW", 0.25)
    result = certified_projection(pilot, 0.05, 0.1)
    assert result.gap <= 0.1
    assert result.distance == pytest.approx(np.abs(result.matrix - pilot).max())
    assert result.distance * (1 - result.gap) <= best.distance
    assert np.linalg.eigvalsh(result.matrix)[0] >= 0.05 - 1e-11
    assert 0 < np.linalg.norm(result.matrix - exact.matrix) < 0.2 * np.linalg.norm(exact.matrix - pilot)
    shuffled = project_max_norm(pilot[np.ix_(order, order)], 0.05, gap=0.1)
    np.testing.assert_array_equal(shuffled, result.matrix[np.ix_(order, order)])


def test_the_gap_has_no_jump():
    gaps = np.array([max_norm.default_gap(p) for p in range(1, 5001)])
    assert (gaps[499], gaps[-1]) == pytest.approx((0.01, 0.1))
    assert np.max(gaps[1:] / gaps[:-1]) < 1.005


def test_one_more_gene_keeps_the_network_where_the_method_changes_its_way():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 30)) @ rng.normal(size=(30, 501)) / 4 + rng.standard_t(3, (40, 501))
    fewer, more = (ACLIME(n_edges=100).fit(X[:, :p]).adjacency_[:500, :500] for p in (500, 501))
    assert (fewer & more).sum() // 2 >= 90


@pytest.mark.parametrize("shift", [0, 3, 100])
def test_negative_eigenpairs_are_those_of_the_whole_decomposition(shift):
    matrix = (indefinite(40, 1) + shift * np.eye(40)).astype(np.float32)
    values, vectors = negative_eigenpairs(matrix)
    every = np.linalg.eigvalsh(matrix)
    np.testing.assert_allclose(values, every[every < 0], atol=1e-4)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-4)
