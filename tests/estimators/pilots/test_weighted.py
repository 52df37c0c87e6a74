import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from robcov import WeightedCovariance
from robcov.estimators.scaling import to_correlation
from robcov.simulation import contaminate_cells, contaminate_samples, draw, make_model, max_error

MODEL = make_model("banded", 40)


def correlation(X):
    return to_correlation(WeightedCovariance().fit(X).covariance_)[0]


@parametrize_with_checks([WeightedCovariance()])
def test_follows_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize("p", [2, 40])
def test_estimates_the_covariance_of_normal_data(p):
    estimate = WeightedCovariance().fit(draw(MODEL, 20_000)[:, :p]).covariance_
    truth = MODEL.covariance[:p, :p]
    assert max_error(to_correlation(estimate)[0], to_correlation(truth)[0]) < 0.06
    assert np.diag(estimate) == pytest.approx(np.diag(truth), rel=0.1)


@pytest.mark.parametrize("spoil", [contaminate_samples, contaminate_cells])
def test_bad_values_hardly_move_the_correlations(spoil):
    X = draw(MODEL, 400)
    spoilt = spoil(X, 0.02, seed=1).values
    assert max_error(correlation(spoilt), correlation(X)) < 0.1
    assert max_error(np.corrcoef(spoilt.T), np.corrcoef(X.T)) > 0.2


def test_drops_the_bad_samples_and_no_others():
    spoilt = contaminate_samples(draw(MODEL, 100), 0.1, seed=1)
    weights = WeightedCovariance().fit(spoilt.values).sample_weights_
    assert (weights[spoilt.bad] == 0).all()
    assert weights[~spoilt.bad].min() > 0.6
    assert weights.max() == 1


def test_is_positive_semidefinite_with_more_genes_than_samples():
    assert np.linalg.eigvalsh(correlation(draw(MODEL, 10, "t")))[0] > -1e-12


def test_follows_units_offsets_and_order():
    rng = np.random.default_rng(0)
    X, units, genes = draw(MODEL, 30, "t"), rng.uniform(-9, 9, 40), rng.permutation(40)
    expected = WeightedCovariance().fit(X).covariance_ * np.outer(units, units)
    changed = WeightedCovariance().fit(rng.permutation(X * units + 100)[:, genes]).covariance_
    np.testing.assert_allclose(changed, expected[np.ix_(genes, genes)], atol=1e-8)


def test_only_a_constant_gene_has_no_variance():
    X = draw(MODEL, 50)
    X[:, 0], X[1:, 1] = 3.0, 0.0
    assert np.flatnonzero(np.diag(WeightedCovariance().fit(X).covariance_) == 0).tolist() == [0]
