"""Douglas-Rachford splitting for X ⪰ 0 in a box of least radius θ around a target A.

The state splits into X − W with both parts semidefinite. X bounds the least radius from above, and W from
below by −⟨W, A⟩ / ‖W‖₁.
"""

import ctypes
from functools import cache
from typing import Any

import numpy as np
from numba.extending import get_cython_function_address

from robcov.estimators.arrays import Floats
from robcov.kernels import kernel, step

Array = np.ndarray  # in single or double precision

_RELAXATION = 1.7
_FEW = 1 / 7  # the share of negative eigenvalues below which it pays to find only those


class Splitting:
    """Starts in single precision, which is twice as fast. Its state has each variable scaled by `_scale`."""

    def __init__(self, target: Floats) -> None:
        self._exact = target
        self._target: Array = target.astype(np.float32)
        self._state = self._target.copy()
        self._negative = self._state
        self._scale = np.ones_like(self._state[0])
        self._theta = self.mass = 0.0

    @property
    def is_single(self) -> bool:
        return self._state.dtype == np.float32

    def split(self) -> None:
        """Find `excess`, which is X − A, and `dual`, which is W."""
        if self.is_single and self._negative.shape[1] < _FEW * len(self._state):
            self._negative, self._positive = _factors(*negative_eigenpairs(self._state))[0], None
        else:
            values, vectors = eigenpairs(self._state)
            self.largest_eigenvalue = float(values[-1])
            self._negative, self._positive = _factors(values, vectors)
        self.dual = self._negative @ self._negative.T
        self.excess = np.empty_like(self.dual)
        _unscale(self._state, self._scale, self._target, self.dual, self.excess)

    def lower_bound(self) -> float:
        return lower_bound(self.dual, self._target)

    def primal_factor(self) -> Floats:
        """P with X = PPᵀ, which is semidefinite whatever the rounding so far."""
        positive = _factors(*eigenpairs(self._state))[1] if self._positive is None else self._positive
        return positive / self._scale[:, None].astype(np.float64)

    def dual_factor(self) -> Array:
        return self._negative * self._scale[:, None]

    def double_precision(self) -> None:
        self._target = self._exact
        self._state = self._state.astype(np.float64) if self.mass else self._exact.copy()
        self._scale = self._scale.astype(np.float64)

    def rebalance(self, size: float) -> None:
        """Give W's entries a typical `size`, and even them out: real data load W on a few genes."""
        loads = np.sqrt(self.dual.diagonal() / self.dual.diagonal().mean() + 0.05)
        self._scale = np.sqrt(loads / loads.mean())
        weights = np.outer(self._scale, self._scale)
        self.dual *= size * len(self.dual) / float(np.linalg.norm(self.dual / weights))
        self.mass = float(np.abs(self.dual).sum())
        self._state = (self._target + self.excess) * weights - self.dual / weights

    def advance(self, least_radius: float) -> None:
        arrays = self._state, self._scale, self.dual, self.excess
        self._theta = _advance(*arrays, self.mass, self._theta, least_radius)


def lower_bound(dual: Array, target: Array) -> float:
    return -float((dual * target).sum()) / (float(np.abs(dual).sum()) or 1.0)


def _factors(values: Array, vectors: Array) -> tuple[Array, Array]:
    """N and P, such that the decomposed matrix is PPᵀ − NNᵀ. Overwrites `vectors`."""
    vectors *= np.sqrt(np.abs(values))
    n_negative = np.searchsorted(values, 0)
    return vectors[:, :n_negative], vectors[:, n_negative:]


@kernel
def _unscale(state: Array, scale: Array, target: Array, dual: Array, excess: Array) -> None:
    """Turn the state's negative part into W, and fill in X − A."""
    for u in range(len(state)):
        for v in range(len(state)):
            weight = scale[u] * scale[v]
            excess[u, v] = (state[u, v] + dual[u, v]) / weight - target[u, v]
            dual[u, v] *= weight


@step
def _box_radius(scale: Array, dual: Array, excess: Array, mass: float, theta: float) -> float:
    """The θ ≥ 0 at which the reflected entries, with their weights, stick out by `mass`: Newton's method."""
    number = dual.dtype.type
    for _ in range(50):
        guess, total, slope = theta, 0.0, 0.0
        for u in range(len(dual)):
            row_total = row_slope = number(0)
            for v in range(len(dual)):
                square = (scale[u] * scale[v]) ** 2
                size = abs(excess[u, v] * square + dual[u, v])
                outside = number(size > number(guess) * square)
                row_total += outside * size
                row_slope += outside * square
            total, slope = total + row_total, slope + row_slope
        theta = max((total - mass) / slope, 0.0) if slope else 0.0
        if abs(theta - guess) <= 1e-4 * theta:
            break
    return theta


@kernel
def _advance(
    state: Array, scale: Array, dual: Array, excess: Array, mass: float, guess: float, least: float
) -> float:
    """Move the state towards its reflection, clipped to the box. Return the box's radius."""
    theta = max(_box_radius(scale, dual, excess, mass, guess), least)
    radius, relaxation = state.dtype.type(theta), state.dtype.type(_RELAXATION)
    for u in range(len(state)):
        for v in range(len(state)):
            weight = scale[u] * scale[v]
            reflected = excess[u, v] + dual[u, v] / (weight * weight)
            state[u, v] += relaxation * weight * (min(max(reflected, -radius), radius) - excess[u, v])
    return theta


@kernel
def single_eigh(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.linalg.eigh(matrix)


def eigenpairs(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All eigenvalues, in rising order, and their vectors, in the matrix's own precision."""
    return (single_eigh if matrix.dtype == np.float32 else np.linalg.eigh)(matrix)


@cache
def _ssyevr() -> Any:
    address = get_cython_function_address("scipy.linalg.cython_lapack", "ssyevr")
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 21)(address)


def negative_eigenpairs(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Only those up to zero, in single precision: twice as fast as all, if they are few."""
    p, single, whole = len(matrix), np.float32, np.intc
    size, found, failed = np.array(p, whole), np.array(0, whole), np.array(0, whole)
    values, vectors = np.empty(p, single), np.empty((p, p), single)
    lowest, zero = np.array(-1.01 * np.linalg.norm(matrix) - 1, single), np.array(0, single)
    options = [np.array(each) for each in (b"V", b"V", b"L")]  # vectors, a range of values, lower triangle
    problem = [size, matrix.astype(single), size, lowest, zero, size, size, zero]
    results = [found, values, vectors, size, np.empty(2 * p, whole)]
    work = [np.empty(26 * p, single), np.array(26 * p, whole)]
    whole_work = [np.empty(10 * p, whole), np.array(10 * p, whole)]
    arguments = [*options, *problem, *results, *work, *whole_work, failed]
    _ssyevr()(*(argument.ctypes.data for argument in arguments))
    return eigenpairs(matrix) if failed else (values[:found], vectors[:found].T)
