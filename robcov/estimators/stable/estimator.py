"""The stable network as an estimator."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from robcov.estimators.arrays import check_number
from robcov.estimators.base import Estimator, checked_samples
from robcov.estimators.inference import FDR, MOST_FDR
from robcov.estimators.method import Sparsity
from robcov.estimators.observations import Observations
from robcov.estimators.scaling import reciprocal, robust_location_scale
from robcov.estimators.stable.fit import StableFit
from robcov.estimators.stable.ranking import MAX_RANKED


class StableNetwork(Estimator):
    """A robust network that needs no tuning, and the one that we recommend.

    Parameters
    ----------
    n_edges : int, default=None
        The number of edges. By default, as many as the data support.
    random_state : int, default=0
        Without effect, since no step is random.
    fdr : float, default=0.05
        The false discovery rate at which an edge counts as supported.

    Attributes
    ----------
    network_ : Network
    adjacency_ : bool ndarray of shape (p, p)
        A constant variable has no edges.
    partial_correlation_, precision_ : ndarray of shape (p, p)
        The first holds the numbers of `network_`. The second is refitted without a penalty on its edges.

    Examples
    --------
    >>> robcov.StableNetwork(n_edges=9).fit(X).network_
    Network (stable): 9 edges among 10 genes
    """

    def __init__(self, n_edges: int | None = None, random_state: int = 0, *, fdr: float = FDR) -> None:
        self.n_edges = n_edges
        self.random_state = random_state
        self.fdr = fdr

    def fit(self, X: ArrayLike, y: None = None, groups: ArrayLike | None = None) -> Self:
        """`groups` names each sample's subject, so that repeated samples are not taken for new evidence."""
        check_number("fdr", self.fdr, at_most=MOST_FDR)
        if self.n_edges is not None:
            check_number("n_edges", self.n_edges, above=-1, at_most=MAX_RANKED, whole=True)
        fit = StableFit(Observations(checked_samples(self, X, groups=groups), groups))
        self._set_network(network := fit.network(Sparsity(self.n_edges, fdr=self.fdr), "stable"))
        self.partial_correlation_ = network.matrix(network.weights) + np.eye(len(network.genes))
        units = reciprocal(robust_location_scale(fit.data.values)[1])
        self.precision_ = fit.precision(network) * np.outer(units, units)
        return self
