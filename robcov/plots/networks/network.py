"""Networks side by side on one layout, with one zoom."""

import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from robcov.estimators.arrays import Floats
from robcov.estimators.catalogue import title
from robcov.estimators.network import Network
from robcov.networks.edge_columns import EDGE_COLUMNS
from robcov.plots import style
from robcov.plots.networks.labels import Label, pathway_labels
from robcov.plots.networks.layout import ASPECT, Layout, network_layout
from robcov.plots.networks.panel import Panel as Panel
from robcov.plots.style import Figure, plain
from robcov.registry import METHODS

if TYPE_CHECKING:
    import plotly.graph_objects as go

Trace = dict[str, Any]

_POSITIONS = {"top": "top center", "bottom": "bottom center", "left": "middle left", "right": "middle right"}
_GAP = 0.03


def network_figure(panels: Sequence[Panel], layout: Layout, focus: Sequence[int] = ()) -> Figure:
    """`focus` is a gene or the two ends of an edge. A point's `customdata` is likewise one index or two."""
    traces: list[Trace] = []
    shapes = []
    for index, panel in enumerate(panels):
        x, y = axis_names(index)
        traces += [trace | {"xaxis": x, "yaxis": y} for trace in _panel(panel, layout, focus)]
        shapes += [disc | {"xref": x, "yref": y} for disc in _discs(layout)]
    axes = {"range": [0, ASPECT], "visible": False}, {"range": [0, 1], "visible": False}
    meta = {
        "panels": len(panels),
        "aspect": ASPECT,
        "frame": f"{len(panels)} {hash(layout.xy.tobytes())}",
        "focus": layout.xy[list(focus)].tolist(),
        "lines": True,
    }
    return style.figure(
        traces,
        height=500,
        margin={"l": 0, "r": 0, "t": heading_height(panels), "b": 0},
        meta=meta,
        showlegend=False,
        hoverdistance=12,
        shapes=shapes,
        **side_by_side(panels, *axes),
    )


def notebook_figure(network: Network) -> "go.Figure":
    import plotly.graph_objects as go

    heading = title(network.method) if network.method in METHODS else network.method
    figure = go.Figure(network_figure([Panel(heading, network)], network_layout(network)))
    return figure.update_layout(template="none", height=620)


def axis_names(index: int) -> tuple[str, str]:
    return ("x", "y") if index == 0 else (f"x{index + 1}", f"y{index + 1}")


def heading_height(panels: Sequence[Panel]) -> int:
    return 66 if any(panel.remark for panel in panels) else 46


def side_by_side(panels: Sequence[Panel], across: dict[str, Any], up: dict[str, Any]) -> dict[str, Any]:
    """The linked axes and the headings of panels in a row. The dashboard wraps the row to fit its window."""
    width = (1 - _GAP * (len(panels) - 1)) / len(panels)
    layout: dict[str, Any] = {"annotations": []}
    remarked = any(panel.remark for panel in panels)
    for index, panel in enumerate(panels):
        (x, y), left = axis_names(index), index * (width + _GAP)
        x_link, y_link = ({"matches": "x"}, {"matches": "y"}) if index else ({}, {"scaleanchor": "x"})
        layout[f"xaxis{x[1:]}"] = across | x_link | {"domain": [left, min(left + width, 1)], "anchor": y}
        layout[f"yaxis{y[1:]}"] = up | y_link | {"domain": [0, 1], "anchor": x}
        lines = [f"<b>{plain(panel.title)}</b>", *[f"<i>{plain(panel.remark)} </i>"] * remarked, panel.counts]
        heading = {"text": "<br>".join(lines), "font": {"size": 15}, "showarrow": False}
        place = {"x": left + width / 2, "y": 1, "xanchor": "center", "yanchor": "bottom"}
        layout["annotations"].append(heading | place | {"xref": "paper", "yref": "paper"})
    return layout


def _discs(layout: Layout) -> Iterator[dict[str, Any]]:
    for group in layout.groups:
        if radius := group.radius:
            box = {
                "x0": group.x - radius,
                "x1": group.x + radius,
                "y0": group.y - radius,
                "y1": group.y + radius,
            }
            line = {"color": style.translucent(group.colour, 0.35), "width": 1}
            fill = style.translucent(group.colour, 0.07)
            yield {"type": "circle", "layer": "below", "fillcolor": fill, "line": line, **box}


