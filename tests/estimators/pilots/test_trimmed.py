import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog

from robcov import RobcovError, TrimmedCovariance
from robcov.estimators.pilots.trimmed.pilot import MAX_VARIABLES
from robcov.simulation import draw, make_model, spectral_error


def half_sphere(d):
    if d == 2:
        angles = np.linspace(0, np.pi, 4000, endpoint=False)
        return np.c_[np.cos(angles), np.sin(angles)]
    heights = np.linspace(0, 1, 12_000)
    angles, radii = np.pi * (3 - 5**0.5) * np.arange(len(heights)), np.sqrt(1 - heights**2)
    return np.c_[radii * np.cos(angles), radii * np.sin(angles), heights]


def grid_gap(X, k, matrix):
    """The gap of `matrix` on a dense grid, and the least gap of any matrix there."""
    grid = half_sphere(X.shape[1])
    trimmed = np.sort((grid @ X.T) ** 2)[:, : len(X) - k].mean(axis=1)
    products = np.einsum("iu,iv->iuv", grid, grid).reshape(len(grid), -1)
    upper = products[:, np.triu(np.ones_like(matrix)).ravel() > 0]
    rows = np.c_[np.r_[upper, -upper], -np.ones(2 * len(grid))]
    least = linprog(np.eye(rows.shape[1])[-1], rows, np.r_[trimmed, -trimmed], bounds=(None, None)).fun
    return np.abs(products @ matrix.ravel() - trimmed).max(), least


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("distribution", ["normal", "contaminated-skewed-t"])
def test_the_fit_and_its_bounds_agree_with_a_dense_grid(d, distribution):
    X = draw(make_model("banded", d), 100, distribution)
    fitted = TrimmedCovariance(k=12, tol=0.01, standardize=False).fit(X)
    gap, least = grid_gap(X, 12, fitted.covariance_)
    assert fitted.lower_bound_ <= fitted.gap_ <= 1.011 * fitted.lower_bound_
    assert fitted.lower_bound_ == pytest.approx(least, rel=0.03)
    assert fitted.gap_ == pytest.approx(gap, rel=0.03)


def test_without_trimming_or_in_one_dimension_the_fit_is_exact():
    X = draw(make_model("banded", 3), 50, "t")
    assert_allclose(TrimmedCovariance(k=0, standardize=False).fit(X).covariance_, X.T @ X / 50)
    fitted = TrimmedCovariance(k=5, standardize=False).fit(X[:, :1])
    assert_allclose(fitted.covariance_, np.sort(X[:, 0] ** 2)[:45].mean())
    assert fitted.gap_ == 0


def test_k_is_the_slides_choice():
    X = draw(make_model("banded", 3), 1000)
    fitted = TrimmedCovariance(0.01, delta=0.1, standardize=False).fit(X)
    k_star = 10 + 1000 // 20
    trace = np.sort((X**2).sum(axis=1))[:-k_star].mean()
    norm = np.linalg.norm(TrimmedCovariance(k=k_star, standardize=False).fit(X).covariance_, 2)
    assert fitted.trace_ == pytest.approx(trace)
    assert fitted.k_ == 10 + math.ceil(3 * trace / norm + math.log(32 / 0.3))


def test_few_samples_lose_at_most_a_quarter():
    assert TrimmedCovariance().fit(draw(make_model("banded", 4), 20)).k_ == 5


@pytest.mark.parametrize("contamination", [0.0, 0.02])
@pytest.mark.parametrize(("centre", "spread"), [(1e3, 0), (30, 1), (0, 20)])
def test_two_per_cent_of_far_rows_do_little_harm_whether_declared_or_not(contamination, centre, spread):
    model = make_model("banded", 5)
    X = draw(model, 2000)
    X[:40] = np.random.default_rng(1).normal(centre, spread, (40, 5))
    fitted = TrimmedCovariance(contamination).fit(X + 8)
    assert spectral_error(fitted.covariance_, model.covariance) < 0.25 * np.linalg.norm(model.covariance, 2)


def test_heavy_tails_alone_are_not_taken_for_contamination():
    assert TrimmedCovariance().fit(np.random.default_rng(0).lognormal(size=(4000, 2))).k_ < 16


def test_duplicates_get_equal_rows():
    X = draw(make_model("banded", 3), 60)
    covariance = TrimmedCovariance().fit(np.c_[X, -2 * X[:, 0]]).covariance_
    assert_array_equal(covariance[3], -2 * covariance[0])


def test_it_works_up_to_its_limit_and_refuses_beyond():
    X = draw(make_model("hub", MAX_VARIABLES + 1), 100)
    fitted = TrimmedCovariance(k=5, tol=1.0).fit(X[:, 1:])
    assert 0 < fitted.lower_bound_ <= fitted.gap_ <= 2.001 * fitted.lower_bound_
    with pytest.raises(RobcovError, match=f"at most {MAX_VARIABLES} variables"):
        TrimmedCovariance().fit(X)


@pytest.mark.parametrize(("name", "value"), [("contamination", 0.5), ("k", 9), ("delta", 0), ("tol", 0)])
def test_an_impossible_option_is_named(name, value):
    with pytest.raises(RobcovError, match=f"^{name} must be"):
        TrimmedCovariance(**{name: value}).fit(np.eye(9)[:, :2])
