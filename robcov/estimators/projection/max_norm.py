"""The projection (5): the nearest matrix in the max norm whose eigenvalues are at least ε.

With A = Σ̃ − εI, a `Splitting` gives X ⪰ 0 and a lower bound on its distance from A, which certifies the gap.
In real data a few genes set that distance. So above `SHORT_CUT` variables the bound comes from a block of
them, and the search ends by mending only the rows that are still too far.
"""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from robcov import progress
from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, Ints, check_number, checked_symmetric
from robcov.estimators.projection.douglas_rachford import Splitting, lower_bound
from robcov.parallel import serial_blas

GAP, LARGE_GAP, LARGE = 0.01, 0.1, 1000  # the gap widens above this many variables
SHORT_CUT = 2000

_STEP_SIZE = 0.22
_REBALANCE_AT = {*range(0, 30, 3), *(40 * 2**power for power in range(7))}  # ever rarer, so that it converges
_SINGLE_PRECISION_STEPS = 160
_BLOCK, _BLOCK_STEPS = 1 / 6, 10  # its share of the variables, and how often it is chosen anew
_MENDED, _MENDING_STEPS = 1 / 10, 60
_MOST_STEPS = 10_000
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Projection:
    """`matrix` lies at `distance`, and no feasible matrix is nearer than `distance · (1 − gap)`."""

    matrix: Floats
    distance: float
    gap: float
    n_steps: int


def project_max_norm(matrix: ArrayLike, eps: float = 1e-4, *, gap: float | None = None) -> Floats:
    """The nearest matrix in the max norm whose eigenvalues are at least `eps`, which is (5).

    Parameters
    ----------
    matrix : symmetric array of shape (p, p)
    eps : float, default=1e-4
    gap : float, default=None
        The certified relative gap: by default 1%, or 10% above 1,000 variables.

    Examples
    --------
    >>> robcov.project_max_norm([[1, 2], [2, 1]]).round(1).tolist()
    [[1.5, 1.5], [1.5, 1.5]]
    """
    return certified_projection(matrix, eps, gap).matrix


def certified_projection(matrix: ArrayLike, eps: float, gap: float | None = None) -> Projection:
    pilot = checked_symmetric(matrix, "matrix")
    p = len(pilot)
    gap = (LARGE_GAP if p > LARGE else GAP) if gap is None else gap
    check_number("gap", gap, at_most=1)
    if eps != 0:
        check_number("eps", eps)
    unit = max(np.abs(pilot).max(), eps) or 1.0
    target = (pilot - eps * np.eye(p)) / unit

    # Rounding depends on the order of the variables and on BLAS's threads, so fix both.
    order = np.argsort(np.abs(target).astype(np.float32).view(np.uint32).sum(axis=1), kind="stable")
    with serial_blas() if p <= LARGE else nullcontext():
        target = target[np.ix_(order, order)]
        if _is_definite(target):
            return Projection(pilot, 0.0, 0.0, 0)
        nearest = _nearest_semidefinite(target, gap)
    if p > SHORT_CUT:  # it ends with most eigenvalues at ε, which costs true edges; this keeps the distance
        np.fill_diagonal(nearest.matrix, target.diagonal() + nearest.distance)
    back = np.argsort(order)
    projected = nearest.matrix[np.ix_(back, back)] * unit + eps * np.eye(p)
    return Projection(projected, nearest.distance * unit, nearest.gap, nearest.n_steps)


def _is_definite(matrix: Floats) -> bool:
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


def _nearest_semidefinite(target: Floats, gap: float) -> Projection:
    p, splitting = len(target), Splitting(target)
    lower = block_lower = 0.0
    best_dual = np.zeros((p, 1))

    for step in range(_MOST_STEPS):
        splitting.split()
        if (bound := splitting.lower_bound()) > lower:
            lower, best_dual = bound, splitting.dual_factor()
        if p > SHORT_CUT and step < _BLOCK_STEPS and (step == 0 or block_lower > lower):
            block_lower = max(block_lower, _block_bound(target, splitting.dual, gap))
        distances, best_lower = np.abs(splitting.excess).max(axis=1), max(lower, block_lower)
        upper = float(distances.max())
        progress.report("Projecting the pilot", min(gap * upper / max(upper - best_lower, _ROUNDING), 1.0))

        too_far = np.flatnonzero((1 - gap) * distances > best_lower + _ROUNDING)
        if len(too_far) <= (_MENDED * p if p > SHORT_CUT else 0):
            factor = splitting.primal_factor()
            if not len(too_far) or _mend(factor, too_far, target, best_lower, gap):
                result = _certify(factor, best_dual, block_lower, target, step + 1)
                if result.gap <= gap:
                    return result

        is_too_fine = lower < 1e-5 * splitting.largest_eigenvalue or lower == 0
        if splitting.is_single and (is_too_fine or step == _SINGLE_PRECISION_STEPS):
            splitting.double_precision()
            lower = 0.0
            continue
        if (step in _REBALANCE_AT or not splitting.mass) and splitting.dual.any():
            # Once a block has given the bound, only X is sought, and a large W is in its way.
            splitting.rebalance(_STEP_SIZE * (lower or upper) / (4 if block_lower > 1.2 * lower else 1))
        splitting.advance(least_radius=block_lower)
    raise RobcovError(f"The projection did not reach a gap of {gap:g}. Allow a wider gap.")


def _block_bound(target: Floats, dual: np.ndarray, gap: float) -> float:
    """No matrix is nearer than one of its principal blocks can be: take that which carries most of W."""
    heaviest = np.argsort(-dual.diagonal(), kind="stable")[: int(_BLOCK * len(target))]
    with progress.listening(None):
        block = _nearest_semidefinite(target[np.ix_(heaviest, heaviest)], max(gap / 3, GAP))
    return block.distance * (1 - block.gap)


def _mend(factor: Floats, rows: Ints, target: Floats, lower: float, gap: float) -> bool:
    """Move these rows of P to bring PPᵀ within the gap, and tell whether that worked."""
    single, wanted = factor.astype(np.float32), target[rows].astype(np.float32)
    aim, allowed = lower / (1 - 0.6 * gap), lower / (1 - 0.99 * gap)

    def overshoot(entries: Floats) -> tuple[float, np.ndarray]:
        """Half the sum of squares by which PPᵀ leaves a box inside the allowed one, and its gradient."""
        progress.report("Projecting the pilot")
        single[rows] = entries.reshape(len(rows), -1)
        excess = single[rows] @ single.T - wanted
        if np.abs(excess).max() <= allowed:
            raise StopIteration
        excess -= np.clip(excess, -aim, aim)
        loss = float(np.vdot(excess, excess) - (excess[:, rows] ** 2).sum() / 2)
        return loss, 2 * (excess @ single).ravel()

    options = {"maxiter": _MENDING_STEPS, "maxcor": 5, "ftol": 0, "gtol": 0}
    try:
        minimize(overshoot, factor[rows].ravel(), jac=True, method="L-BFGS-B", options=options)
    except StopIteration:
        factor[rows] = single[rows]
        return True
    return False


def _certify(
    primal_factor: Floats, dual_factor: np.ndarray, block_lower: float, target: Floats, n_steps: int
) -> Projection:
    """Both bounds again, in double precision."""
    primal, dual_factor = primal_factor @ primal_factor.T, dual_factor.astype(np.float64)
    distance = float(np.abs(primal - target).max())
    shortfall = distance - max(lower_bound(dual_factor @ dual_factor.T, target), block_lower)
    return Projection(primal, distance, shortfall / distance if shortfall > _ROUNDING else 0.0, n_steps)
