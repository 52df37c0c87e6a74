"""Colours, marks and escaping that every figure shares. They suit a light and a dark page alike."""

from html import escape
from typing import Any

import numpy as np

from robcov.estimators.arrays import Floats, Ints

Figure = dict[str, Any]
"""A Plotly figure as plain data, which skips Plotly's slow validation."""

WITHIN, BETWEEN = "#2F7DE1", "#E5484D"  # as in Figure 1; nothing else is blue or red
GREY, GRID, CLEAR = "#8A8F98", "rgba(138,143,152,0.2)", "rgba(0,0,0,0)"
HIGHLIGHT, MARK = "#F5A300", "#6B7280"

METHOD_COLOURS = ("#D98200", "#009E73", "#B0609A")
METHOD_DASHES = ("solid", "dash", "dot")
PATHWAY_COLOURS = ("#1A9E8F", "#9A6FD0", "#B58B2A", "#6B9E3A", "#C76FA6", "#5F8796", "#B9774F", "#7F84B8")
PATHWAY_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "pentagon", "triangle-down", "hexagon")

STRENGTHS = (0.25, 0.5)  # the absolute correlations at which a line gets thicker
WIDTHS = (1.9, 2.6, 3.5)
HAIRLINE, PALE = 0.9, 0.55  # the width and the opacity of an edge that the data do not support
DIMMED = 0.1  # the opacity of the edges away from a chosen gene


def plain(text: object) -> str:
    """Plotly text that shows `text` as it is."""
    return escape(str(text), quote=False).replace("%{", "%&#123;")


def strength_classes(weights: Floats) -> Ints:
    """Each edge's index into `WIDTHS`."""
    return np.digitize(np.abs(weights), STRENGTHS)


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def axis(title: str, **options: Any) -> dict[str, Any]:
    heading = {"text": title, "standoff": 8, "font": {"size": 13}}
    return {"title": heading, "gridcolor": GRID, "zeroline": False, "automargin": True, **options}


def figure(traces: list[dict[str, Any]], height: int = 320, **layout: Any) -> Figure:
    """A figure on a clear background, with its legend in one row above it."""
    base = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"size": 13},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#252C37", "bordercolor": GREY, "font": {"color": "white"}},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": CLEAR},
    }
    return {"data": traces, "layout": base | layout}
