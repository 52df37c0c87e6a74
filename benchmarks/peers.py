"""Other solvers of the same problems, each used as well as we know how."""

import highspy
import numpy as np
from scipy import sparse

from robcov.estimators.scaling import rate, to_correlation


class Highs:
    """Stage two, (8), in HiGHS: one reused model with two-sided rows, no presolve, and warm starts."""

    def __init__(self, sigma: np.ndarray, n_samples: int, first_stage: np.ndarray) -> None:
        p = self.p = len(sigma)
        self.widths = rate(n_samples, p) * np.sqrt(np.outer(first_stage, sigma.diagonal()))
        matrix = sparse.csc_array(np.hstack([sigma, -sigma]))
        program = highspy.HighsLp()
        program.num_col_, program.num_row_ = 2 * p, p
        program.col_cost_, program.col_lower_ = np.ones(2 * p), np.zeros(2 * p)
        program.col_upper_ = np.full(2 * p, highspy.kHighsInf)
        program.row_lower_, program.row_upper_ = -np.ones(p), np.ones(p)
        program.a_matrix_.start_, program.a_matrix_.index_ = matrix.indptr, matrix.indices
        program.a_matrix_.value_ = matrix.data
        self.solver = highspy.Highs()
        for option, value in {"output_flag": False, "presolve": "off", "threads": 1}.items():
            self.solver.setOptionValue(option, value)
        self.solver.passModel(program)

    def column(self, v: int, lams: list[float], *, fresh: bool = False) -> list[np.ndarray]:
        """Column v at each λ, from the last basis, or with `fresh` from the empty one."""
        unit, rows, solutions = np.eye(1, self.p, v)[0], np.arange(self.p, dtype=np.int32), []
        if fresh:
            self.solver.setBasis()
        for lam in lams:
            bounds = lam * self.widths[v]
            self.solver.changeRowsBounds(self.p, rows, unit - bounds, unit + bounds)
            self.solver.run()
            parts = np.asarray(self.solver.getSolution().col_value)
            solutions.append(parts[: self.p] - parts[self.p :])
        return solutions


def numpy_huber_moments(X: np.ndarray, h: float) -> np.ndarray:
    """(10) for all products, by Newton steps on blocks that fit the cache, dropping what has converged."""
    variables = np.ascontiguousarray(X.T)
    rows, columns = np.triu_indices(len(variables))
    moments, block = np.empty((len(variables),) * 2), 50_000 // len(X)
    for start in range(0, len(rows), block):
        u, v = rows[start : start + block], columns[start : start + block]
        products, active, mu = variables[u] * variables[v], np.arange(len(u)), np.zeros(len(u))
        for _ in range(100):
            residuals = products - mu[active, None]
            clipped = np.clip(residuals, -h, h)
            shift = clipped.sum(axis=1) / np.maximum((clipped == residuals).sum(axis=1), 1)
            mu[active] += shift
            moving = np.abs(shift) > 1e-12
            active, products = active[moving], products[moving]
            if not active.size:
                break
        moments[u, v] = moments[v, u] = mu
    return moments


def partial_correlation(precision: np.ndarray) -> np.ndarray:
    """−ω_uv / √(ω_uu ω_vv), with ones on the diagonal."""
    partial = 0.0 - to_correlation(precision)[0]
    np.fill_diagonal(partial, 1.0)
    return partial
