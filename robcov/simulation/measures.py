"""How far an estimate is from the truth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robcov.estimators.arrays import Floats, Mask


def spectral_error(estimate: Floats, truth: Floats) -> float:
    """‖estimate − truth‖₂, for symmetric matrices."""
    return float(np.abs(np.linalg.eigvalsh(estimate - truth)).max())


def max_error(estimate: Floats, truth: Floats) -> float:
    """‖estimate − truth‖_max, which (1) bounds.

    Parameters
    ----------
    estimate, truth : array of shape (p, p)

    Examples
    --------
    >>> robcov.simulation.max_error(np.eye(2), np.ones((2, 2)))
    1.0
    """
    return float(np.abs(estimate - truth).max())


def inverse_error(covariance: Floats, true_precision: Floats) -> float:
    """‖Σ̃Ω* − I‖_max, which (2) bounds."""
    return max_error(covariance @ true_precision, np.eye(len(covariance)))


@dataclass(frozen=True)
class EdgeRecovery:
    """Counts of edges. A share of no edges at all is 1, since it holds no mistake."""

    true: int
    false: int
    missed: int

    @property
    def precision(self) -> float:
        return _share(self.true, self.false)

    @property
    def recall(self) -> float:
        return _share(self.true, self.missed)

    @property
    def f1(self) -> float:
        return _share(2 * self.true, self.false + self.missed)


def _share(right: int, wrong: int) -> float:
    return right / (right + wrong) if wrong else 1.0


def edge_recovery(estimate: ArrayLike, truth: ArrayLike) -> EdgeRecovery:
    """Compare the non-zero entries above the diagonal of two matrices.

    Parameters
    ----------
    estimate, truth : array of shape (p, p)

    Examples
    --------
    >>> robcov.simulation.edge_recovery(np.eye(2), np.ones((2, 2))).missed
    1
    """
    found, real = (np.triu(np.asarray(matrix) != 0, 1) for matrix in (estimate, truth))
    return EdgeRecovery(int((found & real).sum()), int((found & ~real).sum()), int((real & ~found).sum()))


def strongest_edges(scores: ArrayLike, n_edges: int) -> Mask:
    """The adjacency matrix of the `n_edges` non-zero pairs of largest magnitude."""
    strength = np.triu(np.abs(np.asarray(scores, dtype=np.float64)), 1)
    chosen = np.zeros(strength.shape, dtype=bool)
    chosen.flat[np.argsort(-strength, axis=None, kind="stable")[:n_edges]] = True
    chosen &= strength > 0
    return chosen | chosen.T
