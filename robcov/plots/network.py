"""Networks side by side on one layout, with one zoom."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.catalogue import title
from robcov.estimators.network import Network
from robcov.networks.edge_columns import EDGE_COLUMNS
from robcov.plots import style
from robcov.plots.labels import Label, gene_labels, hubs, pathway_labels
from robcov.plots.layout import ASPECT, Layout, network_layout
from robcov.plots.style import Figure, plain
from robcov.registry import METHODS

if TYPE_CHECKING:
    import plotly.graph_objects as go

Trace = dict[str, Any]

_POSITIONS = {"top": "top center", "bottom": "bottom center", "left": "middle left", "right": "middle right"}
_GAP = 0.03
_ROW = 0.455  # the share of the height that each of two rows takes
MANY_GENES = 1000  # beyond which the unconnected ones are only a haze, and are not drawn
_CROWDED = 500  # edges beyond which lines are thinner, and answer the pointer at their middle only
_FREQUENCIES, _OPACITIES = (0.5, 0.8), (0.3, 0.58, 0.85)
_DIMMED = 0.1


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    network: Network


@dataclass(frozen=True)
class Cell:
    """A panel's place, in shares of the figure."""

    left: float
    width: float
    bottom: float = 0
    top: float = 1


def network_figure(panels: Sequence[Panel], layout: Layout, focus: Sequence[int] = ()) -> Figure:
    """`focus` is a gene or the two ends of an edge. A point's `customdata` is likewise one index or two."""
    traces: list[Trace] = []
    shapes = []
    for index, panel in enumerate(panels):
        x, y = axis_names(index)
        traces += [trace | {"xaxis": x, "yaxis": y} for trace in _panel(panel, layout, focus)]
        shapes += [disc | {"xref": x, "yref": y} for disc in _discs(layout)]
    axes = {"range": [0, ASPECT], "visible": False}, {"range": [0, 1], "visible": False}
    meta = {"aspect": ASPECT / _width(len(panels)), "frame": f"{len(panels)} {hash(layout.xy.tobytes())}"}
    if len(panels) == 3:  # in a narrow window, the middle one goes beneath the others
        width = _width(2)
        cells = [
            Cell(0, width, 1 - _ROW),
            Cell(0.5 - width / 2, width, 0, _ROW),
            Cell(1 - width, width, 1 - _ROW),
        ]
        narrow = {"height": 700, "meta": meta | {"aspect": ASPECT / width * _ROW}}
        meta = meta | {"narrow": narrow | side_by_side(panels, *axes, cells)}
    return style.figure(
        traces,
        height=500,
        margin={"l": 0, "r": 0, "t": 46, "b": 0},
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


def _width(n_panels: int) -> float:
    return (1 - _GAP * (n_panels - 1)) / n_panels


def axis_names(index: int) -> tuple[str, str]:
    return ("x", "y") if index == 0 else (f"x{index + 1}", f"y{index + 1}")


def side_by_side(
    panels: Sequence[Panel], across: dict[str, Any], up: dict[str, Any], cells: Sequence[Cell] = ()
) -> dict[str, Any]:
    """The linked axes and the headings of panels, which stand in a row unless `cells` places them."""
    width = _width(len(panels))
    layout: dict[str, Any] = {"annotations": []}
    for index, panel in enumerate(panels):
        x, y = axis_names(index)
        cell = cells[index] if cells else Cell(index * (width + _GAP), width)
        x_link, y_link = ({"matches": "x"}, {"matches": "y"}) if index else ({}, {"scaleanchor": "x"})
        x_domain, y_domain = [cell.left, min(cell.left + cell.width, 1)], [cell.bottom, cell.top]
        layout[f"xaxis{x[1:]}"] = across | x_link | {"domain": x_domain, "anchor": y}
        layout[f"yaxis{y[1:]}"] = up | y_link | {"domain": y_domain, "anchor": x}
        within = int(panel.network.within.sum())
        counts = f"{within:,} within · {len(panel.network) - within:,} between"
        counts = counts if "kind" in panel.network.attributes else f"{len(panel.network):,} connections"
        heading = {
            "text": f"<b>{plain(panel.title)}</b><br>{counts}",
            "font": {"size": 15},
            "showarrow": False,
        }
        place = {"x": cell.left + cell.width / 2, "y": cell.top, "xanchor": "center", "yanchor": "bottom"}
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
    network = panel.network
    lit_edges = network.touching(focus)
    ends = np.column_stack([network.rows, network.columns])
    if focus:
        strongest = ends[lit_edges][np.argsort(-np.abs(network.weights[lit_edges]))]
        named = list(dict.fromkeys([*focus, *strongest.ravel().tolist()]))
        lit_genes = np.isin(np.arange(len(layout.genes)), named)
    else:
        named, lit_genes = hubs(network.degrees), network.degrees > 0
    yield from _lines(panel, layout, lit_edges)
    yield _edge_handles(panel, layout)
    yield from _genes(network, layout, lit_genes)
    if focus:
        ring = {"symbol": "circle-open", "size": 19, "color": style.HIGHLIGHT, "line": {"width": 2.5}}
        yield _at(layout.xy[list(focus)]) | {"mode": "markers", "marker": ring, "hoverinfo": "skip"}
    yield _names(layout, gene_labels(layout, named, 30 if focus else 12))
    titles = pathway_labels(layout)
    places = {"x": [each.x for each in titles], "y": [each.y for each in titles]}
    yield places | {
        "mode": "text",
        "text": [f"<b>{plain(each.text)}</b>" for each in titles],
        "hoverinfo": "skip",
    }


def _at(points: Floats) -> Trace:
    return {"x": points[:, 0].tolist(), "y": points[:, 1].tolist()}


def _lines(panel: Panel, layout: Layout, lit: Mask) -> Iterator[Trace]:
    """One trace for each look of line, since a trace has one colour, width and dash."""
    network = panel.network
    opacity = np.full(len(network), _OPACITIES[-1])
    if "frequency" in network.attributes:  # fade the edges that few halves find
        opacity = np.take(_OPACITIES, np.digitize(network.attributes["frequency"], _FREQUENCIES))
    strength = style.strength_classes(network.weights)
    looks = np.column_stack([np.where(lit, opacity, _DIMMED), strength, network.within, network.weights < 0])
    thinning = max((200 / len(network)) ** 0.5, 0.2) if len(network) > _CROWDED else 1.0
    for look in np.unique(looks, axis=0):
        chosen = (looks == look).all(axis=1)
        starts, stops = (_at(layout.xy[ends[chosen]]) for ends in (network.rows, network.columns))
        points = {
            name: [*itertools.chain(*zip(starts[name], stops[name], itertools.repeat(None)))] for name in "xy"
        }
        line = {
            "color": style.translucent(style.WITHIN if look[2] else style.BETWEEN, look[0]),
            "width": style.WIDTHS[int(look[1])] * thinning,
            "dash": "4px,3px" if look[3] else "solid",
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


def _edge_handles(panel: Panel, layout: Layout) -> Trace:
    """Unseen points along the edges, because Plotly's lines answer the pointer only at their ends."""
    network = panel.network
    shares = (0.5,) if len(network) > _CROWDED else (0.5, 0.3, 0.7)
    starts, stops = layout.xy[network.rows], layout.xy[network.columns]
    points = np.concatenate([starts + share * (stops - starts) for share in shares]).round(4)
    return _at(points) | {
        "name": "edges",
        "mode": "none",
        "hoverinfo": "text",
        "hovertext": edge_descriptions(panel) * len(shares),
        "customdata": np.column_stack([network.rows, network.columns]).tolist() * len(shares),
    }


def _genes(network: Network, layout: Layout, lit: Mask) -> Iterator[Trace]:
    drawn = (network.degrees > 0) | (len(layout.genes) <= MANY_GENES)
    scale = (200 / max(drawn.sum(), 200)) ** 0.35
    sizes = (scale * np.minimum(4.5 + 2.2 * np.sqrt(network.degrees), 14)).round(1)
    for index, group in enumerate(layout.groups):
        members = np.flatnonzero(drawn & (layout.group_of == index))
        marker = {"color": group.colour, "symbol": group.symbol, "size": sizes[members].tolist()}
        described = zip(layout.genes[members].tolist(), network.degrees[members].tolist(), strict=True)
        yield _at(layout.xy[members]) | {
            "name": "genes",
            "mode": "markers",
            "marker": marker | {"opacity": np.where(lit[members], 1, 0.3).tolist(), "line": {"width": 0}},
            "hovertext": [f"<b>{plain(gene)}</b><br>connections: {degree}" for gene, degree in described],
            "hovertemplate": f"%{{hovertext}}<br>{plain(group.name)}<extra></extra>",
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
