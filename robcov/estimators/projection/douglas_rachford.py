"""Douglas-Rachford splitting for the X ⪰ 0 nearest to a target A in least squares, in a box around A.

The state splits into X − W with both parts semidefinite. X bounds the least radius of such a box from above,
and W from below by −⟨W, A⟩ / ‖W‖₁. While the box is too small, W grows and its bound tightens.
"""

import numpy as np

from robcov.estimators.arrays import Floats
from robcov.estimators.projection.eigenpairs import eigenpairs, leading_eigenpairs, negative_eigenpairs
from robcov.kernels import kernel

Array = np.ndarray  # in single or double precision

_RELAXATION = 1.7
_FEW = 1 / 7  # the share of eigenvalues of one sign below which it pays to find only those
_SPARE = 1.15  # vectors that are followed, for each positive eigenvalue


class Splitting:
    """Starts in single precision, which is twice as fast. Its state has each variable scaled by `_scale`.

    `pull` is the weight of the squares against that of a step. With 0, any X in the box will do.
    """

    def __init__(self, target: Floats, pull: float) -> None:
        self._exact, self._most_pull, self._pull = target, pull, pull
        self._target: Array = target.astype(np.float32)
        self._state = self._target.copy()
        self._negative, self._leading = self._state, self._state
        self._scale = np.ones_like(self._state[0])
        self.is_balanced = False

    @property
    def is_single(self) -> bool:
        return self._state.dtype == np.float32

    def split(self, *, may_guess: bool = False) -> None:
        """Find `excess`, which is X − A, and `dual`, which is W.

        With far more variables than samples X has a low rank, and `may_guess` lets its vectors be followed
        from the last step. X is still semidefinite then, but W is only nearly so, and certifies nothing.
        """
        few = _FEW * len(self._state) * self.is_single
        self.is_exact = not (may_guess and self._leading.shape[1] < 2 * few)
        if self.is_exact and self._negative.shape[1] < few:
            self._negative, self._positive = _factors(*negative_eigenpairs(self._state))[0], None
        else:
            values, vectors = (
                eigenpairs(self._state) if self.is_exact else leading_eigenpairs(self._state, self._leading)
            )
            self.largest_eigenvalue = float(values[-1])
            self._leading = vectors[:, -int(_SPARE * np.count_nonzero(values > 0) + 10) :].copy()
            negative, self._positive = _factors(values, vectors)
            self._negative = negative if self.is_exact else self._state
        if self._positive is None or self.is_exact:
            self.dual = self._negative @ self._negative.T
        else:
            self.dual = self._positive @ self._positive.T - self._state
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
        self._state = self._state.astype(np.float64) if self.is_balanced else self._exact.copy()
        self._scale = self._scale.astype(np.float64)

    def rebalance(self, size: float) -> None:
        """Give W's entries a typical `size`, and even them out: real data load W on a few genes."""
        loads = np.sqrt(np.abs(self.dual.diagonal() / self.dual.diagonal().mean()) + 0.05)
        self._scale = np.sqrt(loads / loads.mean())
        weights = np.outer(self._scale, self._scale)
        factor = size * len(self.dual) / float(np.linalg.norm(self.dual / weights))
        if self._pull and self.is_balanced:  # scaling W and the squares alike only changes the step size
            factor = min(factor, self._most_pull / self._pull)
            self._pull *= factor
        self.dual *= factor
        self._state = (self._target + self.excess) * weights - self.dual / weights
        self.is_balanced = True

    def advance(self, radius: float) -> None:
        _advance(self._state, self._scale, self.dual, self.excess, radius, self._pull)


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


@kernel
def _advance(state: Array, scale: Array, dual: Array, excess: Array, theta: float, pull: float) -> None:
    """Move the state towards its reflection, shrunk and clipped to the box, with the diagonal at its top."""
    number = state.dtype.type
    radius, relaxation, weight_of_squares = number(theta), number(_RELAXATION), number(pull)
    for u in range(len(state)):
        for v in range(len(state)):
            weight = scale[u] * scale[v]
            shrunk = (excess[u, v] * weight**2 + dual[u, v]) / (weight**2 + weight_of_squares)
            boxed = radius if u == v else min(max(shrunk, -radius), radius)
            state[u, v] += relaxation * weight * (boxed - excess[u, v])
