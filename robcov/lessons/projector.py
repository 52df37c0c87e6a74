"""What the lessons' figures share. Every colour is a mid tone, so that it shows on light and on dark."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from robcov.estimators.arrays import Floats
from robcov.plots.style import CLEAR, GRID

TYPE_SIZE = 18
HEIGHT = 440
FAINT = "rgba(138, 143, 152, 0.35)"
RIGHT, WRONG = "#2B8CD9", "#E8590C"
NAMES = {
    "sample": "Sample",
    "huber": "Huber",
    "median-of-means": "Median of means",
    "kendall": "Rank",
    "trimmed": "Trimmed",
    "catoni": "Catoni",
    "stable": "Stable",
}
COLOURS = {
    "sample": WRONG,
    "huber": RIGHT,
    "median-of-means": "#C264A8",
    "kendall": "#0CA678",
    "trimmed": "#C99700",
    "catoni": "#0CA678",
    "stable": "#8B6FE8",
}
# Colour is never the only sign of a method.
SYMBOLS = {
    "sample": "circle",
    "huber": "square",
    "median-of-means": "diamond",
    "kendall": "triangle-up",
    "trimmed": "triangle-down",
    "catoni": "triangle-up",
    "stable": "star",
}


def panels(*titles: str, widths: Sequence[float] | None = None, gap: float = 0.12) -> go.Figure:
    return make_subplots(
        cols=len(titles), subplot_titles=titles, column_widths=widths, horizontal_spacing=gap
    )


def method_curve(method: str, x: Floats, y: Floats) -> go.Scatter:
    return go.Scatter(
        x=x,
        y=y,
        name=NAMES[method],
        mode="lines+markers",
        line={"color": COLOURS[method], "width": 3.5},
        marker={"symbol": SYMBOLS[method], "size": 11},
    )


def curve(x: Any, y: Any, name: str, colour: str, dash: str = "solid", width: float = 3.5) -> go.Scatter:
    """A line, which is in the legend if it has a name."""
    line = {"color": colour, "dash": dash, "width": width, "simplify": False}
    return go.Scatter(x=x, y=y, name=name, mode="lines", line=line, showlegend=bool(name), hoverinfo="skip")


def joined(pieces: Floats) -> Floats:
    """The rows of `pieces` end to end, with the gaps that let one trace draw them all."""
    return np.column_stack([pieces, np.full(len(pieces), np.nan)]).ravel()


def method_bars(values: Mapping[str, float], text: str) -> go.Bar:
    """A labelled bar for each method, first on top once the axis is reversed."""
    return go.Bar(
        x=list(values.values()),
        y=[NAMES[method] for method in values],
        orientation="h",
        marker_color=[COLOURS[method] for method in values],
        texttemplate=text,
        textposition="outside",
        textfont_size=TYPE_SIZE + 6,
        cliponaxis=False,
        showlegend=False,
        hoverinfo="skip",
    )


def for_projector(figure: go.Figure) -> go.Figure:
    font = {"size": TYPE_SIZE}
    axes = {
        "tickfont": font,
        "title_font": font,
        "fixedrange": True,
        "automargin": True,
        "gridcolor": GRID,
        "zerolinecolor": FAINT,
        "title_standoff": 8,
        "ticklabelstandoff": 5,
        "ticks": "",
    }
    legend = {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 0, "yref": "container", "font": font}
    figure.update_xaxes(axes).update_yaxes(axes).update_annotations(font=font)
    return figure.update_layout(
        template="none",
        paper_bgcolor=CLEAR,
        plot_bgcolor=CLEAR,
        height=HEIGHT,
        font=font,
        legend=legend,
        margin={"l": 10, "r": 20, "t": 36, "b": 10},
    )
