"""ACLIME as a method: pilot, projection and path, at a given λ or at that of a number of edges."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from robcov.estimators.aclime.cross_validation import DELTAS, Curve, Fold, cross_validate
from robcov.estimators.arrays import Floats
from robcov.estimators.inference import supported_pairs
from robcov.estimators.method import Fit, Method, Selection, Sparsity
from robcov.estimators.network import Network
from robcov.estimators.observations import Observations
from robcov.estimators.pilots.base import NamedPilot
from robcov.estimators.pilots.named import aclime_input, make_pilot
from robcov.estimators.projection.max_norm import GAP
from robcov.lazy import cached_property

SURPLUS, SPARE_EDGES = 5, 100  # an automatic λ gives this many edges for each supported pair, and some more
CITATION = (
    "Cai TT, Liu W, Zhou H (2016). Estimating sparse precision matrix: optimal rates of convergence and "
    "adaptive estimation. Annals of Statistics 44, 455–488."
)


@dataclass(eq=False)
class AclimeFit(Fit):
    """The fields after `epsilon` are those of the cross-validation."""

    data: Observations
    pilot: Any
    standardize: bool = True
    epsilon: float = 2.0
    deltas: tuple[float, ...] = DELTAS
    refit: bool = True
    n_folds: int = 5
    random_state: int = 0
    grows = True  # tells the cache to measure it again

    def __post_init__(self) -> None:
        self.source = aclime_input(self.pilot, self.data.values, self.standardize, self.data.groups)
        self.correlation, self.definite = self.source.pilot, self.source.ridged
        self.path = replace(self.source, n_samples=self.data.n_effective).path(epsilon=self.epsilon)

    @property
    def cross_validation(self) -> Callable[[], Curve]:
        """The work that gives `curve`, which needs none of this fit's matrices."""
        prepare = partial(Fold.of, self.data, self.pilot, self.standardize, self.epsilon)
        options = self.deltas, self.refit, self.n_folds, self.random_state
        return partial(cross_validate, self.data, prepare, *options)

    @cached_property
    def curve(self) -> Curve:
        return self.cross_validation()

    def select(self, sparsity: Sparsity) -> Selection:
        """With neither λ nor a number of edges: the supported ones among the edges of a generous λ."""
        path, gap = self.path.with_delta(sparsity.delta), self.source.gap
        if sparsity.lam is None and sparsity.n_edges is None:
            p, supported = len(self.definite), supported_pairs(self.data, sparsity.fdr)
            lam = path.nearest_lam_for_edges(SURPLUS * len(supported[0]) + min(p, SPARE_EDGES))
            rows, columns = path.edges(lam)
            kept = np.isin(rows * p + columns, supported[0] * p + supported[1])
            edges = rows[kept], columns[kept]
        else:
            lam = sparsity.lam or path.nearest_lam_for_edges(sparsity.n_edges or 0)
            edges = path.edges(lam)
        notes = (f"its projection is certified to within {gap:.1%} of the best.",) * (gap > GAP)
        return Selection(*edges, lam, sparsity.delta, notes)

    def precision(self, network: Network) -> Floats:
        """As printed, with the penalty, on the network's edges."""
        printed = self.path.with_delta(network.delta or 2.0).precision(network.lam or 1.0)
        return np.where(network.matrix(True) | np.eye(len(printed), dtype=bool), printed, 0.0)


def aclime_on(name: str, pilot: NamedPilot) -> Method:
    def fit(data: Observations, epsilon: float, random_state: int, **options: Any) -> Fit:
        estimator = make_pilot(name, epsilon=epsilon, random_state=random_state, **options)
        return AclimeFit(data, estimator, epsilon=epsilon, random_state=random_state)

    return Method(
        pilot.title,
        fit,
        f"From {pilot.phrase}, " + "λ = {network.lam:.4g} and δ = {network.delta:g} gave {size}.",
        (*pilot.options, "epsilon", "random_state"),
        "Sparse precision matrices of the standardised genes were estimated by ACLIME (Cai et al., 2016) "
        "from pilot estimates of the covariance, made positive definite where necessary by projection in "
        "the max norm (Avella-Medina et al., 2018), assuming 2 + {epsilon:g} finite moments.",
        (CITATION, *pilot.citations),
        has_penalty=True,
        is_slow=pilot.is_slow,
    )
