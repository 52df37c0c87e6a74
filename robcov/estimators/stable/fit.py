"""The stable network as a method."""

import numpy as np

from robcov.estimators.inference import supported_pairs
from robcov.estimators.method import Fit, Method, Selection, Sparsity
from robcov.estimators.observations import Observations
from robcov.estimators.scaling import with_ridge
from robcov.estimators.stable.ranking import rank_pairs


class StableFit(Fit):
    def __init__(self, data: Observations) -> None:
        self.data, self.ranking = data, rank_pairs(data)
        self.correlation = self.ranking.correlation
        self.definite = with_ridge(self.correlation, data.n_effective)

    def select(self, sparsity: Sparsity) -> Selection:
        """λ means nothing to this method: without a number of edges, it keeps the supported pairs."""
        if sparsity.n_edges is None:
            return Selection(*supported_pairs(self.data, sparsity.fdr))
        return Selection(*np.sort(self.ranking.top(sparsity.n_edges), axis=0))


STABLE = Method(
    "Stable network",
    StableFit,
    "The stable network of robcov, which discounts outlying samples and values, gave {size}.",
)
