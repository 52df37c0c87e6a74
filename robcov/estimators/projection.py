"""The projection (5): the nearest matrix in the max norm whose eigenvalues are at least ε.

With A = Σ̃ − εI, Douglas-Rachford splitting looks for X ⪰ 0 in a box of least radius θ around A. Each step
splits its state into X − W with both parts semidefinite. X bounds the distance from above, and W from below
by −⟨W, A⟩ / ‖W‖₁, which certifies the gap.
"""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robcov import progress
from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, check_number, checked_symmetric
from robcov.estimators.kernels import kernel
from robcov.parallel import serial_blas

GAP, LARGE_GAP, LARGE = 0.01, 0.1, 1000  # the gap widens above this many variables

_STEP_SIZE = 0.22
_RELAXATION = 1.7
_REBALANCE_AT = {*range(0, 30, 3), *(40 * 2**power for power in range(7))}  # ever rarer, so that it converges
_SINGLE_PRECISION_STEPS = 160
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
    """(5), to a certified relative `gap`: by default 1%, or 10% above 1,000 variables."""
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
    with serial_blas if p <= LARGE else nullcontext():
        target = target[np.ix_(order, order)]
        if _is_definite(target):
            return Projection(pilot, 0.0, 0.0, 0)
        nearest = _nearest_semidefinite(target, gap)
    back = np.argsort(order)
    projected = nearest.matrix[np.ix_(back, back)] * unit + eps * np.eye(p)
    return Projection(projected, nearest.distance * unit, nearest.gap, nearest.n_steps)


def _is_definite(matrix: Floats) -> bool:
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


@kernel
def single_eigh(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Through numba, because NumPy's works in double precision and SciPy's holds the GIL."""
    return np.linalg.eigh(matrix)


def _nearest_semidefinite(exact: Floats, gap: float) -> Projection:
    target: np.ndarray = exact.astype(np.float32)  # twice as fast; the certificate is in double precision
    state, scale = target.copy(), np.ones_like(target[0])
    weights = np.outer(scale, scale)
    lower = theta = mass = 0.0
    best_dual = np.zeros((len(target), 1), dtype=np.float32)

    for step in range(_MOST_STEPS):
        values, vectors = (single_eigh if state.dtype == np.float32 else np.linalg.eigh)(state)
        vectors *= np.sqrt(np.abs(values))
        negative, positive = np.split(vectors, [np.searchsorted(values, 0)], axis=1)
        dual = negative @ negative.T
        excess = (state + dual) / weights - target  # X − A
        dual *= weights  # W
        upper = float(max(excess.max(), -excess.min()))
        if (bound := _lower_bound(dual, target)) > lower:
            lower, best_dual = bound, negative * scale[:, None]
        progress.report("Projecting the pilot", min(gap * upper / max(upper - lower, _ROUNDING), 1.0))

        if upper - lower <= gap * upper + _ROUNDING:
            result = _certify(positive / scale[:, None].astype(np.float64), best_dual, exact, step + 1)
            if result.gap <= gap:
                return result
        is_too_coarse = lower < 1e-5 * values[-1] or lower == 0 or step == _SINGLE_PRECISION_STEPS
        if is_too_coarse and target.dtype == np.float32:
            target, scale = exact, scale.astype(np.float64)
            weights, lower = np.outer(scale, scale), 0.0
            state = state.astype(np.float64) if mass else exact.copy()
            continue

        if dual.any() and (step in _REBALANCE_AT or not mass):
            scale = _balancing_scale(dual)
            weights = np.outer(scale, scale)
            dual *= _STEP_SIZE * (lower or upper) * len(target) / float(np.linalg.norm(dual / weights))
            mass = float(np.abs(dual).sum())
            state = (target + excess) * weights - dual / weights
        squares = weights * weights
        reflected = excess + dual / squares
        theta = _box_radius(np.abs(reflected), squares, mass, theta)
        state += _RELAXATION * weights * (np.clip(reflected, -theta, theta) - excess)
    raise RobcovError(f"The projection did not reach a gap of {gap:g}. Allow a wider gap.")


def _lower_bound(dual: np.ndarray, target: np.ndarray) -> float:
    return -float((dual * target).sum()) / (float(np.abs(dual).sum()) or 1.0)


def _balancing_scale(dual: np.ndarray) -> np.ndarray:
    """A scale for each variable that evens W out against the box. Real data load W on a few genes."""
    squares = np.sqrt(dual.diagonal() / dual.diagonal().mean() + 0.05)
    return np.sqrt(squares / squares.mean())


def _box_radius(sizes: np.ndarray, weights: np.ndarray, mass: float, guess: float) -> float:
    """The θ ≥ 0 at which Σ weights · (sizes − θ)₊ equals `mass`, by Newton's method."""
    weighted = weights * sizes
    for _ in range(50):
        outside = (sizes > guess).astype(sizes.dtype)
        slope = float(np.vdot(weights, outside))
        theta = max((float(np.vdot(weighted, outside)) - mass) / slope, 0.0) if slope else 0.0
        if abs(theta - guess) <= 1e-4 * theta:
            break
        guess = theta
    return theta


def _certify(primal_factor: Floats, dual_factor: np.ndarray, target: Floats, n_steps: int) -> Projection:
    """Both bounds again, from factors whose products are semidefinite whatever the rounding so far."""
    primal, dual_factor = primal_factor @ primal_factor.T, dual_factor.astype(np.float64)
    distance = float(np.abs(primal - target).max())
    shortfall = distance - max(_lower_bound(dual_factor @ dual_factor.T, target), 0.0)
    return Projection(primal, distance, shortfall / distance if shortfall > _ROUNDING else 0.0, n_steps)
