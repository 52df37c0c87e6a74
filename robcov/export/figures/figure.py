"""Figures for print, drawn by matplotlib with the dashboard's layout and colours."""

import io
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from robcov.estimators import catalogue
from robcov.export.figures.printed_key import INK
from robcov.export.figures.printed_picture import PAGE_WIDTH, printed_networks, printed_picture
from robcov.networks.analysis import Analysis
from robcov.plots import style
from robcov.plots.networks.layout import Layout
from robcov.plots.networks.panel import Panel
from robcov.plots.networks.views import Picture, picture_of
from robcov.settings.view import View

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


def rendered(draw: Callable[[], Figure], kind: str) -> bytes:
    """The file of the figure that `draw` makes, in the style for print."""
    content = io.BytesIO()
    with _one_at_a_time, matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        draw().savefig(content, format=kind, metadata=UNDATED.get(kind))
    return content.getvalue()


def network_figure(analysis: Analysis, kind: str, view: View | None = None) -> bytes:
    """The networks as the page shows them in this view, as "svg", "pdf" or "png"."""
    return picture_file(picture_of(analysis, view or View()), kind)


def picture_file(picture: Picture, kind: str) -> bytes:
    return rendered(partial(printed_picture, picture), kind)


def panels_file(
    panels: Sequence[Panel], layout: Layout, kind: str, colours: Mapping[str, str] | None = None
) -> bytes:
    """Any networks on one layout. `colours` explains the panels' own colours, as in {"Gained": "#009E73"}."""
    return rendered(partial(printed_networks, panels, layout, colours=colours), kind)


def curve_figure(curve: pd.DataFrame) -> bytes:
    """The table pathway_curve.csv as SVG, one panel a method."""

    def draw() -> Figure:
        figure = Figure(figsize=(PAGE_WIDTH, 2.1), layout="constrained")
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

    return rendered(draw, "svg")
