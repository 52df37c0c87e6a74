"""How the counts of connections change along the path of λ."""

import numpy as np
import pandas as pd

from robcov.errors import RobcovError
from robcov.networks.analysis import Analysis
from robcov.networks.methods import TITLES, AclimeFit


def count_curve(analysis: Analysis, method: str, most_edges: int | None = None) -> pd.DataFrame:
    """The exact counts (within, between, total) just below each λ at which they change, λ falling.

    It runs down to `most_edges` connections: by default well past the current network.
    """
    fit, network = analysis.fit(method), analysis.network(method)
    if not isinstance(fit, AclimeFit) or network.delta is None:
        raise RobcovError(f"{TITLES[method]} has no λ. Choose a pilot to see the path.")
    path = fit.path.with_delta(network.delta)
    most_edges = most_edges or max(len(network) * 3 // 2, min(2 * len(analysis.genes), 400))
    changes = path.edge_changes(path.nearest_lam_for_edges(most_edges))
    settled = changes.settled
    total = np.cumsum(changes.steps)[settled]
    within = np.cumsum(changes.steps * analysis.membership.within(changes.rows, changes.columns))[settled]
    return pd.DataFrame(
        {"lam": changes.lams[settled], "within": within, "between": total - within, "total": total}
    )
