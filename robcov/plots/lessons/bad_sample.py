"""Lesson 1: the scatter with each estimate's ellipse, and the correlations."""

import numpy as np
import plotly.graph_objects as go

from robcov.estimators.arrays import Floats
from robcov.lessons.bad_sample import CORRELATION, REACH, BadSample
from robcov.plots.lessons.projector import (
    COLOURS,
    NAMES,
    WRONG,
    curve,
    for_projector,
    method_bars,
    panels,
)
from robcov.plots.style import GREY

RADIUS = np.sqrt(-2 * np.log(0.05))  # holds 95% of normal data


def ellipse(covariance: Floats) -> Floats:
    """Two rows of coordinates. An indefinite estimate collapses to a line."""
    variances, axes = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 90)
    return RADIUS * (axes * np.sqrt(np.maximum(variances, 0))) @ np.array([np.cos(angles), np.sin(angles)])


def bad_sample_figure(result: BadSample) -> go.Figure:
    figure = panels("Samples, and each estimate's 95% ellipse", "Estimated correlation", gap=0.15)
    x, y = result.sound.T
    figure.add_scatter(x=x, y=y, mode="markers", marker={"color": GREY, "size": 6}, showlegend=False)
    for pilot, covariance in result.covariances.items():
        x, y = ellipse(covariance)
        figure.add_trace(curve(x, y, NAMES[pilot], COLOURS[pilot], width=3))
    x, y = ellipse(result.truth)
    figure.add_trace(curve(x, y, "Truth", GREY, "dot", 3))
    figure.add_scatter(
        x=result.outlier[:1],
        y=result.outlier[1:],
        mode="markers",
        marker={"color": WRONG, "size": 20, "symbol": "x"},
        name="Bad sample",
    )
    figure.add_trace(method_bars(result.correlations, "%{x:.2f}"), 1, 2)
    figure.add_vline(CORRELATION, line={"color": GREY, "dash": "dot", "width": 3}, layer="below", col=2)
    reach = [-REACH - 0.7, REACH + 0.7]
    lowest = min(result.correlations.values())
    figure.update_layout(
        xaxis={"title": "Gene A", "range": reach},
        yaxis={"title": "Gene B", "range": reach},
        xaxis2={"range": [lowest - 0.4 if lowest < 0 else 0, 1.2], "tickvals": [-0.4, 0, 0.4, 0.8]},
        yaxis2={"autorange": "reversed", "showgrid": False},
    )
    return for_projector(figure)
