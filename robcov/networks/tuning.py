"""How networks answer to λ and K: counts along the path, the held-out loss, and a map of both."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov import progress
from robcov.errors import RobcovError
from robcov.estimators.aclime.cross_validation import Curve
from robcov.estimators.aclime.fit import AclimeFit
from robcov.estimators.arrays import Floats
from robcov.estimators.catalogue import title
from robcov.estimators.method import Sparsity
from robcov.networks.analysis import Analysis


def _with_path(analysis: Analysis, method: str) -> AclimeFit:
    if not isinstance(fit := analysis.fit(method), AclimeFit):
        raise RobcovError(f"{title(method)} has no λ. Choose a pilot to see the path.")
    return fit


def cross_validation(analysis: Analysis, method: str) -> Curve:
    """The held-out loss of the method's refitted network over λ and δ."""
    return _with_path(analysis, method).curve


def count_curve(analysis: Analysis, method: str, most_edges: int | None = None) -> pd.DataFrame:
    """The exact counts (within, between, total) just below each λ at which they change, λ falling.

    It runs down to `most_edges` connections: by default well past the current network.
    """
    network = analysis.estimate(method)
    path = _with_path(analysis, method).path.with_delta(network.delta or 2.0)
    most_edges = most_edges or max(len(network) * 3 // 2, min(2 * len(analysis.genes), 400))
    changes = path.edge_changes(path.nearest_lam_for_edges(most_edges))
    settled = changes.settled
    total = np.cumsum(changes.steps)[settled]
    within = np.cumsum(changes.steps * analysis.membership.within(changes.rows, changes.columns))[settled]
    return pd.DataFrame(
        {"lam": changes.lams[settled], "within": within, "between": total - within, "total": total}
    )


KS = (0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0, 20.0)
_N_LAMS = 10
_TASK = "Mapping λ and K"


@dataclass(frozen=True, eq=False)
class TuningMap:
    """Rows follow `ks` and columns `lams`. A share of no edges is NaN."""

    lams: Floats
    ks: Floats
    edges: Floats
    within_share: Floats
    agreement: Floats
    """Of the edges that either method finds at the same λ, the share that both find."""


def tuning_map(analysis: Analysis, delta: float = 2.0, epsilon: float = 2.0) -> TuningMap:
    return analysis.cache.call(_map, analysis.untuned.replace(pilot={"epsilon": epsilon}), delta)


def _map(analysis: Analysis, delta: float) -> TuningMap:
    sample, n_genes = analysis.fit("sample"), len(analysis.genes)
    most = min(5 * n_genes // 2, n_genes * (n_genes - 1) // 4 + 1)
    ends = [sample.select(Sparsity(count, delta=delta)).lam or 1.0 for count in (most, most // 20 + 1)]
    lams = np.unique(np.geomspace(ends[0], ends[1], _N_LAMS).round(2).clip(0.05, 100))
    penalties = [Sparsity(lam=lam, delta=delta) for lam in lams]
    plain = list(map(sample.codes, penalties))
    edges, within, shared = np.zeros((3, len(KS), len(lams)))
    for row, k in enumerate(KS):
        progress.report(_TASK, row / len(KS))
        huber = analysis.replace(pilot={"k": k}).fit("huber")
        for column, codes in enumerate(map(huber.codes, penalties)):
            edges[row, column], shared[row, column] = len(codes), np.isin(codes, plain[column]).sum()
            within[row, column] = analysis.membership.within(*np.divmod(codes, n_genes)).sum()
    either = edges + [len(each) for each in plain] - shared
    with np.errstate(invalid="ignore"):
        return TuningMap(lams, np.array(KS), edges, within / edges, shared / either)
