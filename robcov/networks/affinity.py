"""Which genes are likely to be connected under any method, as a guide to drawing them close together."""

import numpy as np
import pandas as pd
from scipy import sparse

from robcov.estimators.arrays import Floats
from robcov.parallel import serial_blas

_NEIGHBOURS = 3
_BLOCK = 500  # genes at a time, so that no p × p matrix is made


def affinity(X: Floats) -> sparse.csr_array:
    """Weights from each gene to its closest partners by shrunk partial rank correlation. Rows sum to one."""
    ranks = pd.DataFrame(X).rank().to_numpy() - (len(X) + 1) / 2
    ranks /= np.linalg.norm(ranks, axis=0)
    n_genes = X.shape[1]
    count = min(_NEIGHBOURS, n_genes - 1)
    partners, weights = [], []
    with serial_blas:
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
    ties = ties + ties.T
    return sparse.csr_array(sparse.diags_array(1 / ties.sum(axis=1)) @ ties)
