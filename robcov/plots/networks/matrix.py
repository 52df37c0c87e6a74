"""Networks as matrices, with the genes in the order of their pathways."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from robcov.estimators.arrays import Floats, Ints
from robcov.plots import style
from robcov.plots.networks.labels import shortened
from robcov.plots.networks.layout import Layout
from robcov.plots.networks.network import Trace, axis_names, edge_descriptions, heading_height, side_by_side
from robcov.plots.networks.panel import Panel
from robcov.plots.style import Figure, plain

_MOST_CELLS = 250  # a side; with more genes, a cell is the mean of a block
NEGATIVE, POSITIVE = "#8E4FD0", "#E08600"
_SCALE = [[0, NEGATIVE], [0.5, style.translucent(style.GREY, 0.06)], [1, POSITIVE]]


def matrix_figure(
    panels: Sequence[Panel],
    correlations: Sequence[Floats],
    layout: Layout,
    ranks: Ints,
    focus: Sequence[int] = (),
) -> Figure:
    """Below the diagonal, each pilot's correlations; above it, the edges that its network keeps.

    `ranks` orders the genes inside each pathway.
    """
    (order, bounds, names), n_genes = blocks(layout, ranks), len(layout.genes)
    places = np.argsort(order)
    traces: list[Trace] = []
    shapes = []
    for index, (panel, correlation) in enumerate(zip(panels, correlations, strict=True)):
        x, y = axis_names(index)
        own = [_heat(correlation, order, layout), _edges(panel, places, focus)]
        traces += [trace | {"xaxis": x, "yaxis": y} for trace in own]
        for group, low, high in zip(layout.groups, bounds[:-1], bounds[1:], strict=True):
            box = {"type": "rect", "x0": low, "x1": high, "y0": low, "y1": high, "xref": x, "yref": y}
            shapes.append(box | {"line": {"color": group.colour, "width": 1.5}})
    bare: dict[str, Any] = {"showgrid": False, "zeroline": False, "ticks": "", "constrain": "domain"}
    across = {
        "range": [-1, n_genes],
        "tickvals": (bounds[1:] + bounds[:-1]) / 2,
        "ticktext": [*map(plain, names)],
    }
    up = {"range": [n_genes, -1], "showticklabels": False}
    chosen = [places[list(focus)].max().item(), places[list(focus)].min().item()] if focus else None
    meta = {"panels": len(panels), "aspect": 1, "frame": f"matrix {len(panels)} {n_genes}"}
    return style.figure(
        traces,
        height=500,
        margin={"l": 0, "r": 60, "t": heading_height(panels), "b": 26},
        meta=meta | {"focus": [chosen] * bool(focus)},
        showlegend=False,
        shapes=shapes,
        coloraxis={
            "cmin": -1,
            "cmax": 1,
            "colorscale": _SCALE,
            "colorbar": {"thickness": 10, "outlinewidth": 0},
        },
        **side_by_side(panels, bare | across | {"tickangle": 0, "tickfont": {"size": 11}}, bare | up),
    )


def blocks(layout: Layout, ranks: Ints) -> tuple[Ints, Floats, list[str]]:
    """The genes in the matrix's order, the bounds of the pathways there, and as much of each name as fits."""
    sizes, n_genes = np.bincount(layout.group_of), len(layout.genes)
    names = [
        shortened(group.name, int(42 * size / n_genes)) if size > n_genes / 10 else ""
        for group, size in zip(layout.groups, sizes, strict=True)
    ]
    return np.lexsort((ranks, layout.group_of)), np.concatenate([[0], np.cumsum(sizes)]) - 0.5, names


def cell_means(correlation: Floats, order: Ints) -> tuple[Floats, int]:
    """The correlations in this order, and how many genes go along each side of a cell."""
    step = math.ceil(len(order) / _MOST_CELLS)
    starts = np.arange(0, len(order), step)
    sizes = np.diff(starts, append=len(order))
    sums = np.add.reduceat(np.add.reduceat(correlation[order], starts)[:, order], starts, axis=1)
    return sums / np.outer(sizes, sizes), step


def _heat(correlation: Floats, order: Ints, layout: Layout) -> Trace:
    means, step = cell_means(correlation, order)
    cells, starts = means.round(2).tolist(), np.arange(0, len(order), step)
    names = [plain(gene) + " and others" * (step > 1) for gene in layout.genes[order[starts]]]
    return {
        "type": "heatmap",
        "z": [row[:index] + [None] * (len(row) - index) for index, row in enumerate(cells)],
        "text": [[f"{name} – {other}" for other in names[:index]] for index, name in enumerate(names)],
        **dict.fromkeys("xy", starts + (step - 1) / 2),
        "coloraxis": "coloraxis",
        "hoverongaps": False,
        "hovertemplate": "<b>%{text}</b><br>correlation %{z}<extra></extra>",
    }


def edge_marks(panel: Panel, focus: Sequence[int]) -> tuple[np.ndarray, Floats, Floats]:
    """Each edge's colour, opacity and size in pixels, which follow those of its line."""
    looks, look_of = panel.looks(focus)
    colours, opacities, widths = (
        np.take([getattr(look, name) for look in looks], look_of) for name in ("colour", "opacity", "width")
    )
    return colours, opacities, (2 + 2 * widths) * (1 if len(panel.network.genes) < 400 else 0.6)


def _edges(panel: Panel, places: Ints, focus: Sequence[int]) -> Trace:
    network, (colours, opacities, sizes) = panel.network, edge_marks(panel, focus)
    ends = np.column_stack([network.rows, network.columns])
    return {
        "name": "edges",
        "x": places[ends].max(axis=1),
        "y": places[ends].min(axis=1),
        "mode": "markers",
        "marker": {
            "color": colours,
            "symbol": np.where(network.weights > 0, "square", "square-open"),
            "size": sizes,
            "opacity": opacities,
            "line": {"width": np.where(network.weights > 0, 0, 1.3)},
        },
        "hovertext": edge_descriptions(panel),
        "hoverinfo": "text",
        "customdata": ends,
    }
