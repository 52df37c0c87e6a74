"""Figures of two groups: what differs between them, and one pair of genes in both."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from robcov.estimators.network import Network
from robcov.networks.evidence.groups import GAINED, LOST, REVERSED, UNCHANGED, GroupComparison
from robcov.plots import style
from robcov.plots.networks.labels import shortened
from robcov.plots.networks.panel import Panel
from robcov.plots.style import Figure, plain

COLOURS = {GAINED: "#009E73", LOST: "#D98200", REVERSED: "#B04FC0", UNCHANGED: style.GREY}
MOST_CHANGES = 150
_LONGEST = 30  # letters of a group's name in a heading


def change_key(comparison: GroupComparison, *, only_differing: bool) -> dict[str, str]:
    """What each colour means."""
    second = shortened(comparison.levels[1], _LONGEST)
    key = {f"{change} in {second}": COLOURS[change] for change in (GAINED, LOST, REVERSED)}
    return key if only_differing else key | {"no change shown": COLOURS[UNCHANGED]}


def group_panels(comparison: GroupComparison, *, only_differing: bool) -> list[Panel]:
    """The changes alone; or they and the network's edges twice, with each group's correlations."""
    differing, edges = comparison.differing, comparison.edges
    remark = f"the {MOST_CHANGES} clearest of {len(differing):,} changes" * (len(differing) > MOST_CHANGES)
    drawn = edges[
        edges.index.isin(differing.index[:MOST_CHANGES]) | (edges["in_network"] & (not only_differing))
    ]
    genes, changes = comparison.membership.genes, drawn["change"].to_numpy(dtype=str)
    rows, columns = genes.get_indexer(drawn["gene_a"]), genes.get_indexer(drawn["gene_b"])

    def panel(title: str, **weights: pd.Series) -> Panel:
        attributes = {name: values.to_numpy() for name, values in weights.items()} | {"change": changes}
        network = Network(comparison.network.method, genes, rows, columns, attributes)
        return Panel(title, network, remark, colours=np.array([COLOURS[each] for each in changes], dtype=str))

    names = [shortened(level, _LONGEST) for level in comparison.levels]
    if only_differing:
        return [panel(f"Changes in {names[1]}", difference=drawn["difference"])]
    own = zip(names, comparison.correlation_columns, strict=True)
    return [panel(name, correlation=drawn[column]) for name, column in own]


def pair_in_groups_figure(groups: Mapping[str, pd.DataFrame]) -> Figure:
    """Two genes' expression, with a colour and a mark for each group."""
    looks: tuple[Figure, ...] = (
        {"color": "#5F8796", "symbol": "circle-open", "line": {"width": 1.6}},
        {"color": "#C76FA6"},
    )
    traces = [
        {"x": table.iloc[:, 0].to_numpy(), "y": table.iloc[:, 1].to_numpy(), "mode": "markers"}
        | {"name": plain(shortened(level, _LONGEST)), "marker": {"size": 8} | look}
        | {"hovertext": [plain(sample) for sample in table.index], "hoverinfo": "text"}
        for (level, table), look in zip(groups.items(), looks, strict=True)
    ]
    across, up = (style.axis(plain(gene)) for gene in next(iter(groups.values())).columns)
    return style.figure(traces, 380, xaxis=across, yaxis=up, showlegend=True)
