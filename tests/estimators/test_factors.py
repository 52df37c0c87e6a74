import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression

from robcov.estimators.factors import HiddenFactors, falling


@given(st.lists(st.floats(0, 100), min_size=1))
def test_the_falling_sequence_is_scipys(values):
    expected = isotonic_regression(values, increasing=False).x
    np.testing.assert_allclose(falling(np.array(values)), expected, atol=1e-9)


def study(scores, n_reference, own_strengths):
    rng, n = np.random.default_rng(0), len(scores)
    reference = rng.normal(size=(n, n_reference)) + scores * [3, 1.5, 0.5] @ rng.normal(size=(3, n_reference))
    own = rng.normal(size=(n, 80)) + scores * own_strengths @ rng.normal(size=(3, 80))
    return HiddenFactors.of(reference, np.empty((n, 0))), own


NORMAL = np.random.default_rng(1).normal(size=(60, 3))
SKEWED = np.random.default_rng(1).exponential(size=(2000, 3))


@pytest.mark.parametrize(
    ("scores", "n_reference", "strengths"),
    [(NORMAL, 2000, [2, 2, 2]), (SKEWED, 1000, [3, 1.5, 0.5])],
    ids=["followed more closely than by the reference", "skewed, in more samples than genes"],
)
def test_damping_leaves_the_correlations_of_independent_variables(scores, n_reference, strengths):
    factors, X = study(scores, n_reference, strengths)
    own = factors.among(factors.parts(X))
    assert own.strong.shape[1] == 3
    assert 3 <= own.spent < 3 + 0.01 * len(X)
    correlations = np.corrcoef(own.damp(X).T)[np.triu_indices(80, 1)]
    assert np.mean(correlations**2) == pytest.approx(1 / len(X), rel=0.15)


def test_constant_variables_stay_as_they_are():
    factors, constant = study(NORMAL, 600, [0, 0, 0])[0], np.ones((60, 2))
    own = factors.among(parts := factors.parts(constant))
    np.testing.assert_allclose(own.damp(constant), constant)
    assert not own.loadings(parts).any()
