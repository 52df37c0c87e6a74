"""Figures for print, drawn by matplotlib with the dashboard's layout and colours."""

import io
import math
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle
from matplotlib.ticker import PercentFormatter

from robcov.estimators import catalogue
from robcov.estimators.network import Network
from robcov.messages import printable
from robcov.networks.analysis import Analysis
from robcov.plots import style
from robcov.plots.labels import gene_labels, hubs, pathway_labels
from robcov.plots.layout import ASPECT, Layout, pathway_layout

PANEL_WIDTH = 3.55  # inches; two fill the width of a journal's page
HEADING, KEY = 0.42, 0.32  # inches above each panel, and below the last
KEY_ROW = 0.125
POINTS_A_PIXEL = 0.42
INK = "#1D2430"
MARKERS = dict(zip((*style.PATHWAY_SYMBOLS, "star"), "osD^pvh*", strict=True))
STYLE = {
    "font.size": 7,
    "text.color": INK,
    "text.parse_math": False,  # a name with dollar signs stays a name
    "svg.fonttype": "none",  # text stays text, for editors and journals
    "svg.hashsalt": "robcov",
    "pdf.fonttype": 42,
    "savefig.dpi": 400,
    "legend.frameon": False,
}
UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_one_at_a_time = threading.Lock()  # matplotlib's settings belong to the whole process


def _rendered(draw: Callable[[], Figure], kind: str) -> bytes:
    content = io.BytesIO()
    with _one_at_a_time, matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        draw().savefig(content, format=kind, metadata=UNDATED.get(kind))
    return content.getvalue()


def network_figure(analysis: Analysis, kind: str) -> bytes:
    """The networks side by side, as "svg", "pdf" or "png"."""
    return _rendered(partial(_networks, analysis.networks, pathway_layout(analysis)), kind)


def _networks(networks: Sequence[Network], layout: Layout) -> Figure:
    n_columns, n_rows = min(len(networks), 2), math.ceil(len(networks) / 2)
    panel = PANEL_WIDTH / ASPECT
    unnamed = _pathway_key(layout)
    key_height = KEY + KEY_ROW * math.ceil(len(unnamed) / n_columns)
    width, height = n_columns * PANEL_WIDTH, n_rows * (panel + HEADING) + key_height
    figure = Figure(figsize=(width, height))
    for index, network in enumerate(networks):
        row, column = divmod(index, 2)
        bottom = 1 - (row + 1) * (panel + HEADING) / height
        axes = figure.add_axes((column / n_columns, bottom, 1 / n_columns, panel / height))
        axes.set(xlim=(0, ASPECT), ylim=(0, 1))
        axes.set_axis_off()
        _heading(axes, network, f"({chr(ord('a') + index)}) " if len(networks) > 1 else "")
        _edges(axes, network, layout)
        _genes(axes, network, layout)
    figure.legend(handles=_key(), loc="lower center", ncols=3 * n_columns, fontsize=6)
    if unnamed:
        place: Any = {"loc": "lower center", "bbox_to_anchor": (0.5, 0.8 * KEY / height), "borderaxespad": 0}
        figure.legend(list(unnamed.values()), list(unnamed), ncols=n_columns, fontsize=6, **place)
    return figure


def _heading(axes: Axes, network: Network, letter: str) -> None:
    within = int(network.within.sum())
    counts = f"{within:,} within, {len(network) - within:,} between"
    axes.text(
        ASPECT / 2, 1.075, letter + catalogue.title(network.method), ha="center", size=8.5, weight="bold"
    )
    axes.text(ASPECT / 2, 1.02, counts + (f", λ = {network.lam:.2f}" if network.lam else ""), ha="center")


