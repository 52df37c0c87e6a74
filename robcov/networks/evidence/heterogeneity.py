"""Whether pooled studies agree about each edge."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import chdtrc

from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.inference import Residuals, q_values
from robcov.estimators.inference.double_selection import DoubleSelection
from robcov.estimators.network import Network
from robcov.estimators.scaling import unit_rows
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
    """`neighbours` has the sizes of the lasso coefficients in the pooled samples."""

    residuals: dict[str, Residuals]
    neighbours: sparse.csr_array

    def estimates(self, rows: Ints, columns: Ints) -> Floats:
        """Edges × studies × (partial correlation, degrees of freedom), by least squares.

        All studies hold the same genes fixed, or their partial correlations would differ for that reason.
        """
        most = int(min(each.dimension for each in self.residuals.values())) // 4
        results, both = (
            np.empty((len(rows), len(self.residuals), 2)),
            self.neighbours[rows] + self.neighbours[columns],
        )
        for edge, ends in enumerate(np.c_[rows, columns]):
            own = slice(both.indptr[edge], both.indptr[edge + 1])
            strongest = both.indices[own][np.argsort(-both.data[own], kind="stable")]
            given = strongest[~np.isin(strongest, ends)][:most]
            results[edge] = [_partial(each.balanced, ends, given) for each in self.residuals.values()]
        return results


def _partial(study: Residuals, ends: Ints, given: Ints) -> tuple[float, float]:
    Y, X = study.unit[ends], study.unit[given]
    first, second = unit_rows(Y - np.linalg.lstsq(X.T, Y.T)[0].T @ X, 1e-6)
    return float(first @ second), float(study.degrees_of_freedom(first, second, len(given)))


def _each_study(analysis: Analysis) -> _Studies:
    data, origin = analysis.observations, analysis.table.samples[STUDY].to_numpy()
    own = {name: Residuals.of(data.part(origin == name)) for name in dict.fromkeys(origin)}
    return _Studies(own, DoubleSelection.of(Residuals.of(data)).neighbours)


def _agreement(network: Network, studies: _Studies, fdr: float) -> Agreement:
    correlations, df = studies.estimates(network.rows, network.columns).T
    z, weights = np.arctanh(np.clip(correlations, -0.999, 0.999)), np.maximum(df - 1, 1e-9)
    cochran = np.sum(weights * (z - np.sum(weights * z, axis=0) / weights.sum(axis=0)) ** 2, axis=0)
    return Agreement(
        network, tuple(studies.residuals), correlations, q_values(chdtrc(len(z) - 1, cochran)), fdr
    )
