"""The methods that StableNetwork is measured against, each at every tuning that it is offered."""

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata
from sklearn.covariance import ledoit_wolf

from benchmarks.peers import partial_correlation
from robcov import HuberCovariance
from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.pilots.named import aclime_input
from robcov.simulation import strongest_edges

PENALTIES = (0.7, 0.5, 0.35, 0.25, 0.17, 0.1, 0.05, 0.025)
SURPLUSES = (1, 2, 4)  # ACLIME finds this many times k edges, and the k strongest are kept
HUBER_CONSTANTS = (0.5, 1.0)


Networks = dict[tuple[str, str], Mask]  # the k best edges by (method, tuning)


def classical_networks(X: Floats, k: int) -> Networks:
    standardised = (X - X.mean(axis=0)) / X.std(axis=0)
    normal_scores = ndtri(rankdata(X, axis=0) / (len(X) + 1))
    scores = {
        ("Ledoit-Wolf", "its own"): partial_correlation(np.linalg.inv(ledoit_wolf(standardised)[0])),
        ("plain correlation", "none"): np.corrcoef(X.T),
    }
    for name, values in (("glasso", X), ("glasso, normal scores", normal_scores)):
        for penalty in PENALTIES:
            precision = graphical_lasso(np.corrcoef(values.T), penalty)
            scores[name, f"λ = {penalty}"] = partial_correlation(precision)
    return {key: strongest_edges(score, k) for key, score in scores.items()}


def aclime_networks(X: Floats, k: int) -> Networks:
    pilots = [("sample ACLIME", "", "sample")]
    pilots += [("Huber ACLIME", f", K = {each}", HuberCovariance(k=each)) for each in HUBER_CONSTANTS]
    networks = {}
    for name, label, pilot in pilots:
        path = aclime_input(pilot, X).path()
        for surplus in SURPLUSES:
            precision = path.precision(path.nearest_lam_for_edges(surplus * k))
            networks[name, f"{surplus}k edges{label}"] = strongest_edges(partial_correlation(precision), k)
    return networks


def graphical_lasso(correlation: Floats, penalty: float) -> Floats:
    """By ADMM, because scikit-learn's solver is slow or fails at small penalties when n < p."""
    p, rho = len(correlation), 2 * penalty
    sparse, dual, limits = np.eye(p), np.zeros((p, p)), penalty * (1 - np.eye(p))
    while True:
        values, vectors = np.linalg.eigh(rho * (sparse - dual) - correlation)
        dense = (vectors * (values + np.sqrt(values**2 + 4 * rho)) / (2 * rho)) @ vectors.T
        shifted = 1.6 * dense - 0.6 * sparse + dual
        dual = np.clip(shifted, -limits / rho, limits / rho)
        previous, sparse = sparse, shifted - dual
        if max(np.abs(dense - sparse).max(), np.abs(sparse - previous).max()) < 1e-3:
            return sparse