def _edges(axes: Axes, network: Network, layout: Layout) -> None:
    thinning = min(1.0, (300 / max(len(network), 1)) ** 0.5)
    widths = np.take(style.WIDTHS, style.strength_classes(network.weights)) * POINTS_A_PIXEL * thinning
    ends = layout.xy[np.column_stack([network.rows, network.columns])]
    for within, colour in ((True, style.WITHIN), (False, style.BETWEEN)):
        for negative, dash in ((False, "solid"), (True, "dashed")):
            chosen = (network.within == within) & ((network.weights < 0) == negative)
            lines = LineCollection(list(ends[chosen]), linewidths=widths[chosen], linestyles=dash)
            lines.set(color=colour, alpha=0.9, zorder=2)
            axes.add_collection(lines, autolim=False)


def _genes(axes: Axes, network: Network, layout: Layout) -> None:
    sizes = (5 + 2.5 * np.minimum(network.degrees, 10)) * min(1.0, 200 / len(layout.genes))
    for index, group in enumerate(layout.groups):
        axes.add_patch(Circle((group.x, group.y), group.radius, color=group.colour, alpha=0.08, linewidth=0))
        for connected, opacity in ((False, 0.35), (True, 1.0)):
            chosen = (layout.group_of == index) & ((network.degrees > 0) == connected)
            look: Any = {
                "color": group.colour,
                "marker": MARKERS[group.symbol],
                "alpha": opacity,
                "linewidths": 0,
            }
            x, y = layout.xy[chosen].T
            axes.scatter(x, y, s=sizes[chosen], zorder=3, **look)
    backing = {"boxstyle": "round,pad=0.1", "facecolor": "white", "alpha": 0.75, "linewidth": 0}
    type_: Any
    for labels, type_ in (
        (pathway_labels(layout), {"weight": "bold"}),
        (gene_labels(layout, hubs(network.degrees)), {"bbox": backing}),
    ):
        for label in labels:
            axes.text(label.x, label.y, printable(label.text), ha="center", va="center", size=5.4, **type_)


def _pathway_key(layout: Layout) -> dict[str, Line2D]:
    """The marks of the pathways whose whole names had no room in the picture."""
    named = {label.text for label in pathway_labels(layout)}
    mark = partial(Line2D, [], [], linestyle="none", markersize=3.5)
    return {
        f" {printable(group.name)[:65]}": mark(color=group.colour, marker=MARKERS[group.symbol])
        for group in layout.groups
        if group.name not in named
    }


def _key() -> list[Line2D]:
    line = partial(Line2D, [], [], color=INK, linewidth=1)
    low, high = style.STRENGTHS
    strengths = (f"|partial correlation| < {low}", f"{low} to {high}", f"> {high}")
    return [
        line(color=style.WITHIN, label="Within a pathway"),
        line(color=style.BETWEEN, label="Between"),
        line(linestyle="dashed", label="Negative"),
        *(
            line(linewidth=width * POINTS_A_PIXEL, label=label)
            for width, label in zip(style.WIDTHS, strengths, strict=True)
        ),
    ]


def curve_figure(curve: pd.DataFrame) -> bytes:
    """The table pathway_curve.csv as SVG, one panel a method."""

    def draw() -> Figure:
        figure = Figure(figsize=(2 * PANEL_WIDTH, 2.1), layout="constrained")
        methods = curve.groupby("method", sort=False)
        panels = figure.subplots(1, methods.ngroups, sharey=True, squeeze=False)[0]
        for axes, (method, points) in zip(panels, methods, strict=True):
            edges = points["edges"]
            share = points[["observed", "expected", "low", "high"]].div(edges, axis=0)
            axes.fill_between(edges, share["low"], share["high"], color=style.GREY, alpha=0.2, linewidth=0)
            axes.plot(edges, share["expected"], color=style.GREY, linestyle="dashed", linewidth=1)
            axes.plot(edges, share["observed"], color=style.WITHIN, marker=".")
            axes.set(title=catalogue.title(method), xlabel="Connections")
            axes.spines[["top", "right"]].set_visible(False)
        panels[0].set_ylabel("Share within a pathway")
        panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        return figure

    return _rendered(draw, "svg")
