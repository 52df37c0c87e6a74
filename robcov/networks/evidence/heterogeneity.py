"""Whether pooled studies agree about each edge."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.inference import Residuals, q_values
from robcov.estimators.inference.double_selection import DoubleSelection
from robcov.estimators.network import Network
from robcov.messages import counted, listed
from robcov.networks.analysis import Analysis
from robcov.studies.preparation.pooling import STUDY


@dataclass(frozen=True, eq=False)
class Agreement:
    """Cochran's test of each edge of `network`, corrected over the edges."""

    network: Network
    studies: tuple[str, ...]
    partial_correlations: Floats
    """Studies × edges."""
    q_value: Floats
    fdr: float

    @property
    def disputed(self) -> Mask:
        return self.q_value <= self.fdr

    @property
    def edges(self) -> pd.DataFrame:
        """Each edge's partial correlation in each study, the most disputed first."""
        own = {
            f"in {name}": values for name, values in zip(self.studies, self.partial_correlations, strict=True)
        }
        table = self.network.edges[["gene_a", "gene_b", "partial_correlation"]].assign(
            **own, heterogeneity_q_value=self.q_value, disputed=self.disputed
        )
        return table.sort_values("heterogeneity_q_value", kind="stable", ignore_index=True)

    @property
    def sentence(self) -> str:
        disputed = self.edges.query("disputed")
        names = f": {listed(disputed['gene_a'] + '–' + disputed['gene_b'])}" if len(disputed) else ""
        return (
            f"The pooled studies ({listed(self.studies, 10)}) are shown to disagree about "
            f"{len(disputed) or 'none'} of the {counted(len(self.network), 'connection')}{names}."
        )


def agreement(analysis: Analysis, method: str) -> Agreement:
    """Estimate the method's edges in each of the studies that `settings.cohorts.pool_with` pools.

    Parameters
    ----------
    analysis : Analysis
    method : str

    Returns
    -------
    Agreement
        With `sentence`, `edges` and `disputed`.

    Examples
    --------
    >>> pooled = robcov.analyze("synovium", cohorts={"pool_with": ["synovium_jena"]})
    >>> robcov.networks.evidence.agreement(pooled, "stable").studies
    ('synovium', 'synovium_jena')
    """
    if not analysis.settings.cohorts.pool_with:
        raise RobcovError("No studies are pooled. Name a study to pool this one with.")
    studies = analysis.cache.call(_each_study, analysis.untuned)
    return analysis.cache.call(_agreement, analysis.estimate(method), studies, analysis.settings.tuning.fdr)


@dataclass(frozen=True, eq=False)
class _Studies:
    tests: dict[str, DoubleSelection]


def _each_study(analysis: Analysis) -> _Studies:
    """All studies hold the same genes fixed, or their partial correlations would differ for that reason."""
    data, origin = analysis.observations, analysis.table.samples[STUDY].to_numpy()
    neighbours = DoubleSelection.of(Residuals.of(data)).neighbours
    own = {name: Residuals.of(data.part(origin == name)) for name in dict.fromkeys(origin)}
    return _Studies({name: DoubleSelection(each, neighbours) for name, each in own.items()})


def _agreement(network: Network, studies: _Studies, fdr: float) -> Agreement:
    results = np.array([each.test(network.rows, network.columns) for each in studies.tests.values()])
    z, weights = np.arctanh(np.clip(results[:, 1], -0.999, 0.999)), np.maximum(results[:, 2] - 1, 1e-9)
    cochran = np.sum(weights * (z - np.average(z, axis=0, weights=weights)) ** 2, axis=0)
    q = q_values(chdtrc(len(z) - 1, cochran))
    return Agreement(network, tuple(studies.tests), results[:, 1], q, fdr)
