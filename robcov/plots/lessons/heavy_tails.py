"""Lesson 2: error quantiles beside the sub-Gaussian bound, and what H trades."""

import plotly.graph_objects as go

from robcov.lessons.heavy_tails import ODDS, THRESHOLDS, MeanErrors
from robcov.plots.lessons.projector import RIGHT, TYPE_SIZE, curve, for_projector, method_curve, panels
from robcov.plots.style import GREY


def heavy_tails_figure(result: MeanErrors) -> go.Figure:
    figure = panels("How bad is an unlucky experiment?", "Huber mean: what H trades", widths=(3, 2), gap=0.08)
    for method, quantiles in result.quantiles.items():
        figure.add_trace(method_curve(method, ODDS, quantiles))
    figure.add_trace(curve(ODDS, result.bound, "Sub-Gaussian bound", GREY, "dash"))
    for name, values, dash in (
        ("Error, 1 in 1,000", result.huber_rare_error, "solid"),
        ("Bias", result.huber_bias, "dot"),
    ):
        figure.add_trace(curve(THRESHOLDS, values, name, RIGHT, dash).update(legend="legend2"), 1, 2)
    odds = [2, 10, 100, 1000]
    figure.update_layout(
        xaxis={"title": "Exceeded in one experiment out of", "type": "log", "tickvals": odds},
        yaxis={"title": "Error, in standard deviations", "rangemode": "tozero"},
        xaxis2={"title": "H, where values are clipped", "type": "log", "tickvals": [0.1, 1, 10, 100]},
        legend2={"x": figure.layout.xaxis2.domain[0] + 0.01, "y": 0.99, "font": {"size": TYPE_SIZE}},
        yaxis2={"matches": "y"},
    )
    return for_projector(figure)
