"""Where each gene is drawn. No tuning enters, so a gene keeps its place in every panel as sliders move."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.method import Sparsity
from robcov.estimators.network import Network
from robcov.networks.analysis import Analysis
from robcov.networks.counts import Membership
from robcov.networks.genes.affinity import affinity
from robcov.parallel import serial_blas
from robcov.plots.networks.placement import ASPECT, MARGIN, fitted, on_circle, packed, shorten_ties, sunflower
from robcov.plots.style import GREY, PATHWAY_COLOURS, PATHWAY_SYMBOLS
from robcov.studies.preparation.selection import MOST_VARIABLE

SEVERAL, OTHERS = "In several", "Other genes"
MAX_SPRINGS = 1000  # their time grows with the square of the genes that they move
MANY_GENES, MANY_EDGES = 200, 300  # beyond which one pathway is drawn as several groups


@dataclass(frozen=True)
class Group:
    """The genes of one pathway alone, or those of several. `radius` is 0 where no disc is drawn."""

    name: str
    colour: str
    symbol: str
    x: float = 0.0
    y: float = 0.0
    radius: float = 0.0


@dataclass(frozen=True, eq=False)
class Layout:
    """Gene i is at `xy[i]` and belongs to `groups[group_of[i]]`."""

    genes: pd.Index
    xy: Floats
    group_of: Ints
    groups: tuple[Group, ...]


def pathway_layout(analysis: Analysis) -> Layout:
    return analysis.cache.call(_by_pathway, analysis.untuned)


def _by_pathway(analysis: Analysis) -> Layout:
    return arrange(analysis.genes, _drawn_groups(analysis), affinity(analysis))


def _drawn_groups(analysis: Analysis) -> Mapping[str, Sequence[str]]:
    """The pathways. A large set of genes that is compared with no other is split into its communities."""
    pathways = dict(analysis.table.pathways)
    crowd = pathways.pop(MOST_VARIABLE, ()) if len(pathways) > 1 else pathways.popitem()[1]
    elsewhere = set().union(*pathways.values())
    crowd = tuple(gene for gene in crowd if gene not in elsewhere)
    if len(crowd) <= MANY_GENES:
        return analysis.table.pathways
    from robcov.networks.modules.grouping import groups_of_genes

    groups = groups_of_genes(analysis, crowd)
    named = {f"{name}{', related' * (name in pathways)}": groups[name] for name in groups}
    return _with_others(pathways | named, analysis.genes)


def _with_others(groups: Mapping[str, Sequence[str]], genes: pd.Index) -> Mapping[str, Sequence[str]]:
    others = genes.difference(list(set().union(*groups.values())))
    return {**groups, OTHERS: others} if len(others) else groups


def network_layout(network: Network) -> Layout:
    """For a network on its own: by pathway if it has several, by community if large, or else by springs."""
    ties = sparse.coo_array(
        (np.ones(len(network)), (network.rows, network.columns)), shape=(len(network.genes),) * 2
    )
    ties = sparse.csr_array(ties + ties.T + 0.01 * sparse.eye_array(len(network.genes)))
    if len(network.pathways) < 2 and len(network) > MANY_EDGES:
        from robcov.networks.modules.grouping import groups_of_network

        return arrange(network.genes, _with_others(groups_of_network(network), network.genes), ties)
    layout = arrange(network.genes, network.pathways or {"": network.genes}, ties)
    return layout if len(network.pathways) > 1 else _with_springs(layout, [network])


def arrange(
    genes: pd.Index, pathways: Mapping[str, Sequence[str]], ties: sparse.csr_array | None = None
) -> Layout:
    """One disc a pathway, evenly filled, in which genes with `ties` lie near each other."""
    membership = Membership(genes, pathways)
    n_pathways = len(pathways)
    home = np.where(membership.matrix.sum(axis=1) == 1, membership.matrix.argmax(axis=1), n_pathways)
    present, group_of, sizes = np.unique(home, return_inverse=True, return_counts=True)
    # The genes that are left over get no more room than two of the largest group would take.
    is_rest = np.array([*pathways, ""])[present] == OTHERS
    room = np.where(is_rest, np.minimum(sizes, 2 * sizes.max(where=~is_rest, initial=1)), sizes)
    centres, radii = fitted(*packed(np.sqrt(room) + 0.7))
    groups = tuple(
        Group(*_identity(list(pathways), index), x, y, radius)
        for index, (x, y), radius in zip(present, centres.tolist(), radii.tolist(), strict=True)
    )
    members = [np.flatnonzero(group_of == index) for index in range(len(groups))]
    xy = np.empty((len(genes), 2))
    for indices, centre, radius in zip(members, centres, radii, strict=True):
        xy[indices] = centre + radius * sunflower(len(indices))
    if ties is not None:
        shorten_ties(xy, members, ties)
    return Layout(genes, xy.round(4), group_of, groups)


def _identity(names: Sequence[str], index: int) -> tuple[str, str, str]:
    if index == len(names):
        return SEVERAL, GREY, "star"
    if names[index] == OTHERS:
        return OTHERS, GREY, "circle"
    colour, symbol = (
        PATHWAY_COLOURS[index % len(PATHWAY_COLOURS)],
        PATHWAY_SYMBOLS[index % len(PATHWAY_SYMBOLS)],
    )
    return names[index], colour, symbol


def force_layout(analysis: Analysis) -> Layout:
    """Springs along the edges that any of the methods has at a fixed, middling tuning."""
    return analysis.cache.call(_by_force, analysis.untuned, tuple(sorted(analysis.settings.methods)))


def _by_force(analysis: Analysis, methods: tuple[str, ...]) -> Layout:
    n_genes = len(analysis.genes)
    sparsity = Sparsity(min(n_genes, MAX_SPRINGS, math.comb(n_genes, 2) // 2 + 1))
    return _with_springs(
        pathway_layout(analysis), [analysis.estimate(method, sparsity) for method in methods]
    )


def _with_springs(start: Layout, networks: Sequence[Network]) -> Layout:
    import networkx as nx

    n_genes = len(start.genes)
    graph = nx.empty_graph(n_genes + 1)
    # A weak spring to one unseen node keeps the separate parts from drifting off.
    graph.add_edges_from(((gene, n_genes) for gene in range(n_genes)), weight=0.03)
    for network in networks:
        graph.add_edges_from(zip(network.rows.tolist(), network.columns.tolist(), strict=True), weight=0.5)
    if n_genes > MAX_SPRINGS:  # the unconnected genes stay where they are
        graph.remove_nodes_from([gene for gene in range(n_genes) if graph.degree[gene] == 1])
    first = dict(enumerate([*start.xy, np.array([ASPECT / 2, 0.5])]))
    with serial_blas():
        placed = nx.spring_layout(graph, pos=first, iterations=100 if n_genes < 500 else 25, seed=0)
    xy, moved = start.xy.copy(), [gene for gene in graph if gene < n_genes]
    if moved:
        xy[moved] = _spread(np.array([placed[gene] for gene in moved], dtype=np.float64))
    groups = tuple(replace(group, radius=0.0) for group in start.groups)
    return replace(start, xy=xy.round(4), groups=groups)


def _spread(xy: Floats) -> Floats:
    """Springs crowd the middle. Keep each gene's direction and rank from it, and fill the picture evenly."""
    offsets = xy - np.median(xy, axis=0)
    ranks = np.argsort(np.argsort(np.linalg.norm(offsets, axis=1)))
    points = np.sqrt((ranks + 0.5) / len(xy))[:, None] * on_circle(np.arctan2(offsets[:, 1], offsets[:, 0]))
    return (points * (1 - MARGIN) + 1) * [ASPECT / 2, 0.5]
