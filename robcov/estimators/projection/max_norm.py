"""The projection (5): the nearest matrix in the max norm whose eigenvalues are at least ε.

It has many solutions. Ours has the highest diagonal and, off it, the least sum of squared changes. That
makes it unique and lets it move little when the pilot does.

With A = Σ̃ − εI, a `Splitting` gives X ⪰ 0 and a lower bound on its distance from A, which certifies the gap.
In real data a few genes set that distance. So a block of them gives the bound sooner, and the search ends by
mending only the rows that are still too far.
"""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from robcov import progress
from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, Ints, check_number, checked_symmetric
from robcov.estimators.projection.douglas_rachford import Splitting, lower_bound
from robcov.parallel import serial_blas

GAP, LARGE_GAP = 0.01, 0.1
_SMALL, _LARGE = 500, 2000  # between these numbers of variables the gap widens, with no jump
_SERIAL = 1000

_STEP_SIZE, _PULL = 0.14, 0.2
_AIM = 0.6  # the share of the gap by which the box exceeds the lower bound
_REBALANCE_AT = {*range(12), *range(12, 60, 4), *(60 * 2**power for power in range(7))}  # rarer, to converge
_FEWEST_STEPS = 12  # a matrix can be within the gap long before it is near the chosen solution
_SINGLE_PRECISION_STEPS = 160
_BLOCK, _LEAST_BLOCK, _BLOCK_AT = 1 / 5, 40, {0, 2, 5, 9, 14, 22}  # its share and size, and when it is chosen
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
        The certified relative gap: by default 1% up to 500 variables, rising to 10% at 2,000.

    Examples
    --------
    >>> robcov.project_max_norm([[1, 2], [2, 1]]).round(1).tolist()
    [[1.5, 1.5], [1.5, 1.5]]
    """
    return certified_projection(matrix, eps, gap).matrix


def default_gap(p: int) -> float:
    return GAP * (LARGE_GAP / GAP) ** float(np.interp(np.log(p), np.log([_SMALL, _LARGE]), [0, 1]))


def certified_projection(matrix: ArrayLike, eps: float, gap: float | None = None) -> Projection:
    pilot = checked_symmetric(matrix, "matrix")
    p = len(pilot)
    gap = default_gap(p) if gap is None else gap
    check_number("gap", gap, at_most=1)
    if eps != 0:
        check_number("eps", eps)
    unit = max(np.abs(pilot).max(), eps) or 1.0
    target = (pilot - eps * np.eye(p)) / unit

    # Rounding depends on the order of the variables and on BLAS's threads, so fix both.
    order = np.argsort(np.abs(target).astype(np.float32).view(np.uint32).sum(axis=1), kind="stable")
    with serial_blas() if p <= _SERIAL else nullcontext():
        target = target[np.ix_(order, order)]
        if _is_definite(target):
            return Projection(pilot, 0.0, 0.0, 0)
        nearest = _nearest_semidefinite(target, gap, _PULL)
    back = np.argsort(order)
    projected = nearest.matrix[np.ix_(back, back)] * unit + eps * np.eye(p)
    return Projection(projected, nearest.distance * unit, nearest.gap, nearest.n_steps)


def _is_definite(matrix: Floats) -> bool:
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


def _nearest_semidefinite(target: Floats, gap: float, pull: float) -> Projection:
    p, splitting = len(target), Splitting(target, pull)
    bound = lower = block_lower = 0.0
    best_dual, mended = np.zeros((p, 1)), _MENDED * p

    for step in range(_MOST_STEPS):
        splitting.split(may_guess=p > _SMALL and bound < 0.9 * block_lower)
        if (bound := splitting.lower_bound()) > lower and splitting.is_exact:
            lower, best_dual = bound, splitting.dual_factor()
        if pull and step in _BLOCK_AT and (step == 0 or (p > _LEAST_BLOCK and block_lower > 0.8 * lower)):
            block_lower = max(block_lower, _block_bound(target, splitting, gap))
        distances, best_lower = np.abs(splitting.excess).max(axis=1), max(lower, block_lower)
        upper, radius = float(distances.max()), best_lower / (1 - _AIM * gap)
        progress.report("Projecting the pilot", min(gap * upper / max(upper - best_lower, _ROUNDING), 1.0))

        too_far = np.flatnonzero((1 - gap) * distances > best_lower + _ROUNDING)
        if len(too_far) <= mended and (step >= _FEWEST_STEPS or not pull):
            factor = splitting.primal_factor()
            if not len(too_far) or _mend(factor, too_far, target, best_lower, gap):
                result = _certify(factor, best_dual, block_lower, radius, target, step + 1)
                if result.gap <= gap:
                    return result
            mended = len(too_far) // 3

        is_too_fine = lower < 1e-5 * splitting.largest_eigenvalue or lower == 0
        if splitting.is_single and (is_too_fine or step == _SINGLE_PRECISION_STEPS):
            splitting.double_precision()
            lower = 0.0
            continue
        if (step in _REBALANCE_AT or not splitting.is_balanced) and splitting.dual.any():
            splitting.rebalance(_STEP_SIZE * (best_lower or upper))
        splitting.advance(radius)
    raise RobcovError(f"The projection did not reach a gap of {gap:g}. Allow a wider gap.")


def _block_bound(target: Floats, splitting: Splitting, gap: float) -> float:
    """No matrix is nearer than one of its principal blocks can be: take the heaviest in W and in X − A."""
    loads = splitting.dual.diagonal() * np.abs(splitting.excess).max(axis=1) ** 4
    heaviest = np.argsort(-loads, kind="stable")[: max(int(_BLOCK * len(target)), _LEAST_BLOCK)]
    if _is_definite(block := target[np.ix_(heaviest, heaviest)]):
        return 0.0
    with progress.listening(None):
        nearest = _nearest_semidefinite(block, max(gap / 4, GAP / 4), pull=0)
    return nearest.distance * (1 - nearest.gap)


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
        scipy.optimize.minimize(overshoot, factor[rows].ravel(), jac=True, method="L-BFGS-B", options=options)
    except StopIteration:
        factor[rows] = single[rows]
        return True
    return False


def _certify(
    primal_factor: Floats,
    dual_factor: np.ndarray,
    block_lower: float,
    radius: float,
    target: Floats,
    n_steps: int,
) -> Projection:
    """Both bounds again, in double precision."""
    primal, dual_factor = primal_factor @ primal_factor.T, dual_factor.astype(np.float64)
    np.fill_diagonal(primal, np.maximum(primal.diagonal(), target.diagonal() + radius))
    distance = float(np.abs(primal - target).max())
    shortfall = distance - max(lower_bound(dual_factor @ dual_factor.T, target), block_lower)
    return Projection(primal, distance, shortfall / distance if shortfall > _ROUNDING else 0.0, n_steps)
