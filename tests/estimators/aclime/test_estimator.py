import numpy as np
import pandas as pd
import pytest
from sklearn.covariance import LedoitWolf
from sklearn.utils.estimator_checks import parametrize_with_checks

import robcov
from robcov import (
    ACLIME,
    AdaptiveThresholding,
    Analysis,
    HuberCovariance,
    RobcovError,
    SampleCovariance,
    aclime,
)
from robcov.estimators.aclime.cross_validation import held_out_folds
from robcov.settings import PILOTS
from robcov.simulation import draw, edge_recovery, make_model

MODEL = make_model("scale-free", 20, seed=1)


@parametrize_with_checks(
    [ACLIME(n_folds=2, delta=2), ACLIME("sample", lam=1), HuberCovariance(), SampleCovariance()]
)
def test_follows_the_estimator_protocol(estimator, check):
    check(estimator)


@pytest.mark.parametrize("pilot", ["sample", "huber", "kendall", "median-of-means", "weighted"])
def test_units_offsets_and_order_change_no_edge(pilot):
    X, rng = (
        Analysis().replace(source={"study": "bladder"}, preparation={"correct": False}).values,
        np.random.default_rng(0),
    )
    genes, units = rng.permutation(X.shape[1]), 10 ** rng.uniform(-6, 6, X.shape[1])
    moved = ((X + rng.normal(0, 50, X.shape[1])) * units)[rng.permutation(len(X))][:, genes]
    plain, other = ACLIME(pilot, n_edges=100).fit(X), ACLIME(pilot, n_edges=100).fit(moved)
    assert plain.adjacency_.sum() == 200
    np.testing.assert_array_equal(other.adjacency_, plain.adjacency_[np.ix_(genes, genes)])
    expected = (plain.precision_ / np.outer(units, units))[np.ix_(genes, genes)]
    np.testing.assert_allclose(other.precision_, expected, rtol=0.01)


def test_without_standardising_it_is_the_printed_estimator():
    X = draw(MODEL, 50) * np.linspace(0.5, 2, 20)
    expected = aclime(np.cov(X.T, bias=True) + np.eye(20) / 50, 50, lam=0.7)
    np.testing.assert_allclose(ACLIME("sample", lam=0.7, standardize=False).fit(X).precision_, expected)


@pytest.mark.parametrize("pilot", [*PILOTS, LedoitWolf()])
def test_every_pilot_can_be_tuned_and_cross_validated(pilot):
    model = make_model("scale-free", 5, seed=1)
    fitted = ACLIME(pilot, refit=True, n_folds=3).fit(X := draw(model, 400))
    assert edge_recovery(fitted.adjacency_, model.adjacency).recall == 1
    best = ACLIME(pilot, lam=fitted.curve_.best_lam, delta=fitted.curve_.best_delta).fit(X)
    assert edge_recovery(best.adjacency_, model.adjacency).recall == 1


@pytest.mark.parametrize("n_edges", [3, 19, 120])
def test_the_refit_is_the_maximum_likelihood_fit_on_the_edges(n_edges):
    X = draw(MODEL, 15) * np.arange(1, 21)
    fitted = ACLIME("sample", n_edges=n_edges, refit=True).fit(X)
    covariance = np.cov(X.T, bias=True) * (1 + np.eye(20) / 15)
    free = fitted.adjacency_ | np.eye(20, dtype=bool)
    np.testing.assert_array_equal(fitted.precision_ != 0, free)
    np.testing.assert_allclose(np.linalg.inv(fitted.precision_)[free], covariance[free], rtol=1e-4)
    assert np.linalg.eigvalsh(fitted.precision_)[0] > 0


def test_an_outlier_does_not_capture_the_cross_validation():
    X = draw(MODEL, 300)
    clean = ACLIME(delta=2, refit=True).fit(X).curve_
    X[0, :5] = 1e9
    spoilt = ACLIME(delta=2, refit=True).fit(X)
    assert spoilt.curve_.best_lam == pytest.approx(clean.best_lam, rel=0.25)
    assert edge_recovery(spoilt.adjacency_, MODEL.adjacency).f1 > 0.8


def test_folds_keep_subjects_whole():
    subjects = np.arange(60) // 6
    folds = held_out_folds(subjects, 5, 0)
    assert sorted(subject for fold in folds for subject in set(subjects[fold])) == list(range(10))


def test_projection_makes_the_estimate_semidefinite():
    X = draw(make_model("banded", 30), 100, "t")
    assert np.linalg.eigvalsh(ACLIME(lam=0.1).fit(X).precision_)[0] < -1e-3
    assert np.linalg.eigvalsh(ACLIME(lam=0.1, project=True).fit(X).precision_)[0] > -1e-9


def test_a_constant_variable_is_set_aside_by_name():
    table = pd.DataFrame(draw(MODEL, 60)).add_prefix("g")
    fitted = ACLIME(n_edges=10).fit(table.assign(flat=0.1))
    assert list(fitted.constant_features_) == ["flat"]
    np.testing.assert_array_equal(fitted.precision_[:20, :20], ACLIME(n_edges=10).fit(table).precision_)
    assert not fitted.precision_[20].any()


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"lam": 1, "n_edges": 3}, "not both"), ({"delta": 0}, "delta"), ({"pilot": "hubert"}, "pilot must be")],
)
def test_an_impossible_option_is_named(options, cause):
    with pytest.raises(RobcovError, match=cause):
        ACLIME(**options).fit(draw(MODEL, 30))


def test_subjects_reach_the_blocks_of_the_median_of_means():
    X, subjects = draw(MODEL, 120), np.arange(120) // 6
    X[:6, :2] = 1e3 * np.arange(1, 7)[:, None]  # spread over the blocks, one subject would spoil most of them
    pilot = AdaptiveThresholding("median-of-means", lam=0).fit(X, groups=subjects).pilot_covariance_
    assert np.abs(pilot).max() < 10
    assert ACLIME("median-of-means", lam=1).fit(X, groups=subjects).precision_.diagonal().min() > 0.05


def test_a_subclass_of_a_pilot_is_fitted_by_its_own_fit():
    class Identity(robcov.HuberCovariance):
        def fit(self, X, y=None):
            self.covariance_ = np.eye(X.shape[1])
            return self

    X = np.random.default_rng(0).normal(size=(80, 6)).cumsum(axis=1)
    assert robcov.ACLIME(robcov.HuberCovariance(), lam=0.5).fit(X).adjacency_.any()
    assert not robcov.ACLIME(Identity(), lam=0.5).fit(X).adjacency_.any()
