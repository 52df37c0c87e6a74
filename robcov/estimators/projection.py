"""The projection (5): the nearest matrix in the max norm whose eigenvalues are at least ε."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robcov import progress
from robcov.estimators.arrays import Floats, check_number, checked_symmetric


@dataclass(frozen=True)
class Projection:
    """No feasible matrix is nearer than `distance · (1 − gap)`."""

    matrix: Floats
    distance: float
    gap: float
    n_steps: int


def certified_projection(matrix: ArrayLike, eps: float, gap: float | None = None) -> Projection:
    S = checked_symmetric(matrix, "matrix")
    p = len(S)
    gap = gap or 0.01
    A = S - eps * np.eye(p)
    V = A.copy()
    radius = None
    for i in range(3000):
        progress.report("Projecting the pilot")
        w, Q = np.linalg.eigh(V)
        if i == 0 and w[0] >= 0:
            return Projection(S, 0.0, 0.0, 0)
        W = (Q[:, w < 0] * -w[w < 0]) @ Q[:, w < 0].T
        X = V + W
        upper = np.abs(X - A).max()
        lower = -np.vdot(W, A) / np.abs(W).sum()
        if upper - lower <= gap * upper:
            break
        radius = radius or 2 * np.abs(W).sum()
        D = X + W - A
        a = np.sort(np.abs(D).ravel())[::-1]
        theta = max(np.max((np.cumsum(a) - radius) / np.arange(1, a.size + 1)), 0)
        V += 1.6 * (A + np.clip(D, -theta, theta) - X)
    return Projection((X + X.T) / 2 + eps * np.eye(p), upper, 1 - lower / upper, i)


def project_max_norm(matrix: ArrayLike, eps: float = 1e-4) -> Floats:
    check_number("eps", eps)
    return certified_projection(matrix, eps).matrix
