"""Awkward data give a result whose optimality conditions hold."""

import re

import numpy as np
import pytest
from scipy.optimize import linprog

from robcov import ACLIME, RobcovError
from robcov.estimators.pilots.named import aclime_input
from robcov.estimators.scaling import rate
from robcov.settings import PILOTS
from tests.estimators.awkward import CASES, awkward

EXTREMES = [0.05, 0.5, 1, 2, 100]


def pilot_for(X, rng):
    return str(rng.choice([name for name in PILOTS if name != "trimmed" or X.shape[1] <= 3]))


def assert_sound(fitted, seed):
    assert np.isfinite(fitted.precision_).all(), seed
    assert np.abs(fitted.partial_correlation_).max() <= 1, seed


def test_awkward_data_give_an_optimal_result():
    for seed in range(CASES):
        X, rng = awkward(seed), np.random.default_rng([seed, 1])
        pilot, (lam, delta) = pilot_for(X, rng), rng.choice(EXTREMES, 2)
        assert_sound(ACLIME(pilot, lam=lam, delta=delta).fit(X), seed)

        source = aclime_input(pilot, X[:, np.ptp(X, axis=0) > 0])
        sigma, path = source.matrix, source.path(delta)
        columns, v = path.second_stage(lam), rng.integers(len(sigma))
        units = np.eye(len(sigma))
        bounds = lam * rate(len(X), len(sigma)) * np.sqrt(np.outer(sigma.diagonal(), path.first_stage))
        assert (np.abs(sigma @ columns - units) <= bounds + 1e-8).all(), seed
        rows = np.block([[sigma, -sigma], [-sigma, sigma]])
        best = linprog(np.ones(len(rows)), rows, np.r_[bounds[:, v] + units[v], bounds[:, v] - units[v]]).fun
        assert np.abs(columns[:, v]).sum() <= best * (1 + 1e-6) + 1e-9, seed
        assert np.isfinite(path.nearest_lam_for_edges(5)), seed


@pytest.mark.parametrize("seed", [100005, 101841, 107741, 108697])
def test_huge_cells_that_nearly_tie_genes_give_a_result(seed):
    """These paths pass through a basis whose condition number is about 1e9."""
    rng = np.random.default_rng(seed)
    n, p = rng.choice([5, 6, 10]), 25
    X = (rng.standard_t(3, (n, p)) + rng.normal(size=(n, 1))).round()
    X[rng.random(X.shape) < rng.choice([0, 0.8])] = 0
    X[rng.integers(n, size=3), rng.integers(p, size=3)] = 10.0 ** rng.integers(5, 12)
    X[:, rng.integers(p, size=3)] = X[:, [0]]
    assert_sound(ACLIME("sample", lam=rng.choice([0.05, 0.5])).fit(X), seed)


def test_awkward_data_can_be_cross_validated():
    for seed in range(CASES // 20):
        X, rng = awkward(seed, widths=(4, 8)), np.random.default_rng([seed, 1])
        assert_sound(ACLIME(pilot_for(X, rng), refit=seed % 2 == 0).fit(X), seed)


def test_awkward_data_in_their_own_units_give_a_result_or_its_cause():
    causes = []
    for seed in range(CASES // 2):
        X, rng = awkward(seed), np.random.default_rng([seed, 1])
        pilot, (lam, delta) = pilot_for(X, rng), rng.choice(EXTREMES, 2)
        try:
            assert_sound(ACLIME(pilot, lam=lam, delta=delta, standardize=False).fit(X), seed)
        except RobcovError as error:
            causes.append(str(error))
    assert len(causes) < CASES // 4
    assert [cause for cause in causes if not re.search("[Ss]tandardi[sz]e", cause)] == []