def _panel(panel: Panel, layout: Layout, focus: Sequence[int]) -> Iterator[Trace]:
    yield from _lines(panel, layout, focus)
    yield _edge_handles(panel, layout, focus)
    for mark, middles in panel.marks(layout, focus).items():
        marker = {"symbol": mark.symbol, "size": 6, "color": style.MARK, "line": {"width": 1.5}}
        yield _at(middles) | {"mode": "markers", "marker": marker, "hoverinfo": "skip"}
    yield from _genes(panel, layout, focus)
    if focus:
        ring = {"symbol": "circle-open", "size": 19, "color": style.HIGHLIGHT, "line": {"width": 2.5}}
        yield _at(layout.xy[list(focus)]) | {"mode": "markers", "marker": ring, "hoverinfo": "skip"}
    yield _names(layout, panel.labels(layout, focus))
    titles = pathway_labels(layout)
    places = {"x": [each.x for each in titles], "y": [each.y for each in titles]}
    yield places | {
        "mode": "text",
        "text": [f"<b>{plain(each.text)}</b>" for each in titles],
        "hoverinfo": "skip",
    }


def _at(points: Floats) -> Trace:
    return {"x": points[:, 0].tolist(), "y": points[:, 1].tolist()}


def _lines(panel: Panel, layout: Layout, focus: Sequence[int]) -> Iterator[Trace]:
    """One trace for each look of line, since a trace has one colour, width and dash."""
    network, (looks, look_of) = panel.network, panel.looks(focus)
    for index, look in enumerate(looks):
        starts, stops = (_at(layout.xy[ends[look_of == index]]) for ends in (network.rows, network.columns))
        points = {
            name: [*itertools.chain(*zip(starts[name], stops[name], itertools.repeat(None)))] for name in "xy"
        }
        line = {
            "color": style.translucent(look.colour, look.opacity),
            "width": look.width * panel.thinning,
            "dash": "4px,3px" if look.dashed else "solid",
        }
        yield points | {"mode": "lines", "line": line, "hoverinfo": "skip"}


def edge_descriptions(panel: Panel) -> list[str]:
    network = panel.network
    names = [plain(gene) for gene in network.genes.tolist()]
    lines = [
        [
            f"<b>{names[a]} – {names[b]}</b>"
            for a, b in zip(network.rows.tolist(), network.columns.tolist(), strict=True)
        ]
    ]
    for name, values in network.attributes.items():
        column = EDGE_COLUMNS[name]
        lines.append([plain(f"{column.title}: {column.text(value)}") for value in values.tolist()])
    return list(map("<br>".join, zip(*lines, strict=True)))


def _edge_handles(panel: Panel, layout: Layout, focus: Sequence[int]) -> Trace:
    """An unseen point in the middle of each edge. The dashboard makes its whole line answer the pointer."""
    network = panel.network
    return _at(((layout.xy[network.rows] + layout.xy[network.columns]) / 2).round(4)) | {
        "name": "edges",
        "mode": "none",
        "hoverinfo": "text",
        "hovertext": edge_descriptions(panel),
        "customdata": np.column_stack([network.rows, network.columns]).tolist(),
        "meta": {"lit": np.flatnonzero(network.touching(focus)).tolist() if focus else []},
    }


def _genes(panel: Panel, layout: Layout, focus: Sequence[int]) -> Iterator[Trace]:
    sizes, lit, degrees = panel.gene_sizes(), panel.lit_genes(focus), panel.network.degrees
    for index, group in enumerate(layout.groups):
        members = np.flatnonzero((sizes > 0) & (layout.group_of == index))
        marker = {"color": group.colour, "symbol": group.symbol, "size": sizes[members].tolist()}
        described = zip(layout.genes[members].tolist(), degrees[members].tolist(), strict=True)
        yield _at(layout.xy[members]) | {
            "name": "genes",
            "mode": "markers",
            "marker": marker | {"opacity": np.where(lit[members], 1, 0.3).tolist(), "line": {"width": 0}},
            "hovertext": [
                f"<b>{plain(gene)}</b><br>connections: {degree}<br>{plain(group.name)}"
                for gene, degree in described
            ],
            "hoverinfo": "text",
            "customdata": members[:, None].tolist(),
        }


def _names(layout: Layout, labels: Sequence[Label]) -> Trace:
    return _at(layout.xy[np.array([label.gene for label in labels], dtype=int)]) | {
        "name": "labels",
        "mode": "markers+text",
        "marker": {"size": 6, "color": style.CLEAR},
        "text": [plain(label.text) for label in labels],
        "textposition": [_POSITIONS[label.side] for label in labels],
        "textfont": {"size": 11},
        "hoverinfo": "skip",
    }
