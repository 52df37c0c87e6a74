"""The Networks page."""

from robcov.dashboard import chart
from robcov.networks.analysis import Analysis
from robcov.networks.methods import TITLES
from robcov.plots.layout import pathway_layout
from robcov.plots.network import Panel, network_figure


def show(analysis: Analysis) -> None:
    panels = [Panel(TITLES[network.method], network) for network in analysis.networks]
    chart.show(network_figure(panels, pathway_layout(analysis)), "networks", "The networks")
