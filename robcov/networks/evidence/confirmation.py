"""A network's edges, tested in a second cohort."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.inference import Residuals, edge_evidence, p_values, q_values
from robcov.estimators.network import Network
from robcov.estimators.observations import Observations
from robcov.lazy import cached_property
from robcov.messages import brief, counted, listed
from robcov.networks.analysis import Analysis
from robcov.networks.cohorts import second_cohort, unlike
from robcov.networks.evidence.pathway_null import NullTest
from robcov.networks.observing import observe_genes
from robcov.studies import PreparedStudy
from robcov.studies.preparation.pooling import counterparts

CONFIRMED, CONTRADICTED = "confirmed", "contradicted"
INCONCLUSIVE, UNMEASURED = "inconclusive", "not measurable"
OUTCOMES = (CONFIRMED, CONTRADICTED, INCONCLUSIVE, UNMEASURED)
RANDOM_PAIRS, RANDOM_NETWORKS = 2000, 999


@dataclass(frozen=True, eq=False)
class _Retest:
    """Pairs in the second cohort. A p-value is one-sided: small where the first cohort's sign recurs."""

    partial_correlation: Floats
    p_value: Floats
    correlation: Floats
    correlation_p_value: Floats
    is_reversed: Mask
    """The sign is the opposite of one that the first cohort really shows."""


def _one_sided(p: Floats, agrees: Mask) -> Floats:
    return np.where(agrees, p / 2, 1 - p / 2)


@dataclass(frozen=True, eq=False)
class _TwoCohorts:
    """`places` is each gene's column in `second`, or −1."""

    first: Observations
    second: Observations
    places: Ints
    name: str
    seed: int

    @cached_property
    def residuals(self) -> Residuals:
        return Residuals.of(self.second)

    def retest(self, rows: Ints, columns: Ints) -> _Retest:
        ends = self.places[rows], self.places[columns]
        here, there = edge_evidence(self.first, rows, columns), edge_evidence(self.second, *ends)
        df = self.residuals.degrees_of_freedom(self.residuals.unit[ends[0]], self.residuals.unit[ends[1]])
        # An edge that was drawn for its correlation may have a partial one at or near zero, of either sign.
        agreement = (
            np.where(here.partial_correlation, here.partial_correlation, here.correlation)
            * there.partial_correlation
        )
        has_sign = (here.p_value <= 0.05) | (here.partial_correlation * here.correlation > 0)
        return _Retest(
            there.partial_correlation,
            _one_sided(there.p_value, agreement > 0),
            there.correlation,
            _one_sided(p_values(there.correlation, df), here.correlation * there.correlation > 0),
            has_sign & (agreement < 0),
        )

    @cached_property
    def random_pairs(self) -> _Retest:
        rng, genes = np.random.default_rng(self.seed), np.flatnonzero(self.places >= 0)
        one = rng.integers(len(genes), size=RANDOM_PAIRS)
        return self.retest(genes[one], genes[(one + rng.integers(1, len(genes), RANDOM_PAIRS)) % len(genes)])


