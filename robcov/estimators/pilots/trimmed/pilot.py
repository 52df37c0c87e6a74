"""The trimmed covariance of Rico and Oliveira's slides."""

import math

import numpy as np

from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, check_number
from robcov.estimators.means import corrupt_count, trimmed_mean
from robcov.estimators.pilots.base import NamedPilot, PilotCovariance, usable_variances
from robcov.estimators.pilots.trimmed.cutting_planes import fit_min_max
from robcov.estimators.pilots.trimmed.trimmed_variance import TrimmedForm
from robcov.estimators.splits import canonical_order
from robcov.parallel import serial_blas

MAX_VARIABLES = 25
D = 20  # k* = n / D; normal data then keep 0.76 of their variance and t₃.₅ data half, as the slides need
GRID = 2.0**-16  # of a standard deviation


class TrimmedPilot(PilotCovariance):
    def __init__(
        self,
        contamination: float = 0.0,
        *,
        k: int | None = None,
        delta: float = 0.05,
        tol: float = 0.05,
        standardize: bool = True,
        random_state: int = 0,
    ):
        self.contamination = contamination
        self.k = k
        self.delta = delta
        self.tol = tol
        self.standardize = standardize
        self.random_state = random_state

    def _estimate(self, X: Floats) -> Floats:
        self._check(X)
        if not self.standardize:
            return self._fit_trimmed(X)
        # The search would magnify any difference in rounding, order or sign, so it is shown none.
        rows = np.round(X[canonical_order(X)] / GRID) * GRID
        signs = np.sign(rows[np.argmax(rows != 0, axis=0), np.arange(X.shape[1])])
        varying = signs != 0
        distinct, source = np.unique((rows * signs)[:, varying], axis=1, return_inverse=True)
        fitted = self._fit_trimmed(distinct if distinct.size else rows[:, :1])
        covariance = np.zeros((len(signs), len(signs)))
        covariance[np.ix_(varying, varying)] = fitted[np.ix_(source.ravel(), source.ravel())]
        np.fill_diagonal(covariance, usable_variances(covariance.diagonal(), X))
        return covariance * np.outer(signs, signs)

    def _check(self, X: Floats) -> None:
        if X.shape[1] > MAX_VARIABLES:
            raise RobcovError(
                f"The trimmed covariance takes at most {MAX_VARIABLES} variables, not {X.shape[1]}. "
                "Choose fewer, or another pilot."
            )
        if self.k is not None:
            check_number("k", self.k, above=-1, at_most=len(X) - 1, whole=True)
        check_number("delta", self.delta, at_most=1)
        check_number("tol", self.tol)

    def _fit_trimmed(self, X: Floats) -> Floats:
        n, rng = len(X), np.random.default_rng(self.random_state)
        corrupt = corrupt_count(self.contamination, n)
        if self.standardize:
            corrupt = max(corrupt, _far_rows(X, ignored=corrupt + _allowance(1, self.delta) - 1))
            X = X - trimmed_mean(X, delta=self.delta, contamination=corrupt / n)
        k_star = min(corrupt + max(n // D, 1), n - 1)
        self.trace_ = trimmed_trace(X, k_star)
        with serial_blas():
            self.k_ = self._chosen_k(TrimmedForm(X, k_star), corrupt, rng) if self.k is None else self.k
            fit = fit_min_max(TrimmedForm(X, self.k_), self.tol, rng)
        self.gap_, self.lower_bound_ = fit.gap, fit.lower_bound
        return fit.matrix

    def _chosen_k(self, at_k_star: TrimmedForm, corrupt: int, rng: np.random.Generator) -> int:
        """k̂ = ⌊ηn⌋ + ⌈3T̂ / ‖Ê_k*‖ + log(32 / 3δ)⌉, but at most a quarter of the sound rows is trimmed."""
        most = (len(at_k_star.samples) - corrupt) // 4
        if most <= _allowance(0, self.delta):
            return corrupt + most
        # Ê_k* only has to be right within a factor of two, so a loose fit serves.
        norm = np.linalg.norm(fit_min_max(at_k_star, 0.5, rng).matrix, 2)
        return corrupt + min(_allowance(self.trace_ / norm if norm else 0, self.delta), most)


def trimmed_trace(X: Floats, k: int) -> float:
    """T̂, the mean of the n − k smallest ‖Yᵢ‖²."""
    return float(np.sort((X**2).sum(axis=1))[: len(X) - k].mean())


def _allowance(effective_rank: float, delta: float) -> int:
    return math.ceil(3 * effective_rank + math.log(32 / (3 * delta)))


def _far_rows(X: Floats, ignored: int) -> int:
    """The size of a minority of rows twice as far out as nearly all others, if it exceeds `ignored`.

    Tails with a finite variance hardly ever leave such a gap below more than a few rows.
    """
    radii = np.sort(np.linalg.norm(X, axis=1))[::-1]
    counts = np.arange(ignored + 1, (len(X) + 1) // 2)
    others = radii[counts + np.minimum(counts // 4, len(X) // 100)]  # passing over a few stragglers
    return int(counts[(radii[counts - 1] >= 2 * others) & (others > 0)].max(initial=0))


TRIMMED = NamedPilot(
    "Trimmed pilot",
    TrimmedPilot,
    "the trimmed covariance (Rico and Oliveira, 2023; contamination {contamination:g})",
    ("contamination",),
    ("Rico ZF, Oliveira RI (2023). Fine bounds on covariance estimation. Probability Seminar, IM-UFRJ.",),
    is_slow=True,
)
