"""Hidden factors: what moves whole samples, as many variables show it, and how to damp it in a few."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import linalg

from robcov.estimators.arrays import Floats
from robcov.estimators.scaling import reciprocal, robust_location_scale, unit_rows

CLIP = 3.0  # standard deviations
STRONG, MAX_STRONG = 4.0, 30  # times the ceiling; factors
PRIOR_VARIABLES = 10  # a few variables say little about a direction, so this many typical ones are added
ROUNDS = 3


@dataclass(frozen=True, eq=False)
class HiddenFactors:
    """The directions among the samples in which some variables vary more than in a typical one."""

    directions: Floats
    """Samples × the principal axes of the reference variables, orthonormal, strongest first."""
    spectrum: Floats
    """Each direction's share of the variance. Those above the ceiling are the factors."""
    ceiling: float
    """The share that damping leaves to each."""
    freedom: int
    """The number of directions that the samples have, beside the known ones."""

    @classmethod
    def of(cls, reference: Floats, known: Floats) -> Self:
        """From samples × many variables. The factors are orthogonal to the samples × `known` covariates."""
        basis = linalg.orth(np.column_stack([np.ones(len(known)), known]))
        Z = _clipped_scores(reference)
        Z -= basis @ (basis.T @ Z)
        Z *= reciprocal(np.linalg.norm(Z, axis=0))
        (n, p), freedom = Z.shape, len(Z) - basis.shape[1]
        if freedom < 2 or not Z.any():
            return cls(np.empty((n, 0)), np.empty(0), 1.0, freedom)
        squares, vectors = np.linalg.eigh(Z @ Z.T if n <= p else Z.T @ Z)
        squares, vectors = squares[::-1][: min(freedom, p)], vectors[:, ::-1]
        ceiling = _ceiling(squares, max(freedom, p))
        k = int(np.count_nonzero(squares > 1e-9 * squares[0]))
        axes = vectors[:, :k] if n <= p else Z @ vectors[:, :k] / np.sqrt(squares[:k])
        axes = axes * np.where((axes**3).sum(axis=0) < 0, -1, 1)
        return cls(axes, squares[:k] / squares.sum(), ceiling / squares.sum(), freedom)

    def parts(self, X: Floats) -> Floats:
        """Variables × directions: each standardised and clipped variable's part along them."""
        return _clipped_scores(X).T @ self.directions

    def among(self, parts: Floats) -> Self:
        """The same directions, as strong as these `parts` show them, under a ceiling at their median.

        A pathway can follow a factor far more than most genes do. The spectrum is Tyler's (1987), in which
        each variable counts alike, and falls as the reference's does, so that it cannot fit their own links.
        """
        squares = parts[parts.any(axis=1)] ** 2
        spectrum = prior = np.maximum(self.spectrum, self.ceiling)
        for _ in range(ROUNDS):
            shown = reciprocal(squares @ (1 / spectrum)) @ squares * len(spectrum)
            spectrum = falling((shown + PRIOR_VARIABLES * prior) / (len(squares) + PRIOR_VARIABLES))
        spectrum /= spectrum.sum()
        return replace(self, spectrum=spectrum, ceiling=float(np.median(spectrum)))

    def __len__(self) -> int:
        return int(np.count_nonzero(self.spectrum > self.ceiling))

    @property
    def scores(self) -> Floats:
        """Samples × factors."""
        return self.directions[:, : len(self)]

    @property
    def variances(self) -> Floats:
        """Each factor's share of the variance."""
        return self.spectrum[: len(self)]

    @property
    def strong(self) -> Floats:
        """The factors that a test regresses out too, as far as the samples can afford them."""
        count = np.count_nonzero(self.spectrum > STRONG * self.ceiling)
        return self.directions[:, : min(count, MAX_STRONG, self.freedom // 4)]

    def loadings(self, parts: Floats) -> Floats:
        """Variables × factors: each damped variable's part in them. A faint factor counts for less."""
        damped = unit_rows(parts / np.sqrt(np.maximum(self.spectrum, self.ceiling)))
        return damped[:, : len(self)] * np.sqrt(np.log(self.variances / self.ceiling))

    def kept(self, strength: float = 1.0) -> Floats:
        """What each factor's part of a variable is multiplied by."""
        return (self.ceiling / self.variances) ** (strength / 2)

    @property
    def spent(self) -> float:
        """The degrees of freedom that go with the strong factors, and with the unevenness of the rest."""
        n_strong = self.strong.shape[1]
        return n_strong + _unevenness(np.minimum(self.spectrum[n_strong:], self.ceiling))

    def spent_by_noise(self, strength: float) -> float:
        """The degrees of freedom that a variable with no part in the factors loses to the damping."""
        return _unevenness(np.r_[self.kept(strength) ** 2, np.ones(self.freedom - len(self))])

    def damp(self, X: Floats, strength: float = 1.0) -> Floats:
        """Only clipped values predict a variable's factors, so a wild cell stays in its own sample."""
        taken = np.zeros_like(X)
        for _ in range(3 if len(self) else 0):
            location, scale = robust_location_scale(X - taken)
            tame = taken + np.clip(X - taken - location, -CLIP * scale, CLIP * scale)
            taken = (self.scores * (1 - self.kept(strength))) @ (self.scores.T @ tame)
        return X - taken


def _clipped_scores(X: Floats) -> Floats:
    """Many samples outweigh a wild cell, but would show how clipping bends a skewed factor."""
    (location, scale), limit = robust_location_scale(X), max(CLIP, len(X) ** 0.5 / 6)
    return np.clip((X - location) * reciprocal(scale), -limit, limit).astype(np.float64)


def falling(values: Floats) -> Floats:
    """The closest sequence that never rises. Importing SciPy's would add a tenth to the command's time."""
    pools: list[tuple[float, int]] = []
    for total in values.tolist():
        size = 1
        while pools and pools[-1][0] / pools[-1][1] <= total / size:
            before, count = pools.pop()
            total, size = total + before, size + count
        pools.append((total, size))
    totals, sizes = np.transpose(pools)
    return np.repeat(totals / sizes, sizes.astype(int))


def _unevenness(variances: Floats) -> float:
    """How many of these directions are lost because they vary unequally (Satterthwaite 1946)."""
    return float(len(variances) - variances.sum() ** 2 / (variances**2).sum())


def _ceiling(squares: Floats, length: int) -> float:
    """The typical eigenvalue, raised to the most that noise gives (Marchenko and Pastur 1967)."""
    ratio = len(squares) / length
    noise = np.median(squares) / (1 - ratio / 3)
    return float(max(noise * (1 + np.sqrt(ratio)) ** 2 * (1 + 2 * length ** (-2 / 3)), 1e-6 * squares[0]))
