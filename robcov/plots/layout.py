"""Where each gene is drawn. No tuning enters, so a gene keeps its place in every panel as sliders move."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.method import Sparsity
from robcov.estimators.network import Network
from robcov.networks.affinity import affinity
from robcov.networks.analysis import Analysis
from robcov.networks.counts import Membership
from robcov.parallel import serial_blas
from robcov.plots.style import GREY, PATHWAY_COLOURS, PATHWAY_SYMBOLS

ASPECT = 1.2  # a layout fills [0, ASPECT] × [0, 1]
SEVERAL = "In several"
MAX_SPRINGS = 1000  # their time grows with the square of the genes that they move
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_MARGIN = 0.06  # room above and below for the pathways' names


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
    return arrange(analysis.genes, analysis.table.pathways, affinity(analysis))


def network_layout(network: Network) -> Layout:
    """For a network on its own: by pathway if it has several, and otherwise by springs."""
    ties = sparse.coo_array(
        (np.ones(len(network)), (network.rows, network.columns)), shape=(len(network.genes),) * 2
    )
    ties = sparse.csr_array(ties + ties.T + 0.01 * sparse.eye_array(len(network.genes)))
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
    centres, radii = _fitted(*_packed(np.sqrt(sizes) + 0.7))
    groups = tuple(
        Group(*_identity(list(pathways), index), x, y, radius)
        for index, (x, y), radius in zip(present, centres.tolist(), radii.tolist(), strict=True)
    )
    members = [np.flatnonzero(group_of == index) for index in range(len(groups))]
    xy = np.empty((len(genes), 2))
    for indices, centre, radius in zip(members, centres, radii, strict=True):
        xy[indices] = centre + radius * _sunflower(len(indices))
    if ties is not None:
        _gather(xy, members, ties)
        _trade_places(xy, members, ties)
    return Layout(genes, xy.round(4), group_of, groups)


def _identity(names: Sequence[str], index: int) -> tuple[str, str, str]:
    if index == len(names):
        return SEVERAL, GREY, "star"
    colour, symbol = (
        PATHWAY_COLOURS[index % len(PATHWAY_COLOURS)],
        PATHWAY_SYMBOLS[index % len(PATHWAY_SYMBOLS)],
    )
    return names[index], colour, symbol


def _on_circle(angles: np.ndarray) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _sunflower(count: int) -> Floats:
    """Evenly spread points inside the unit disc."""
    steps = np.arange(count)
    radii = np.sqrt(steps + 0.5) / (math.sqrt(count) + 0.7) * (count > 1)
    return radii[:, None] * _on_circle(steps * _GOLDEN_ANGLE)


def _gather(xy: Floats, members: Sequence[Ints], ties: sparse.csr_array) -> None:
    """Roughly: draw each gene towards its partners, and deal each disc's places out again in that order."""
    for _ in range(15):
        wanted = xy
        for _ in range(4):
            wanted = (wanted + ties @ wanted / ties.sum(axis=1)[:, None]) / 2
        for indices in members:
            spots = xy[indices]
            xy[indices[_reading_order(wanted[indices])]] = spots[_reading_order(spots)]


def _trade_places(xy: Floats, members: Sequence[Ints], ties: sparse.csr_array) -> None:
    """Finely: let a few genes of a disc at a time exchange places so that their ties are shortest."""
    random = np.random.default_rng(0)
    for indices in [*members] * 40:
        few = random.permutation(indices)[: min(len(indices) // 3 + 1, 120)]
        own = ties[few]
        partners = np.unique(own.indices)
        takers, places = linear_sum_assignment(own[:, partners] @ cdist(xy[partners], xy[few]))
        xy[few[takers]] = xy[few[places]]


def _reading_order(points: Floats) -> Ints:
    """Strip by strip from the left, and upwards in each: matching two such orders keeps neighbours close."""
    strips = np.argsort(np.argsort(points[:, 0], kind="stable")) // math.ceil(math.sqrt(len(points)))
    return np.lexsort((points[:, 1], strips))


def _packed(radii: Floats) -> tuple[Floats, Floats]:
    """Place discs, the largest first, each where it enlarges the picture least."""
    gap = 0.12 * math.sqrt((radii**2).sum())
    order, centres = np.argsort(-radii, kind="stable"), np.zeros((len(radii), 2))
    directions = _on_circle(np.linspace(0, -2 * math.pi, 72, endpoint=False))
    for count, disc in enumerate(order[1:], 1):
        others, sizes = centres[order[:count]], radii[order[:count], None]
        reach = sizes + radii[disc] + gap
        spots = (others[:, None] + reach[:, None] * directions).reshape(-1, 2)
        distances = np.linalg.norm(others[:, None] - spots, axis=2)
        high = np.maximum(spots + radii[disc], (others + sizes).max(axis=0))
        low = np.minimum(spots - radii[disc], (others - sizes).min(axis=0))
        cost = ((high - low) / [ASPECT, 1 - 2 * _MARGIN]).max(axis=1) + 0.01 * distances.mean(axis=0)
        cost[(distances < reach - 1e-9).any(axis=0)] = np.inf
        centres[disc] = spots[cost.round(6).argmin()]
    return centres, radii


def _fitted(centres: Floats, radii: Floats) -> tuple[Floats, Floats]:
    low, high = (centres - radii[:, None]).min(axis=0), (centres + radii[:, None]).max(axis=0)
    scale = 1 / max(((high - low) / [ASPECT - _MARGIN, 1 - 2 * _MARGIN]).max(), 1e-9)
    return (centres - (low + high) / 2) * scale + [ASPECT / 2, 0.5], radii * scale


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
    points = np.sqrt((ranks + 0.5) / len(xy))[:, None] * _on_circle(np.arctan2(offsets[:, 1], offsets[:, 0]))
    return (points * (1 - _MARGIN) + 1) * [ASPECT / 2, 0.5]
