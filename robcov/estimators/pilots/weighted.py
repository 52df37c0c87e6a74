"""A pilot that weights whole samples as well as single cells, since bad values mostly come by the array."""

from dataclasses import dataclass

import numpy as np

from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.pilots.base import NamedPilot, PilotCovariance
from robcov.estimators.scaling import NORMAL_MAD, column_medians

FADE_FROM, FADE_TO = 2.75, 4.5  # standard deviations between which a cell loses its say
NORMAL_90 = 1.645  # nine tenths of normal values lie within this many standard deviations
PRIOR_CELLS = 10  # a few variables say little about a sample's size, so this many typical cells are added


@dataclass(frozen=True, eq=False)
class Cleaned:
    """Centred values whose cross-product is the covariance, and how much each sample counts in it."""

    values: Floats
    weights: Floats
    faded: Floats
    """The share of each cell that was taken away as wild."""
    factors: Floats
    """What each sample was multiplied by. The values are centred along this vector."""


def clean_samples(standardised: Floats) -> Cleaned:
    """Bring every sample to one size, drop the far-out ones, and fade the wild cells."""
    size = _sample_sizes(standardised)
    kept = _kept(size)
    weights = kept / size
    evened = standardised / size[:, None]
    remaining = _remaining(np.abs(evened), kept > 0)
    values = evened * remaining * kept[:, None]
    values -= np.outer(weights, weights @ values / (weights @ weights))
    # Every step narrows the data a little, and standardising gave the typical variable a variance of 1.
    norms = np.linalg.norm(values, axis=0)
    values /= np.median(norms[norms > 0]) if norms.any() else 1.0
    return Cleaned(values, np.minimum(weights, 1), (1 - remaining) * kept[:, None], weights)


def _sample_sizes(X: Floats) -> Floats:
    """The root mean square of each sample's ordinary cells, over that of the median sample."""
    squares = np.minimum(np.abs(X[:, X.any(axis=0)]), 1e100) ** 2
    if squares.shape[1] < 2:
        return np.ones(len(X))
    size = np.maximum(column_medians(squares.T) / NORMAL_MAD**2, 1)
    for _ in range(2):
        ordinary = squares < 3.5**2 * size[:, None]
        size = ((squares * ordinary).sum(axis=1) + PRIOR_CELLS) / (ordinary.sum(axis=1) + PRIOR_CELLS)
    return np.sqrt(size / np.median(size))


def _kept(size: Floats) -> Floats:
    """1 for most samples, falling to 0 for those over twice the usual size and far beyond the others."""
    logs = np.log(size)
    limit = max(3 * np.median(np.abs(logs)) / NORMAL_MAD, np.log(2))
    return np.clip(4 - 3 * logs / limit, 0, 1)


def _remaining(distance: Floats, kept: Mask) -> Floats:
    """The factor on each cell. A tail that holds over a tenth of the samples is not wild."""
    ordered = np.sort(distance[kept].T)
    outer = ordered[:, int(0.9 * (kept.sum() - 1))] / NORMAL_90
    spread = np.sqrt(np.mean(np.minimum(ordered, 2.5 * outer[:, None]) ** 2, axis=1))
    limit = np.maximum(FADE_FROM * (FADE_TO * spread - distance) / (FADE_TO - FADE_FROM), 0)
    limit[:, spread == 0] = FADE_FROM  # fading would leave a mostly zero variable constant
    return np.divide(limit, distance, out=np.ones_like(limit), where=distance > limit)


class WeightedPilot(PilotCovariance):
    is_semidefinite = True

    def _estimate(self, X: Floats) -> Floats:
        cleaned = clean_samples(X)
        self.sample_weights_ = cleaned.weights
        return cleaned.values.T @ cleaned.values


WEIGHTED = NamedPilot(
    "Weighted pilot", WeightedPilot, "a covariance that discounts outlying samples and values"
)
