"""The slides' trimmed variance ê_k(v), and the search for directions in which a matrix fits it worst."""

from dataclasses import dataclass

import numpy as np

from robcov.estimators.arrays import Floats, Mask
from robcov.lazy import cached_property


def unit_rows(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def quadratic(matrix: Floats, directions: Floats) -> Floats:
    """vᵀAv for each row v."""
    return np.einsum("ij,ij->i", directions @ matrix, directions)


@dataclass(frozen=True, eq=False)
class TrimmedForm:
    """ê_k(v), the mean of the n − k smallest ⟨Yᵢ, v⟩². Directions are the rows of a matrix."""

    samples: Floats
    k: int

    @property
    def n_kept(self) -> int:
        return len(self.samples) - self.k

    def __call__(self, directions: Floats) -> Floats:
        return self._trim(directions @ self.samples.T)[0]

    def misfit(self, matrix: Floats, directions: Floats) -> Floats:
        """vᵀAv − ê_k(v)."""
        return quadratic(matrix, directions) - self(directions)

    def too_high(self, matrix: Floats, directions: Floats, steps: int) -> Floats:
        """Move each direction to where vᵀAv exceeds ê_k(v) by more.

        With C the second moments of the kept samples, the excess is vᵀ(A − C)v. Choosing the samples for v
        and the top eigenvector for the samples each raise it.
        """
        for _ in range(steps):
            kept = self._trim(directions @ self.samples.T)[1]
            moments = (kept @ self._products / kept.sum(axis=1, keepdims=True)).reshape(-1, *matrix.shape)
            directions = np.linalg.eigh(matrix - moments)[1][:, :, -1]
        return directions

    def too_low(self, matrix: Floats, directions: Floats, steps: int) -> Floats:
        """Move each direction to where ê_k(v) exceeds vᵀAv by more.

        Here choosing the samples works against the eigenvector, so this climbs the gradient instead.
        """
        best, heading = directions.copy(), np.zeros_like(directions)
        highest = np.full(len(directions), -np.inf)
        for angle in np.geomspace(0.3, 0.003, steps):
            projections = directions @ self.samples.T
            values, kept = self._trim(projections)
            values -= quadratic(matrix, directions)
            higher = values > highest
            best[higher], highest[higher] = directions[higher], values[higher]
            slope = (projections * kept) @ self.samples / self.n_kept - directions @ matrix
            heading = heading / 2 + slope  # momentum follows the ridges on which the kept samples change
            heading -= directions * np.einsum("ij,ij->i", heading, directions)[:, None]
            length = np.linalg.norm(heading, axis=1, keepdims=True) + 1e-300
            directions = unit_rows(directions + angle * heading / length)
        return best

    def _trim(self, projections: Floats) -> tuple[Floats, Mask]:
        squares = projections**2
        smallest = np.partition(squares, self.n_kept - 1)[:, : self.n_kept]
        return smallest.mean(axis=1), squares <= smallest[:, -1:]

    @cached_property
    def _products(self) -> Floats:
        return np.einsum("iu,iv->iuv", self.samples, self.samples).reshape(len(self.samples), -1)
