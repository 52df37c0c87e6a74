import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import kendalltau
from sklearn.covariance import LedoitWolf

from robcov import AdaptiveThresholding, RobcovError, SampleCovariance
from robcov.estimators.splits import random_parts, subject_codes
from robcov.estimators.thresholding.rules import threshold
from robcov.settings import PILOTS, RULES
from robcov.simulation import Model, draw, edge_recovery

PAIRS = np.kron(np.eye(15), [[1, 0.7], [0.7, 1]])
MODEL = Model(PAIRS, np.linalg.inv(PAIRS), PAIRS == 0.7)
X = draw(MODEL, 120, "t")


@pytest.mark.parametrize("pilot", [*PILOTS, LedoitWolf()], ids=str)
def test_every_pilot_can_be_cross_validated(pilot):
    fitted = AdaptiveThresholding(pilot, n_folds=3).fit(draw(MODEL, 120)[:, :4])
    assert fitted.adjacency_[MODEL.adjacency[:4, :4]].all()
    assert not fitted.adjacency_.diagonal().any()
    assert_allclose(fitted.covariance_, threshold(fitted.pilot_covariance_, 120, lam=fitted.lam_))


def test_a_given_lambda_is_used_without_cross_validation():
    fitted = AdaptiveThresholding("sample", rule="scad", lam=1.5, epsilon=1.0).fit(X)
    expected = threshold(SampleCovariance().fit(X).covariance_, 120, lam=1.5, rule="scad", epsilon=1.0)
    assert_allclose(fitted.covariance_, expected)
    assert (fitted.lam_, fitted.curve_) == (1.5, None)


@pytest.mark.parametrize("rule", RULES)
def test_the_curve_is_the_loss_on_whole_held_out_subjects(rule):
    data, subjects = X[:, :4], np.arange(120) // 4
    fitted = AdaptiveThresholding("sample", rule=rule).fit(data, groups=subjects)
    curve, pairs, losses = fitted.curve_, np.triu_indices(4, 1), []
    for fold in random_parts(subject_codes(data, subjects), 5, np.random.default_rng(0)):
        assert not set(subjects[fold]) & set(subjects[~fold])
        tau = np.array([kendalltau(data[fold, u], data[fold, v]).statistic for u, v in np.transpose(pairs)])
        sparse = [threshold(np.corrcoef(data[~fold].T), 96, lam=lam, rule=rule)[pairs] for lam in curve.lams]
        losses.append(np.mean((sparse - np.sin(np.pi / 2 * tau)) ** 2, axis=1))
    assert_allclose(curve.losses, np.mean(losses, axis=0))
    assert_allclose(curve.standard_errors, np.std(losses, axis=0, ddof=1) / 5**0.5)
    assert curve.losses[curve.lams == fitted.lam_] == pytest.approx(curve.losses.min())


@pytest.mark.parametrize("outlier", [1, 1e9])
def test_cross_validation_finds_the_true_pairs_despite_an_outlier(outlier):
    data = X.copy()
    data[0] *= outlier
    assert edge_recovery(AdaptiveThresholding().fit(data).adjacency_, MODEL.adjacency).f1 > 0.9


def test_independent_noise_gives_hardly_any_pairs():
    assert AdaptiveThresholding().fit(np.random.default_rng(0).normal(size=(100, 40))).adjacency_.sum() <= 4


@pytest.mark.parametrize("standardize", [True, False])
def test_the_projection_removes_negative_eigenvalues_and_keeps_the_network(standardize):
    plain, projected = (
        AdaptiveThresholding(lam=0.7, project=project, standardize=standardize).fit(X[:15])
        for project in (False, True)
    )
    assert np.linalg.eigvalsh(plain.covariance_)[0] < -0.01
    assert np.linalg.eigvalsh(projected.covariance_)[0] > -1e-12
    assert_array_equal(projected.adjacency_, plain.adjacency_)


@pytest.mark.parametrize(("name", "value"), [("rule", "firm"), ("lam", -1), ("epsilon", 3), ("n_folds", 1)])
def test_an_impossible_option_is_named(name, value):
    with pytest.raises(RobcovError, match=f"{name} must be"):
        AdaptiveThresholding(**{name: value}).fit(X)
