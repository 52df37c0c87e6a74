"""Networks as matrices, with the genes in the order of their pathways."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from robcov.estimators.arrays import Floats, Ints
from robcov.plots import style
from robcov.plots.labels import shortened
from robcov.plots.layout import Layout
from robcov.plots.network import Panel, Trace, axis_names, edge_descriptions, side_by_side
from robcov.plots.style import Figure, plain

_MOST_CELLS = 250  # a side; with more genes, a cell is the mean of a block
_SCALE = [[0, "#8E4FD0"], [0.5, style.translucent(style.GREY, 0.06)], [1, "#E08600"]]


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
    order, n_genes = np.lexsort((ranks, layout.group_of)), len(layout.genes)
    bounds = np.concatenate([[0], np.cumsum(np.bincount(layout.group_of))]) - 0.5
    traces: list[Trace] = []
    shapes = []
    for index, (panel, correlation) in enumerate(zip(panels, correlations, strict=True)):
        x, y = axis_names(index)
        own = [_heat(correlation, order, layout), _edges(panel, np.argsort(order), focus)]
        traces += [trace | {"xaxis": x, "yaxis": y} for trace in own]
        for group, low, high in zip(layout.groups, bounds[:-1], bounds[1:], strict=True):
            box = {"type": "rect", "x0": low, "x1": high, "y0": low, "y1": high, "xref": x, "yref": y}
            shapes.append(box | {"line": {"color": group.colour, "width": 1.5}})
    bare: dict[str, Any] = {"showgrid": False, "zeroline": False, "ticks": "", "constrain": "domain"}
    names = [
        plain(shortened(group.name, int(50 * size / n_genes))) if size > n_genes / 12 else ""
        for group, size in zip(layout.groups, np.diff(bounds), strict=True)
    ]
    across = {"range": [-1, n_genes], "tickvals": (bounds[1:] + bounds[:-1]) / 2, "ticktext": names}
    up = {"range": [n_genes, -1], "showticklabels": False}
    return style.figure(
        traces,
        height=500,
        margin={"l": 0, "r": 60, "t": 46, "b": 26},
        meta={"aspect": 1.03 * len(panels), "frame": f"matrix {len(panels)} {n_genes}"},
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


def _heat(correlation: Floats, order: Ints, layout: Layout) -> Trace:
    step = math.ceil(len(order) / _MOST_CELLS)
    starts = np.arange(0, len(order), step)
    sizes = np.diff(starts, append=len(order))
    sums = np.add.reduceat(np.add.reduceat(correlation[order], starts)[:, order], starts, axis=1)
    cells = (sums / np.outer(sizes, sizes)).round(2).tolist()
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


def _edges(panel: Panel, places: Ints, focus: Sequence[int]) -> Trace:
    network = panel.network
    ends = np.column_stack([network.rows, network.columns])
    sizes = np.take([4, 6, 9], style.strength_classes(network.weights)) * (1 if len(places) < 400 else 0.6)
    return {
        "name": "edges",
        "x": places[ends].max(axis=1),
        "y": places[ends].min(axis=1),
        "mode": "markers",
        "marker": {
            "color": np.where(network.within, style.WITHIN, style.BETWEEN),
            "symbol": np.where(network.weights > 0, "square", "square-open"),
            "size": sizes,
            "opacity": np.where(network.touching(focus), 1, 0.15),
            "line": {"width": np.where(network.weights > 0, 0, 1.3)},
        },
        "hovertext": edge_descriptions(panel),
        "hoverinfo": "text",
        "customdata": ends,
    }
