"""What a view of an analysis shows. The page and the saved figures both draw this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.catalogue import declaration, title
from robcov.estimators.network import Network
from robcov.networks.analysis import Analysis
from robcov.networks.genes.affinity import clustered_ranks
from robcov.networks.genes.details import difference
from robcov.plots.networks.layout import Layout, force_layout, pathway_layout
from robcov.plots.networks.matrix import matrix_figure
from robcov.plots.networks.network import network_figure
from robcov.plots.networks.panel import Panel
from robcov.plots.style import Figure
from robcov.settings.view import View


@dataclass(frozen=True, eq=False)
class Picture:
    """`networks` has one for each method of the analysis, with frequencies if the view wants them."""

    analysis: Analysis
    view: View
    networks: Sequence[Network]

    @property
    def layout(self) -> Layout:
        by_force = self.view.layout == "Force-directed" and self.view.mode != "Matrix"
        return force_layout(self.analysis) if by_force else pathway_layout(self.analysis)

    @property
    def focus(self) -> list[int]:
        genes = self.analysis.genes
        return [genes.get_loc(gene) for gene in (self.view.gene, self.view.partner) if gene in genes]

    @property
    def methods(self) -> tuple[str, ...]:
        """Those shown. By default Difference has the first two, and Covariance the last pilot."""
        methods = self.analysis.settings.methods
        named = [method for method in self.view.methods if method in methods]
        if self.view.mode == "Difference":
            return tuple(sorted([*dict.fromkeys([*named, *methods])][:2], key=methods.index))
        if self.view.mode == "Covariance":
            pilots = [method for method in methods if declaration(method).has_penalty]
            return ((named or pilots or methods)[-1],)
        return methods

    @property
    def panels(self) -> list[Panel]:
        by_method = {network.method: network for network in self.networks}
        panels = [self._panel(by_method[method]) for method in self.methods]
        first = panels[0]
        if self.view.mode == "Covariance":
            covariance = self.analysis.covariance_network(first.network.method)
            remark = "not tested" + ", and not filtered" * self._is_filtered(first.network)
            return [
                replace(first, title=f"{first.title}: direct (precision)"),
                Panel(f"{first.title}: correlated (covariance)", covariance, remark),
            ]
        if self.view.mode == "Difference" and len(panels) == 2:
            own, both, other = difference(first.network, panels[1].network)
            return [
                replace(first, title=f"{first.title} only", network=own),
                Panel(
                    "Both",
                    replace(both, lam=None),
                    self.filter_remark * self._is_filtered(first.network),
                    first.fdr,
                ),
                replace(panels[1], title=f"{panels[1].title} only", network=other),
            ]
        return panels

    def _panel(self, network: Network) -> Panel:
        tuning, remark = self.analysis.settings.tuning, ""
        if self._is_filtered(network):
            network = network.subset(network.attributes["frequency"] >= self.view.least_frequency)
            remark = self.filter_remark
        elif tuning.lam and not declaration(network.method).has_penalty:
            remark = "no λ: as many as the data support"
        return Panel(title(network.method), network, remark, tuning.fdr)

    def _is_filtered(self, network: Network) -> bool:
        return self.view.least_frequency > 0 and "frequency" in network.attributes

    @property
    def filter_remark(self) -> str:
        return f"found in at least {self.view.least_frequency:.0%} of halves"

    @property
    def correlations(self) -> list[Floats]:
        return [self.analysis.fit(method).correlation for method in self.methods]

    @property
    def ranks(self) -> Ints:
        return self.analysis.cache.call(clustered_ranks, self.analysis.observations)

    def figure(self) -> Figure:
        if self.view.mode == "Matrix":
            return matrix_figure(self.panels, self.correlations, self.layout, self.ranks, self.focus)
        return network_figure(self.panels, self.layout, self.focus)


def resampled_networks(analysis: Analysis) -> Sequence[Network]:
    """With the columns that come from halves of the data, unless there are too few samples to halve."""
    networks = [analysis.network(method, resampled=True) for method in analysis.settings.methods]
    failed = any(np.isnan(network.attributes["frequency"]).any() for network in networks)
    return analysis.networks if failed else networks


def picture_of(analysis: Analysis, view: View) -> Picture:
    return Picture(analysis, view, resampled_networks(analysis) if view.frequency else analysis.networks)
