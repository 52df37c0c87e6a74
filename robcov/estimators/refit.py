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
from robcov.kernels import kernel, step

_MOST_SWEEPS = 20_000
_ROUND_WORK = 200_000_000
_BLOCK = 16  # rows mirrored at once, because writing one column at a time thrashes the cache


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


@step
def mirror(fitted: Floats, u: int, start: int, stop: int) -> None:
    """Bring row u up to date with rows `start:stop`."""
    for v in range(start, stop):
        fitted[u, v] = fitted[v, u]


@kernel
def sweep(
    fitted: Floats,
    offsets: Ints,
    neighbours: Ints,
    covariances: Floats,
    slopes: Floats,
    factor: Floats,
    row: Floats,
    n_done: int,
    n_sweeps: int,
    tolerance: float,
) -> bool:
    """Regress each variable on its neighbours and complete its row of `fitted` to match, until it settles."""
    p = len(fitted)
    for done in range(n_done, n_done + n_sweeps):
        # The longer it takes, the more to over-relax. Any factor under 2 keeps `fitted` definite.
        moved, relaxation = 0, 2 / (1 + 8 / max(done, 8))
        for start in range(0, p, _BLOCK):
            stop = min(start + _BLOCK, p)
            for v in range(start, stop):
                first, last = offsets[v], offsets[v + 1]
                for i in range(first, last):
                    mirror(fitted, neighbours[i], start, v)
                regress(fitted, neighbours[first:last], covariances[first:last], factor, slopes[first:last])
                for u in range(p):
                    row[u] = 0.0
                for i in range(first, last):
                    neighbour, slope = neighbours[i], slopes[i]
                    for u in range(p):
                        row[u] += slope * fitted[neighbour, u]
                row[v] = 1.0
                for u in range(p):
                    moved += abs(row[u] - fitted[v, u]) > tolerance
                    fitted[v, u] += relaxation * (row[u] - fitted[v, u])
                for u in range(start, stop):
                    fitted[u, v] = fitted[v, u]
            for u in range(p):
                mirror(fitted, u, start, stop)
        if moved == 0:
            return True
    return False


def refit_edges(covariance: Floats, rows: Ints, columns: Ints, tolerance: float = 1e-8) -> Refit:
    """Refit on the edges (rows[i], columns[i]) of a positive definite covariance."""
    p, scale = len(covariance), np.sqrt(covariance.diagonal())
    correlations = covariance[rows, columns] / (scale[rows] * scale[columns])
    values, diagonal = np.empty(len(rows)), np.ones(p)

    core = _on_core(rows, columns, p)
    graph = sparse.csr_array((np.ones(core.sum()), (rows[core], columns[core])), shape=(p, p))
    labels = connected_components(graph, directed=False)[1]
    for label in np.unique(labels[rows[core]]):
        members, inside = np.flatnonzero(labels == label), core & (labels[rows] == label)
        block = covariance[np.ix_(members, members)] / np.outer(scale[members], scale[members])
        ends = np.searchsorted(members, [rows[inside], columns[inside]])
        values[inside], diagonal[members] = _refit_connected(block, ends, tolerance)

    # An edge of a hanging tree adds the inverse of its own 2 × 2 block, less the identity.
    r = correlations[~core]
    values[~core] = -r / (1 - r**2)
    np.add.at(diagonal, np.concatenate([rows[~core], columns[~core]]), np.tile(r**2 / (1 - r**2), 2))
    if not ((diagonal > 0).all() and (np.abs(r) < 1).all()):
        raise RobcovError("The covariance to refit is not positive definite. Add I/n to it, or project it.")
    return Refit(rows, columns, values / (scale[rows] * scale[columns]), diagonal / scale**2)


def _on_core(rows: Ints, columns: Ints, p: int) -> Mask:
    """The edges that remain when leaves are cut off again and again."""
    core = np.ones(len(rows), dtype=bool)
    while True:
        leaves = np.bincount(np.concatenate([rows[core], columns[core]]), minlength=p) == 1
        if not leaves.any():
            return core
        core &= ~(leaves[rows] | leaves[columns])


def _refit_connected(fitted: Floats, ends: Ints, tolerance: float) -> tuple[Floats, Floats]:
    """The edges' entries and the diagonal, from a correlation matrix, which is overwritten."""
    order = np.argsort(ends.ravel(), kind="stable")
    variables, neighbours = ends.ravel()[order], ends[::-1].ravel()[order]
    p, correlations, degrees = len(fitted), fitted[variables, neighbours], np.bincount(variables)
    offsets, slopes = np.append(0, np.cumsum(degrees)), np.empty(len(order))
    work = slopes, np.empty((degrees.max(),) * 2), np.empty(p)
    n_sweeps = 1 + _ROUND_WORK // int(p * (len(order) + 4 * p) + (degrees**3).sum())
    for done in range(0, _MOST_SWEEPS, n_sweeps):
        if sweep(fitted, offsets, neighbours, correlations, *work, done, n_sweeps, tolerance):
            diagonal = 1 / (1 - np.bincount(variables, slopes * correlations))
            return (-slopes * diagonal[variables])[np.argsort(order)].reshape(2, -1).mean(axis=0), diagonal
        progress.report("Refitting the partial correlations")
    raise RobcovError("The network is too dense to refit on these data. Choose fewer edges or a larger λ.")


def precision_loss(precision: Floats, held_out: Floats) -> float:
    """½ tr(ΩΣΩ) − tr(Ω), a variable: least at Ω = Σ⁻¹, and defined where Ω is indefinite."""
    omega = sparse.csr_array(precision)
    return float((omega @ omega).multiply(held_out).sum() / 2 - omega.trace()) / len(precision)
