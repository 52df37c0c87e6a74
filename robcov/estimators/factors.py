"""Hidden factors: what moves whole samples, as many variables show it, and how to damp it in a few."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from robcov.estimators.arrays import Floats
from robcov.estimators.scaling import reciprocal, robust_location_scale

CLIP = 3.0  # standard deviations
MAX_LEADING = 30


@dataclass(frozen=True, eq=False)
class HiddenFactors:
    """The directions among the samples in which the reference variables vary more than in a typical one."""

    scores: Floats
    """Samples × factors, orthonormal, strongest first."""
    variances: Floats
    """Each factor's share of the reference's variance."""
    ceiling: float
    """The share that damping leaves to each."""
    freedom: int
    """The number of directions that the samples have, beside the known ones."""

    @classmethod
    def of(cls, reference: Floats, known: Floats) -> Self:
        """From samples × many variables. The factors are orthogonal to the samples × `known` covariates."""
        basis = linalg.orth(np.column_stack([np.ones(len(known)), known]))
        location, scale = robust_location_scale(reference)
        Z = np.clip((reference - location) * reciprocal(scale), -CLIP, CLIP).astype(np.float64)
        Z -= basis @ (basis.T @ Z)
        Z *= reciprocal(np.linalg.norm(Z, axis=0))
        (n, p), freedom = Z.shape, len(Z) - basis.shape[1]
        if freedom < 2 or not Z.any():
            return cls(np.empty((n, 0)), np.empty(0), 1.0, freedom)
        squares, vectors = np.linalg.eigh(Z @ Z.T if n <= p else Z.T @ Z)
        squares, vectors = squares[::-1][: min(freedom, p)], vectors[:, ::-1]
        ceiling = _ceiling(squares, max(freedom, p))
        k = int(np.count_nonzero(squares > ceiling))
        scores = vectors[:, :k] if n <= p else Z @ vectors[:, :k] / np.sqrt(squares[:k])
        scores = scores * np.where((scores**3).sum(axis=0) < 0, -1, 1)
        return cls(scores, squares[:k] / squares.sum(), ceiling / squares.sum(), freedom)

    def __len__(self) -> int:
        return len(self.variances)

    @property
    def leading(self) -> Floats:
        """The factors that a test takes as covariates: all, as far as the samples can afford them."""
        return self.scores[:, : min(MAX_LEADING, self.freedom // 4)]

    @property
    def n_faint(self) -> int:
        """How many of the `leading` factors are so weak that damping does not halve their variance."""
        return int(np.count_nonzero(self.variances[: self.leading.shape[1]] <= 2 * self.ceiling))

    def kept(self, strength: float = 1.0) -> Floats:
        """What each factor's part of a variable is multiplied by."""
        return (self.ceiling / self.variances) ** (strength / 2)

    def spent(self, strength: float = 1.0) -> float:
        """The degrees of freedom that independent noise loses to the damping, by Satterthwaite's formula."""
        weights = np.concatenate([self.kept(strength) ** 2, np.ones(self.freedom - len(self))])
        return float(self.freedom - weights.sum() ** 2 / (weights**2).sum()) if len(self) else 0.0

    def damp(self, X: Floats, strength: float = 1.0) -> Floats:
        """Only clipped values predict a variable's factors, so a wild cell stays in its own sample."""
        taken = np.zeros_like(X)
        for _ in range(3 if len(self) else 0):
            location, scale = robust_location_scale(X - taken)
            tame = taken + np.clip(X - taken - location, -CLIP * scale, CLIP * scale)
            taken = (self.scores * (1 - self.kept(strength))) @ (self.scores.T @ tame)
        return X - taken


def _ceiling(squares: Floats, length: int) -> float:
    """The typical eigenvalue, raised to the most that noise gives (Marchenko and Pastur 1967)."""
    ratio = len(squares) / length
    noise = np.median(squares) / (1 - ratio / 3)
    return float(max(noise * (1 + np.sqrt(ratio)) ** 2 * (1 + 2 * length ** (-2 / 3)), 1e-6 * squares[0]))
