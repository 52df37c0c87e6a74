"""Every variable's sparse regression on all the others, from a correlation matrix."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from robcov.estimators.arrays import Floats, Ints
from robcov.kernels import kernel, step
from robcov.parallel import run_slices

RIDGE = 0.02  # makes the solution unique, also for duplicate variables
TOLERANCE = 1e-7  # on the optimality conditions


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """Row v of each matrix belongs to the regression of variable v."""

    coefficients: sparse.csr_array
    residual_sd: Floats
    signals: Floats
    """Each variable's covariance with what the rest leave unexplained of v, in units of `residual_sd`."""

    def criterion(self, price: float) -> float:
        """An information criterion, lower for a better fit, with this `price` for each coefficient."""
        return float(2 * np.log(self.residual_sd).sum() + price * self.coefficients.nnz)


def look_alikes(correlation: Floats, n: float, n_varying: int) -> float:
    """A typical variable's squared correlations beyond chance, summed. A lasso chooses among them by luck."""
    per_variable = (np.vdot(correlation, correlation) - len(correlation)) / max(n_varying, 1)
    return max(per_variable - (n_varying - 1) / max(n - 1, 1), 0)


def fit_neighbourhoods(correlation: Floats, penalties: Floats, relief: sparse.csr_array) -> Neighbourhoods:
    """For each v, minimise ½bᵀGb − bᵀG[v] + Σᵤ |bᵤ| penalties[v] / (1 + relief[v, u]) with b[v] = 0.

    G is the correlation matrix with `RIDGE` added to its diagonal.
    """
    p = len(correlation)
    signals, residual_sd = np.empty((p, p)), np.empty(p)

    def fit_slice(start: int, stop: int) -> sparse.csr_array:
        rows = slice(start, stop)
        limits = penalties[rows, None] / (1 + relief[rows].toarray())
        coefficients = np.zeros_like(limits)
        _regress(correlation, start, limits, coefficients, signals[rows], residual_sd[rows])
        return sparse.csr_array(coefficients)

    parts = run_slices(fit_slice, p, max(1, 200_000 // p), "Regressing each gene on the others")
    return Neighbourhoods(sparse.vstack(parts), residual_sd, signals)


@step
def _move(coefficient: float, slope: float, limit: float) -> float:
    """The best change to one coefficient, which is zero at the optimum."""
    free = coefficient + slope / (1 + RIDGE)
    return -coefficient + free - min(max(free, -limit / (1 + RIDGE)), limit / (1 + RIDGE))


@step
def _descend(correlation: Floats, members: Ints, work: Floats, size: int, tolerance: float) -> None:
    """Greedy coordinate descent on a working set, whose coefficients, slopes and limits are in `work`."""
    while True:
        best, change = 0, 0.0
        for i in range(size):
            move = _move(work[0, i], work[1, i], work[2, i])
            if abs(move) > abs(change):
                best, change = i, move
        if abs(change) <= tolerance:
            return
        work[0, best] += change
        work[1, best] -= change * RIDGE
        row = correlation[members[best]]
        for i in range(size):
            work[1, i] -= change * row[members[i]]


@step
def _slopes(correlation: Floats, v: int, b: Floats, members: Ints, size: int, slopes: Floats) -> None:
    """G[v] − Gb, the negative gradient."""
    for u in range(len(b)):
        slopes[u] = correlation[v, u] - RIDGE * b[u]
    for member in members[:size]:
        if b[member] != 0:
            coefficient, row = b[member], correlation[member]
            for u in range(len(b)):
                slopes[u] -= coefficient * row[u]


@step
def _regress_one(
    correlation: Floats, v: int, limits: Floats, b: Floats, slopes: Floats, members: Ints, work: Floats
) -> None:
    """Descend on the variables that are in the model or want to be, until no other wants to be."""
    size = 0
    while True:
        _slopes(correlation, v, b, members, size, slopes)
        size, worst = 0, 0.0
        for u in range(len(b)):
            if (b[u] != 0 or abs(slopes[u]) > limits[u]) and u != v:
                members[size], work[0, size], work[1, size], work[2, size] = u, b[u], slopes[u], limits[u]
                worst = max(worst, abs(_move(b[u], slopes[u], limits[u])))
                size += 1
        if worst <= TOLERANCE:
            return
        # The first set is large and mostly idle, so it gets only a rough solution.
        _descend(correlation, members, work, size, worst / 20 if worst > 0.05 else TOLERANCE / 2)
        for i in range(size):
            b[members[i]] = work[0, i]


@kernel
def _regress(
    correlation: Floats,
    start: int,
    limits: Floats,
    coefficients: Floats,
    signals: Floats,
    residual_sd: Floats,
) -> None:
    p = len(correlation)
    members, work = np.empty(p, np.int64), np.empty((3, p))
    for row in range(len(limits)):
        v, b, slopes = start + row, coefficients[row], signals[row]
        _regress_one(correlation, v, limits[row], b, slopes, members, work)
        explained = 0.0
        for u in range(p):
            explained += b[u] * (correlation[v, u] + slopes[u])
        sd = residual_sd[row] = np.sqrt(1 - explained / (1 + RIDGE))
        for u in range(p):
            slopes[u] = (slopes[u] + (1 + RIDGE) * b[u]) / sd
        slopes[v] = 0.0
