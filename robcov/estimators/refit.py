"""The precision matrix estimated again, without the penalty, on chosen edges.

It is the Gaussian maximum-likelihood fit: the positive definite Ω that is zero off the edges, and whose
inverse equals the covariance on the edges and the diagonal.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from robcov import progress
from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.kernels import kernel, step

_MOST_SWEEPS = 20_000
_ROUND_WORK = 200_000_000


@dataclass(frozen=True, eq=False)
class Refit:
    rows: Ints
    columns: Ints
    values: Floats
    diagonal: Floats

    @property
    def partial_correlations(self) -> Floats:
        return -self.values / np.sqrt(self.diagonal[self.rows] * self.diagonal[self.columns])

    @property
    def precision(self) -> Floats:
        precision = np.diag(self.diagonal)
        precision[self.rows, self.columns] = precision[self.columns, self.rows] = self.values
        return precision


@step
def regress(fitted: Floats, neighbours: Ints, covariances: Floats, factor: Floats, out: Floats) -> None:
    """Solve fitted[neighbours, neighbours] · out = covariances, by Cholesky's method."""
    for i in range(len(neighbours)):
        for j in range(i + 1):
            total = fitted[neighbours[i], neighbours[j]]
            for m in range(j):
                total -= factor[i, m] * factor[j, m]
            factor[i, j] = total / factor[j, j] if j < i else np.sqrt(total)
        total = covariances[i]
        for m in range(i):
            total -= factor[i, m] * out[m]
        out[i] = total / factor[i, i]
    for i in range(len(neighbours) - 1, -1, -1):
        out[i] /= factor[i, i]
        for m in range(i):
            out[m] -= factor[i, m] * out[i]


@kernel
def sweep(
    fitted: Floats,
    offsets: Ints,
    neighbours: Ints,
    covariances: Floats,
    slopes: Floats,
    factor: Floats,
    row: Floats,
    n_sweeps: int,
    tolerance: float,
) -> bool:
    """Regress each variable on its neighbours and complete its row of `fitted` to match, until it settles."""
    for _ in range(n_sweeps):
        moved = 0
        for v in range(len(fitted)):
            first, last = offsets[v], offsets[v + 1]
            regress(fitted, neighbours[first:last], covariances[first:last], factor, slopes[first:last])
            for u in range(len(row)):
                row[u] = 0.0
            for i in range(first, last):
                neighbour, slope = neighbours[i], slopes[i]
                for u in range(len(row)):
                    row[u] += slope * fitted[neighbour, u]
            row[v] = fitted[v, v]
            for u in range(len(row)):
                moved += abs(row[u] - fitted[v, u]) > tolerance
                fitted[v, u] = row[u]
            for u in range(len(row)):
                fitted[u, v] = row[u]
        if moved == 0:
            return True
    return False


def refit_edges(covariance: Floats, rows: Ints, columns: Ints, tolerance: float = 1e-9) -> Refit:
    """Refit on the edges (rows[i], columns[i]) of a positive definite covariance."""
    p, scale = len(covariance), np.sqrt(covariance.diagonal())
    ends = np.concatenate([rows, columns]), np.concatenate([columns, rows])
    correlations = covariance[ends] / (scale[ends[0]] * scale[ends[1]])
    graph = sparse.csr_array((np.ones(len(correlations)), ends), shape=(p, p))
    labels = connected_components(graph, directed=False)[1]

    # Components are independent, and an edge that is a component by itself has its correlation as its slope.
    slopes = correlations.copy()
    for label in np.flatnonzero(np.bincount(labels) > 2):
        members = np.flatnonzero(labels == label)
        inside = np.flatnonzero(labels[ends[0]] == label)
        inside = inside[np.argsort(ends[0][inside], kind="stable")]
        fitted = covariance[np.ix_(members, members)] / np.outer(scale[members], scale[members])
        offsets = np.append(np.searchsorted(ends[0][inside], members), len(inside))
        slopes[inside] = _slopes(
            fitted, offsets, np.searchsorted(members, ends[1][inside]), correlations[inside], tolerance
        )

    diagonal = 1 / (1 - np.bincount(ends[0], slopes * correlations, minlength=p))
    if not (diagonal > 0).all():
        raise RobcovError("The covariance to refit is not positive definite. Add I/n to it, or project it.")
    values = (-slopes * diagonal[ends[0]]).reshape(2, -1).mean(axis=0)
    return Refit(rows, columns, values / (scale[rows] * scale[columns]), diagonal / scale**2)


def _slopes(
    fitted: Floats, offsets: Ints, neighbours: Ints, correlations: Floats, tolerance: float
) -> Floats:
    degrees = np.diff(offsets)
    slopes, factor = np.empty(len(neighbours)), np.empty((degrees.max(),) * 2)
    n_sweeps = 1 + _ROUND_WORK // int(len(fitted) * (len(neighbours) + 8 * len(fitted)) + (degrees**3).sum())
    for _ in range(0, _MOST_SWEEPS, n_sweeps):
        if sweep(
            fitted,
            offsets,
            neighbours,
            correlations,
            slopes,
            factor,
            np.empty(len(fitted)),
            n_sweeps,
            tolerance,
        ):
            return slopes
        progress.report("Refitting the partial correlations")
    raise RobcovError("The network is too dense to refit on these data. Choose fewer edges or a larger λ.")


def refit_precision(covariance: Floats, adjacency: Mask) -> Floats:
    rows, columns = np.nonzero(np.triu(adjacency, 1))
    return refit_edges(covariance, rows, columns).precision
