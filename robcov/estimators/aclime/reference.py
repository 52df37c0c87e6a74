"""The convex programs written as printed, in cvxpy: slow, and the reference for our own solvers."""

import cvxpy as cp
import numpy as np

from robcov.estimators.arrays import Floats
from robcov.estimators.scaling import rate

_EXACT = {"solver": cp.HIGHS, "primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


def _least_l1(omega: cp.Variable, constraints: list[cp.Constraint]) -> Floats:
    with np.errstate(invalid="ignore"):  # cvxpy multiplies a free variable's infinite bounds by zero
        cp.Problem(cp.Minimize(cp.norm1(omega)), constraints).solve(**_EXACT)
    return np.asarray(omega.value)


def first_stage(sigma: Floats, n_samples: int, delta: float, v: int) -> float:
    """ω_vv of (6), cut as in (7)."""
    r, omega, unit = rate(n_samples, len(sigma)), cp.Variable(len(sigma)), np.eye(len(sigma))[v]
    if sigma[v, v] > 1 / r:
        return r
    bound = delta * r * sigma.diagonal().max() * omega[v]
    return float(_least_l1(omega, [cp.norm_inf(sigma @ omega - unit) <= bound, omega[v] >= 0])[v])


def second_stage(sigma: Floats, n_samples: int, lam: float, delta: float, v: int) -> Floats:
    """Column v of (8)."""
    omega, unit = cp.Variable(len(sigma)), np.eye(len(sigma))[v]
    widths = np.sqrt(sigma.diagonal() * first_stage(sigma, n_samples, delta, v))
    return _least_l1(omega, [cp.abs(sigma @ omega - unit) <= lam * rate(n_samples, len(sigma)) * widths])


def aclime_as_printed(sigma: Floats, n_samples: int, *, lam: float, delta: float = 2.0) -> Floats:
    """(6)-(9)."""
    columns = np.column_stack([second_stage(sigma, n_samples, lam, delta, v) for v in range(len(sigma))])
    return np.where(np.abs(columns) <= np.abs(columns.T), columns, columns.T)


def projection_as_printed(matrix: Floats, eps: float, accuracy: float = 1e-6) -> Floats:
    """(5), by SCS."""
    sigma = cp.Variable(matrix.shape, symmetric=True)
    problem = cp.Problem(cp.Minimize(cp.max(cp.abs(sigma - matrix))), [sigma >> eps * np.eye(len(matrix))])
    problem.solve(solver=cp.SCS, eps=accuracy)
    return np.asarray(sigma.value)