@dataclass(frozen=True, eq=False)
class Confirmation:
    """What a second cohort says of each edge of `network`."""

    network: Network
    cohorts: _TwoCohorts
    fdr: float
    remark: str

    @property
    def cohort(self) -> str:
        return self.cohorts.name

    @cached_property
    def table(self) -> pd.DataFrame:
        """In the network's order. q-values are corrected over the edges that could be tested."""
        network, places = self.network, self.cohorts.places
        tested = np.flatnonzero((places[network.rows] >= 0) & (places[network.columns] >= 0))
        found = self.cohorts.retest(network.rows[tested], network.columns[tested])
        q, against = q_values(found.p_value), q_values(2 * np.minimum(found.p_value, 1 - found.p_value))
        cases = [(q <= self.fdr) & (found.p_value < 0.5), found.is_reversed & (against <= self.fdr)]
        second = {
            "replication": np.select(cases, [CONFIRMED, CONTRADICTED], INCONCLUSIVE),
            "second_partial_correlation": found.partial_correlation,
            "second_q_value": np.where(found.is_reversed, against, q),
            "second_correlation": found.correlation,
            "second_correlation_q_value": q_values(found.correlation_p_value),
        }
        first = network.edges[["gene_a", "gene_b", "partial_correlation", "q_value", "correlation"]]
        return first.join(pd.DataFrame(second, tested)).fillna({"replication": UNMEASURED})

    @property
    def replication(self) -> np.ndarray:
        """Each edge's outcome, in words."""
        return self.table["replication"].to_numpy(dtype=str)

    @property
    def counts(self) -> dict[str, int]:
        return {outcome: int(np.sum(self.replication == outcome)) for outcome in OUTCOMES}

    @property
    def edges(self) -> pd.DataFrame:
        """Each edge's effects in both cohorts, the confirmed ones first."""
        ranks = [OUTCOMES.index(each) for each in self.replication]
        order = np.lexsort([self.table["second_correlation_q_value"], self.table["second_q_value"], ranks])
        return self.table.iloc[order].reset_index(drop=True)

    @cached_property
    def chance(self) -> NullTest:
        """The confirmed edges, beside those that the same test confirms among as many random pairs."""
        return self._beside_random(self.counts[CONFIRMED], self.cohorts.random_pairs.p_value)

    @cached_property
    def correlated(self) -> NullTest:
        """Likewise the edges whose genes are correlated again, whether directly or not."""
        found = int(np.sum(self.table["second_correlation_q_value"] <= self.fdr))
        return self._beside_random(found, self.cohorts.random_pairs.correlation_p_value)

    def _beside_random(self, observed: int, p: Floats) -> NullTest:
        rng, size = np.random.default_rng(self.cohorts.seed), len(self.network) - self.counts[UNMEASURED]
        found = [np.sum(q_values(rng.choice(p, size)) <= self.fdr) for _ in range(RANDOM_NETWORKS)]
        return NullTest.of(observed, np.array(found))

    @property
    def sentence(self) -> str:
        counts, study = self.counts, f"{brief(self.cohort)} ({len(self.cohorts.second.values):,} samples)"
        if not (tested := len(self.network) - counts[UNMEASURED]):
            return f"There is no connection of which {study} measures both genes."
        verdict = "more than chance" if self.chance.p_value <= 0.05 else "no more than chance could give"
        return (
            f"The second cohort, {study}, confirms {counts[CONFIRMED]:,} of the "
            f"{counted(tested, 'connection')} that it measures and contradicts "
            f"{counts[CONTRADICTED] or 'none'}: {verdict} (expected {self.chance.expected:,.1f}, "
            f"p = {self.chance.p_value:.2g}). The correlation, direct or not, recurs for "
            f"{self.correlated.observed:,} (expected {self.correlated.expected:,.1f}). {self.remark}"
        ).strip()


def confirm(analysis: Analysis, method: str) -> Confirmation:
    """Test the method's edges in the study that `settings.cohorts.confirm_in` names.

    Parameters
    ----------
    analysis : Analysis
    method : str

    Returns
    -------
    Confirmation
        With `sentence`, `counts`, `edges` and `chance`.

    Examples
    --------
    >>> both = robcov.analyze("synovium", cohorts={"confirm_in": "synovium_jena"})
    >>> edges = robcov.networks.evidence.confirm(both, "stable").edges
    >>> edges.query("gene_a == 'CXCL10' and gene_b == 'CXCL9'")["replication"].item()
    'confirmed'
    """
    if (second := second_cohort(analysis)) is None:
        raise RobcovError("No second cohort is chosen. Name a study to confirm the network in.")
    call, settings = analysis.cache.call, analysis.settings
    cohorts = call(_side_by_side, analysis.untuned, second.prepared, settings.evidence.seed)
    network, remark = analysis.estimate(method), unlike(analysis, second)
    return call(Confirmation, network, cohorts, settings.tuning.fdr, remark)


def _side_by_side(analysis: Analysis, second: PreparedStudy, seed: int) -> _TwoCohorts:
    own_names = counterparts(second, analysis.genes.tolist())
    if len(own_names) < 2:
        raise RobcovError(
            f"{brief(second.study.name)} has {'only one' if own_names else 'none'} of the network's genes. "
            f"Its genes have names such as {listed(second.unadjusted.columns[:3])}. Check its platform."
        )
    places = pd.Index(list(own_names)).get_indexer(analysis.genes)
    data = observe_genes(second, list(own_names.values()))
    return _TwoCohorts(analysis.observations, data, places, second.study.name, seed)
