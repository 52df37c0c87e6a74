"""Which genes are likely to be connected under any method, as a guide to drawing them close together."""

import numpy as np
import pandas as pd
from scipy import sparse

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.method import Sparsity
from robcov.estimators.observations import Observations
from robcov.networks.analysis import Analysis
from robcov.parallel import serial_blas

_NEIGHBOURS = 3
_QUICK_GENES = 300  # up to which the paper's two networks cost next to nothing
_BLOCK = 500  # genes at a time, so that no p × p matrix is made


def affinity(analysis: Analysis) -> sparse.csr_array:
    """Symmetric weights that depend on the table of genes alone, not on the chosen methods or tuning."""
    ties, n_genes = _rank_partners(analysis.values), len(analysis.genes)
    if n_genes > _QUICK_GENES:
        return ties
    ties = ties / ties.max()
    sparsity = Sparsity(min(n_genes, n_genes**2 // 8 + 1, 120))
    for method in ("sample", "huber"):
        chosen = analysis.untuned.fit(method).select(sparsity)
        edges = sparse.csr_array((np.ones(len(chosen.rows)), (chosen.rows, chosen.columns)), shape=ties.shape)
        ties = ties + edges + edges.T
    return ties


def clustered_ranks(data: Observations) -> Ints:
    """Each gene's place in an order that keeps correlated genes together."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    return np.argsort(leaves_list(linkage(pd.DataFrame(data.values).rank().T, "ward")))


def _rank_partners(X: Floats) -> sparse.csr_array:
    """Symmetric weights between each gene and its closest partners by shrunk partial rank correlation."""
    ranks = pd.DataFrame(X).rank().to_numpy() - (len(X) + 1) / 2
    ranks /= np.linalg.norm(ranks, axis=0)
    n_genes = X.shape[1]
    count = min(_NEIGHBOURS, n_genes - 1)
    partners, weights = [], []
    with serial_blas():
        # Off its diagonal, the inverse of R + I is minus the product of these factors.
        _, singular, directions = np.linalg.svd(ranks, full_matrices=False)
        factors = directions.T * (singular / np.sqrt(singular**2 + 1))
        for start in range(0, n_genes, _BLOCK):
            strength = (factors[start : start + _BLOCK] @ factors.T) ** 2 + 1e-12
            np.fill_diagonal(strength[:, start:], 0)
            partners.append(np.argpartition(-strength, count - 1, axis=1)[:, :count])
            weights.append(np.take_along_axis(strength, partners[-1], axis=1))
    pairs = np.repeat(np.arange(n_genes), count), np.concatenate(partners).ravel()
    ties = sparse.csr_array((np.concatenate(weights).ravel(), pairs), shape=(n_genes, n_genes))
    return sparse.csr_array(ties + ties.T)
