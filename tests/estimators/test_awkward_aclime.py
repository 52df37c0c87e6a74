"""Awkward data give a result whose optimality conditions hold. ROBCOV_AWKWARD_CASES sets how many."""

import os

import numpy as np
from scipy.optimize import linprog

from robcov import ACLIME
from robcov.estimators.pilots import aclime_input
from robcov.estimators.scaling import rate


def awkward(rng):
    n, p = rng.choice([5, 6, 10, 30]), rng.choice([2, 3, 8, 25])
    X = rng.standard_t(3, (n, p)) + rng.uniform(0, 3) * rng.normal(size=(n, 1))
    whole, zeros, steady, huge, duplicate, scales = rng.random(6) < 0.35
    if whole:
        X = X.round()
    if zeros:
        X[rng.random(X.shape) < 0.8] = 0
    if steady:
        X[:, 0] = 8 + 1e-12 * X[:, 0]
    if huge:
        X[0, -1] = 1e9
    if duplicate:
        X[:, rng.integers(p, size=3)] = X[:, [0]]
    X[1, :2] += np.ptp(X[:, :2], axis=0) == 0
    return X * 10 ** rng.uniform(-8, 8, p) if scales else X


def test_awkward_data_give_an_optimal_result():
    for seed in range(int(os.environ.get("ROBCOV_AWKWARD_CASES", 200))):
        rng = np.random.default_rng(seed)
        X = awkward(rng)
        pilot = str(rng.choice(["sample", "huber", "kendall", "spearman", "median-of-means", "weighted"]))
        lam, delta = rng.choice([0.05, 0.5, 1, 2, 100], 2)
        fitted = ACLIME(pilot, lam=lam, delta=delta).fit(X)
        assert np.isfinite(fitted.precision_).all(), seed
        assert np.abs(fitted.partial_correlation_).max() <= 1, seed

        source = aclime_input(pilot, X[:, np.ptp(X, axis=0) > 0])
        sigma, path = source.matrix, source.path(delta)
        column, unit = path.second_stage(lam)[:, 0], np.eye(len(sigma))[0]
        bounds = lam * rate(len(X), len(sigma)) * np.sqrt(sigma.diagonal() * path.first_stage[0])
        rows = np.block([[sigma, -sigma], [-sigma, sigma]])
        best = linprog(np.ones(len(rows)), rows, np.concatenate([bounds + unit, bounds - unit])).fun
        assert (np.abs(sigma @ column - unit) <= bounds + 1e-8).all(), seed
        assert np.abs(column).sum() <= best * (1 + 1e-6) + 1e-9, seed
        assert np.isfinite(path.nearest_lam_for_edges(5)), seed
