"""Sparse graphs of nearest neighbours, and their communities."""

import numpy as np
from scipy import sparse

from robcov import progress
from robcov.estimators.arrays import Floats, Ints

_BLOCK = 256  # genes at a time, so that no p × p matrix is made
_RUN = 32


def nearest_neighbours(profiles: Floats, count: int) -> tuple[Ints, Floats]:
    """For each of the unit rows, the `count` others that correlate most with it, and the correlations."""
    n_genes = len(profiles)
    padded = np.pad(profiles.astype(np.float32), ((0, -n_genes % _RUN), (0, 0)))
    neighbours, correlations = np.empty((n_genes, count), np.intp), np.empty((n_genes, count))
    for start in range(0, n_genes, _BLOCK):
        progress.report("Seeking each gene's neighbours", start / n_genes)
        block = padded[start : min(start + _BLOCK, n_genes)] @ padded.T
        block[:, n_genes:] = -2
        np.fill_diagonal(block[:, start:], -2)
        places = slice(start, start + len(block))
        neighbours[places] = _largest(block, count)
        correlations[places] = np.take_along_axis(block, neighbours[places], axis=1)
    return neighbours, correlations


def _largest(block: np.ndarray, count: int) -> Ints:
    """Each row's largest entries lie in the runs with the largest maxima, so only those runs are searched."""
    n_runs = block.shape[1] // _RUN
    maxima = block.reshape(len(block), _RUN, n_runs).max(axis=1)
    runs = np.argpartition(-maxima, min(count, n_runs) - 1, axis=1)[:, :count]
    candidates = (runs[:, :, None] + n_runs * np.arange(_RUN)).reshape(len(block), -1)
    best = np.argpartition(-np.take_along_axis(block, candidates, axis=1), count - 1, axis=1)[:, :count]
    return np.take_along_axis(candidates, best, axis=1)


def communities(graph: sparse.csr_array, resolution: float = 1.0) -> Ints:
    """Leiden's communities (Traag et al. 2019) of a symmetric graph, numbered from 1, largest first."""
    from graspologic_native import leiden_csr

    n_nodes = graph.shape[0]
    if not graph.nnz:
        return np.arange(n_nodes) + 1
    graph = graph.sorted_indices()
    parts = graph.indptr.astype(np.int64), graph.indices.astype(np.int32), graph.data.astype(np.float64)
    _, found = leiden_csr(*parts, n_nodes, resolution=resolution, iterations=2, seed=0)
    return by_size(np.array([found[node] for node in range(n_nodes)]) + 1)


def by_size(labels: Ints, least: int = 1) -> Ints:
    """Number the groups from 1, largest first. Label 0 is no group, and takes those of under `least`."""
    names, firsts, codes, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    sizes = np.where((names > 0) & (sizes >= least), sizes, 0)
    numbers = np.argsort(np.lexsort((firsts, -sizes))) + 1
    return np.where(sizes > 0, numbers, 0)[codes]


def indicators(labels: Ints) -> sparse.csr_array:
    """Groups × members, without label 0."""
    members = np.flatnonzero(labels)
    shape = labels.max(initial=0), len(labels)
    return sparse.csr_array((np.ones(len(members)), (labels[members] - 1, members)), shape=shape)
