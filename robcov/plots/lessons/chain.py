"""Lesson 4: the chain with its correlations arching above and its partial correlations below."""

from string import ascii_uppercase

import numpy as np
import plotly.graph_objects as go

from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.rules import apply_rule
from robcov.lessons.chain import Chain
from robcov.plots.lessons.projector import RIGHT, WRONG, curve, for_projector, panels
from robcov.plots.style import GREY
from robcov.settings import RULES
from robcov.simulation import edge_recovery

RULE_NAMES = {"hard": "Hard", "soft": "Soft", "adaptive-lasso": "Adaptive lasso", "scad": "SCAD"}
_OTHER_DASHES = dict(zip(RULES, ("solid", "dash", "dashdot", "dot"), strict=True))


def chain_figure(result: Chain) -> go.Figure:
    figure = panels(_verdict("Covariance", result.thresholded, result), "The four rules", widths=(5, 3))
    p = len(result.adjacency)
    figure.add_traces(_arcs(result.thresholded, result.adjacency, 1))
    figure.add_traces(_arcs(result.partial_correlation, result.adjacency, -1))
    figure.add_scatter(
        x=np.arange(p),
        y=np.zeros(p),
        mode="markers",
        marker={"size": 36, "color": "#5C636E"},
        showlegend=False,
        hoverinfo="skip",
    )
    for u, gene in enumerate(ascii_uppercase[:p]):
        figure.add_annotation(x=u, y=0, text=f'<b style="color:white">{gene}</b>', showarrow=False)
    for name, colour in (("Direct", RIGHT), ("Indirect", WRONG)):
        figure.add_trace(curve([None], [None], name, colour, width=6))
    verdict = _verdict("Precision", result.partial_correlation, result)
    figure.add_annotation(x=(p - 1) / 2, y=-1.1, text=verdict, showarrow=False)
    _add_rules(figure, result)
    figure.update_layout(
        xaxis={"visible": False, "range": [-0.4, p - 0.6]},
        yaxis={"visible": False, "range": [-1.3, 2.2]},
        xaxis2={"title": "Correlation", "range": [0, 1], "dtick": 0.5},
        yaxis2={"title": "After the rule", "range": [-0.04, 1], "dtick": 0.5},
    )
    return for_projector(figure)


def _verdict(matrix: str, estimate: Floats, result: Chain) -> str:
    found = edge_recovery(estimate, result.adjacency)
    return f"<b>{matrix}</b>: {found.true} of {found.true + found.missed} links, and {found.false} indirect"


def _arcs(weights: Floats, direct: Mask, side: int) -> list[go.Scatter]:
    """A half ellipse for each pair that is not zero, as thick as its weight."""
    angles = np.linspace(0, np.pi, 30)
    return [
        curve(
            (u + v) / 2 + (v - u) / 2 * np.cos(angles),
            side * 0.55 * (v - u) ** 0.7 * np.sin(angles),
            "",
            RIGHT if direct[u, v] else WRONG,
            width=0.7 + 9 * abs(weights[u, v]),
        )
        for u, v in np.argwhere(np.triu(weights, 1))
    ]


def _add_rules(figure: go.Figure, result: Chain) -> None:
    z = np.linspace(0, 1, 401)
    for rule in RULES:
        colour, width = ("#0CA678", 5) if rule == result.rule else (GREY, 2)
        shrunk = apply_rule(z, result.level, rule)
        figure.add_trace(curve(z, shrunk, RULE_NAMES[rule], colour, _OTHER_DASHES[rule], width), 1, 2)
    pairs = np.triu_indices(len(result.adjacency), 1)
    figure.add_scatter(
        x=np.abs(result.correlation[pairs]),
        y=np.abs(result.thresholded[pairs]),
        mode="markers",
        marker={"size": 11, "color": np.where(result.adjacency[pairs], RIGHT, WRONG)},
        showlegend=False,
        hoverinfo="skip",
        row=1,
        col=2,
    )
