"""The threshold rules τ of section 2, and the entrywise thresholds (3)."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, check_choice, check_number, checked_symmetric
from robcov.estimators.network import Network
from robcov.estimators.scaling import rate
from robcov.settings import RULES

LASSO_POWER = 4  # η of the adaptive lasso rule
SCAD_A = 3.7


def apply_rule(values: ArrayLike, thresholds: ArrayLike, rule: str) -> Floats:
    """τ_t(z) for each value z and its threshold t."""
    check_choice("rule", rule, RULES)
    z, t = np.broadcast_arrays(np.asarray(values, dtype=np.float64), np.asarray(thresholds, dtype=np.float64))
    kept = np.abs(z) > t
    result = np.zeros(z.shape)
    result[kept] = z[kept] * _share_kept(t[kept] / np.abs(z[kept]), rule)
    return result


def _share_kept(ratio: Floats, rule: str) -> Floats | float:
    """τ_t(z) / z, given t / |z| < 1."""
    if rule == "soft":
        return 1 - ratio
    if rule == "adaptive-lasso":
        return 1 - ratio**LASSO_POWER
    if rule == "scad":
        return np.clip((SCAD_A - 1 - SCAD_A * ratio) / (SCAD_A - 2), 1 - ratio, 1)
    return 1.0


def threshold(
    covariance: ArrayLike, n_samples: int, *, lam: float, rule: str = "hard", epsilon: float = 2.0
) -> Floats:
    """Apply `rule` off the diagonal at λ √(σ_uu σ_vv) (log p / n)^(ε / (2 + ε)), which is (3) at ε = 2.

    Parameters
    ----------
    covariance : array of shape (p, p)
    n_samples : int
    lam : float
    rule : {"hard", "soft", "adaptive-lasso", "scad"}, default="hard"
    epsilon : float, default=2.0

    Examples
    --------
    >>> robcov.threshold([[1, 0.1], [0.1, 1]], 50, lam=2.0).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
    matrix = checked_symmetric(covariance, "covariance")
    check_number("n_samples", n_samples, whole=True)
    if lam != 0:
        check_number("lam", lam)
    if matrix.diagonal().min() < 0:
        raise RobcovError("covariance has a negative variance. Project it first, or use another pilot.")
    scale = np.sqrt(matrix.diagonal())
    thresholded = apply_rule(
        matrix, lam * rate(n_samples, len(matrix), epsilon) * np.outer(scale, scale), rule
    )
    np.fill_diagonal(thresholded, matrix.diagonal())
    return thresholded


def level_for_edges(correlation: Floats, n_edges: int) -> float:
    """A threshold midway between the `n_edges`-th largest correlation, by size, and the next smaller one."""
    sizes = np.abs(correlation[~np.tri(len(correlation), dtype=bool)])
    if n_edges == 0:
        return float(sizes.max(initial=0.0))
    position = max(len(sizes) - n_edges, 0)
    weakest = np.partition(sizes, position)[position]
    return float(weakest + sizes.max(where=sizes < weakest, initial=0.0)) / 2


def thresholded_network(correlation: Floats, level: float, rule: str, lam: float, method: str) -> Network:
    """The pairs whose correlation passes `level`, weighted by what the rule leaves of it."""
    rows, columns = np.nonzero(np.triu(np.abs(correlation) > level, 1))
    weights = {"correlation": np.clip(apply_rule(correlation[rows, columns], level, rule), -1, 1)}
    return Network(method, pd.RangeIndex(len(correlation)), rows, columns, weights, lam).strongest_first()
