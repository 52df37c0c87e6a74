"""An analysis: the stages from settings to networks, each computed on demand and kept."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from robcov import progress, studies
from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats
from robcov.estimators.catalogue import Configured, declaration, title
from robcov.estimators.method import Fit, Sparsity
from robcov.estimators.network import Network
from robcov.estimators.observations import Observations
from robcov.estimators.scaling import rate
from robcov.estimators.thresholding.rules import level_for_edges, thresholded_network
from robcov.lazy import cached_property
from robcov.networks.cache import StageCache
from robcov.networks.counts import Membership, counts_table
from robcov.networks.genes.gene_choice import chosen_gene_sets
from robcov.networks.observing import observe_table
from robcov.settings import Cohorts, Files, GeneSet, Settings
from robcov.settings.base import Frozen

if TYPE_CHECKING:
    from robcov.networks.modules.overview import Modules


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """The stages from a study to its networks, each computed when first needed. See also `analyze`.

    Parameters
    ----------
    settings : Settings, default=Settings()
    files : dict of File to Path or bytes, default={}
        The content of every file that the settings name.
    cache : StageCache, default=StageCache()
        Analyses that share a cache share their work.

    Examples
    --------
    >>> robcov.Analysis().replace(tuning={"edges": 50}).network("huber").edges.shape[0]
    50
    """

    settings: Settings = field(default_factory=Settings)
    files: Files = field(default_factory=dict)
    cache: StageCache = field(default_factory=StageCache)

    def __post_init__(self) -> None:
        if not isinstance(self.settings, Settings):
            raise RobcovError("Analysis takes Settings. To analyse data, call robcov.analyze(data).")
        # Before any look-up: knowing a file's checksum must not reveal what another visitor made of it.
        for file in self.settings.files:
            if file not in self.files:
                raise RobcovError(f"This analysis needs the file {file.name}. Supply it again.")

    def __reduce__(self) -> tuple[Any, ...]:
        return Analysis, (self.settings, self._files_of(self.settings))

    def __repr__(self) -> str:
        study = self.settings.source.study
        return f"Analysis of {getattr(study, 'name', study)} by {', '.join(self.settings.methods)}"

    def _repr_html_(self) -> str:
        heading = escape(f"{self!r}: {len(self.values):,} samples, {len(self.genes):,} genes")
        counts = self.counts.to_html(index=False, na_rep="–", float_format="{:.3g}".format)
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        return f"<p><b>{heading}</b></p>{counts}<ul>{notes}</ul>"

    @property
    def cache_key(self) -> Hashable:
        return self.settings

    def replace(self, **changes: Any) -> "Analysis":
        """The analysis with some settings changed, as in `analysis.replace(tuning={"edges": 50})`."""
        return Analysis(self.settings.replace(**changes), self.files, self.cache)

    @cached_property
    def untuned(self) -> "Analysis":
        """The same table of genes with all later settings at their defaults, for stages that ignore them."""
        kept = {stage: getattr(self.settings, stage) for stage in ("source", "preparation", "genes")}
        pooled = Cohorts(pool_with=self.settings.cohorts.pool_with)
        return replace(self, settings=Settings(**kept, cohorts=pooled))

    def _files_of(self, stage: Frozen) -> Files:
        return {file: self.files[file] for file in stage.files}

    @cached_property
    def study(self) -> studies.Study:
        return self.cache.call(studies.load_study, self.settings.source, self._files_of(self.settings.source))

    @cached_property
    def prepared(self) -> studies.PreparedStudy:
        if self.settings.cohorts.pool_with:
            from robcov.networks.cohorts import pooled_study  # each study is an Analysis

            return pooled_study(self)
        return self.cache.call(studies.prepare, self.study, self.settings.preparation)

    @cached_property
    def gene_sets(self) -> tuple[GeneSet, ...]:
        return self.cache.call(chosen_gene_sets, self.untuned)

    @cached_property
    def modules(self) -> "Modules":
        """The groups of genes that vary together, among all expressed genes of the study."""
        from robcov.networks.modules.overview import Modules

        return Modules(self)

    def neighbours(self, gene: str) -> pd.DataFrame:
        """Every other gene of the study, the closest partner first. `gene` is any of its names."""
        from robcov.networks.genes.partners import closest_partners

        return closest_partners(self, gene)

    @cached_property
    def table(self) -> studies.GeneTable:
        # Keyed on the settings, so that a large study is not read again for a table that is still kept.
        return self.cache.call(_table, self.untuned)

    @cached_property
    def observations(self) -> Observations:
        return self.cache.call(observe_table, self.table)

    @cached_property
    def membership(self) -> Membership:
        return self.cache.call(_membership, self.table)

    @property
    def values(self) -> Floats:
        return self.observations.values

    @property
    def genes(self) -> pd.Index:
        return self.table.expression.columns

    @property
    def notes(self) -> tuple[str, ...]:
        """What was done to the study, in sentences."""
        return *self.table.notes, *self.observations.notes

    def fit(self, method: str) -> Fit:
        return self.cache.call(_fit, Configured.of(method, self.settings), self.observations)

    def estimate(self, method: str, sparsity: Sparsity | None = None) -> Network:
        """The network with only the columns that come from the method itself."""
        sparsity = sparsity or Sparsity.of(self.settings.tuning)
        return self.cache.call(_estimate, method, self.fit(method), sparsity, self.membership)

    def network(self, method: str, *, resampled: bool = False) -> Network:
        """The method's network. With `resampled` its edges also get the slow columns, such as `frequency`."""
        from robcov.networks.edge_columns import EDGE_COLUMNS  # their functions take an Analysis

        wanted = {name: each for name, each in EDGE_COLUMNS.items() if resampled or not each.resampled}
        wanted = {name: each for name, each in wanted.items() if each.applies(self.settings)}
        columns = {name: each.compute(self, method) for name, each in wanted.items() if each.compute}
        return self.estimate(method).assign(**columns)

    def covariance_network(self, method: str) -> Network:
        """The pilot's correlations thresholded by (3), to as many edges as the method's own network has."""
        unit, rule = (
            rate(self.observations.n_effective, len(self.genes), self.settings.pilot.epsilon),
            self.settings.tuning.rule,
        )
        network = self.cache.call(
            _thresholded, method, self.fit(method), len(self.estimate(method)), rule, unit
        )
        return self.membership.label(network)

    @cached_property
    def networks(self) -> tuple[Network, ...]:
        return tuple(map(self.network, self.settings.methods))

    @cached_property
    def networks_equal_lambda(self) -> tuple[Network, ...]:
        """Every method with a penalty at the sample covariance's λ and δ: the right half of Table 3."""
        if not (methods := [method for method in self.settings.methods if declaration(method).has_penalty]):
            return ()
        sample = self.estimate("sample")
        equal = Sparsity(lam=sample.lam, delta=sample.delta or 2.0)
        return tuple(self.estimate(method, equal) for method in methods)

    @cached_property
    def counts(self) -> pd.DataFrame:
        return counts_table(map(self.estimate, self.settings.methods), self.membership)

    @cached_property
    def counts_equal_lambda(self) -> pd.DataFrame:
        return counts_table(self.networks_equal_lambda, self.membership)

    @cached_property
    def edges(self) -> pd.DataFrame:
        """Each method's edges, best supported first."""
        return pd.concat([network.edges for network in self.networks], ignore_index=True)

    def precision(self, method: str) -> pd.DataFrame:
        """The precision matrix on the correlation scale: as printed for ACLIME, and otherwise refitted."""
        return pd.DataFrame(self.fit(method).precision(self.estimate(method)), self.genes, self.genes)


def _table(analysis: Analysis) -> studies.GeneTable:
    gene_sets = analysis.gene_sets  # first, so that a mistyped name fails before a long download
    return studies.select_genes(analysis.prepared, gene_sets, analysis.settings.genes.most_variable)


def _membership(table: studies.GeneTable) -> Membership:
    return Membership(table.expression.columns, table.pathways)


def _fit(method: Configured, data: Observations) -> Fit:
    progress.report(f"Estimating: {title(method.name)}")
    return method.fit(data)


def _estimate(method: str, fit: Fit, sparsity: Sparsity, membership: Membership) -> Network:
    network = membership.label(fit.network(sparsity, method))
    return replace(network, notes=tuple(f"{title(method)}: {note}" for note in network.notes))


def _thresholded(method: str, fit: Fit, n_edges: int, rule: str, level_per_lam: float) -> Network:
    level = level_for_edges(fit.correlation, n_edges)
    return thresholded_network(fit.correlation, level, rule, level / level_per_lam, method)
