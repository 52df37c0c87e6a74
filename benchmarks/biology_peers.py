"""What biologists use for networks of genes. Each scores every pair, and its edges are the highest."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from benchmarks.accuracy_peers import graphical_lasso
from benchmarks.peers import partial_correlation
from robcov.estimators.arrays import Floats

PENALTIES = (0.5, 0.3)


def topological_overlap(X: Floats, power: int = 12) -> Floats:
    """WGCNA's `TOMsimilarity(adjacency(X, type="signed", power=12, corFnc="bicor"))`."""
    deviations = X - np.median(X, axis=0)
    mad = np.median(np.abs(deviations), axis=0)
    weights = np.maximum(1 - (deviations / (9 * np.where(mad > 0, mad, np.inf))) ** 2, 0) ** 2
    weighted = np.where(mad > 0, deviations * weights, X - X.mean(axis=0))
    weighted /= np.linalg.norm(weighted, axis=0)
    adjacency = ((1 + weighted.T @ weighted) / 2) ** power
    np.fill_diagonal(adjacency, 0)
    degree = adjacency.sum(axis=0)
    return (adjacency @ adjacency + adjacency) / (np.minimum.outer(degree, degree) + 1 - adjacency)


def shrunk_partial_correlation(X: Floats) -> Floats:
    """GeneNet's `ggm.estimate.pcor`, which is corpcor's `pcor.shrink` (Schäfer and Strimmer 2005)."""
    n, p = X.shape
    scores = (X - X.mean(axis=0)) / X.std(axis=0)
    correlation, apart = scores.T @ scores / n, ~np.eye(p, dtype=bool)
    variance = ((scores**2).T @ scores**2 / n - correlation**2) / (n - 1)
    shrinkage = np.clip(variance[apart].sum() / (correlation[apart] ** 2).sum(), 0, 1)
    return partial_correlation(np.linalg.inv((1 - shrinkage) * correlation + shrinkage * np.eye(p)))


def _glasso(penalty: float, X: Floats) -> Floats:
    normal_scores = ndtri(rankdata(X, axis=0) / (len(X) + 1))
    return partial_correlation(graphical_lasso(np.corrcoef(normal_scores.T), penalty))


PEERS: dict[str, Callable[[Floats], Floats]] = {
    "WGCNA": topological_overlap,
    **{f"graphical lasso, λ = {penalty}": partial(_glasso, penalty) for penalty in PENALTIES},
    "GeneNet": shrunk_partial_correlation,
    "plain correlation": lambda X: np.corrcoef(X.T),
}
