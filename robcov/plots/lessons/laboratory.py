"""Lesson 6: each method's network against the truth, and the precision-recall curves."""

import networkx as nx
import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from robcov.estimators.arrays import Floats, Mask
from robcov.lessons.laboratory import Experiment
from robcov.plots.lessons.projector import (
    NAMES,
    RIGHT,
    TYPE_SIZE,
    WRONG,
    curve,
    for_projector,
    joined,
    method_curve,
)
from robcov.plots.style import GREY


def laboratory_figure(result: Experiment) -> go.Figure:
    truth, attempts = result.truth, result.attempts
    titles = [f"<b>Truth</b><br>{truth.sum() // 2} edges"] + [
        f"<b>{NAMES[method]}</b><br>{_tinted(attempt.recovery.true, RIGHT)} · "
        f"{_tinted(attempt.recovery.false, WRONG)} · {_tinted(attempt.recovery.missed, GREY)}"
        for method, attempt in attempts.items()
    ]
    figure = make_subplots(
        rows=2,
        cols=5,
        specs=[[{}, {}, {}, None, {"rowspan": 2}], [{}, {}, {}, None, None]],
        column_widths=[1, 1, 1, 0.4, 1.7],
        subplot_titles=[*titles[:3], "Precision and recall", *titles[3:]],
        horizontal_spacing=0.015,
        vertical_spacing=0.17,
    )
    positions = _positions(truth)
    for index, found in enumerate([truth, *(attempt.adjacency for attempt in attempts.values())]):
        row, column = index // 3 + 1, index % 3 + 1
        for name, edges, colour, width in (
            ("Missed", truth & ~found, GREY, 1.5),
            ("False", found & ~truth, WRONG, 1.6),
            ("True", found & truth, RIGHT, 3),
        ):
            x, y = positions[np.argwhere(np.triu(edges))].transpose(2, 0, 1)
            trace = curve(
                joined(x),
                joined(y),
                name if index == 1 else "",
                colour,
                "dot" if name == "Missed" else "solid",
                width,
            )
            figure.add_trace(trace.update(legendrank={"True": 1, "False": 2, "Missed": 3}[name]), row, column)
        x, y = positions.T
        dots = {"mode": "markers", "marker": {"color": GREY, "size": 4}, "hoverinfo": "skip"}
        figure.add_scatter(x=x, y=y, showlegend=False, row=row, col=column, **dots)
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    for method, attempt in attempts.items():
        figure.add_trace(
            method_curve(method, attempt.recalls, attempt.precisions).update(marker_size=8, legend="legend2"),
            1,
            5,
        )
    shares = {"visible": True, "range": [-0.02, 1.04], "tickformat": ".0%", "dtick": 0.5}
    figure.update_xaxes(shares, title="Recall: true edges found", row=1, col=5)
    figure.update_yaxes(shares, title="Precision", title_standoff=0, row=1, col=5)
    methods = {"x": 1, "xanchor": "left", "y": 1, "font": {"size": TYPE_SIZE}}
    kinds = {"x": 0.28, "title": {"text": "Edges, and their counts:", "font": {"size": TYPE_SIZE}}}
    return for_projector(figure).update_layout(margin_t=56, legend=kinds, legend2=methods)


def _tinted(count: int, colour: str) -> str:
    return f'<span style="color:{colour}"><b>{count}</b></span>'


def _positions(truth: Mask) -> Floats:
    """Each connected part is laid out alone, and the parts stand around a circle."""
    graph = nx.from_numpy_array(truth)
    parts = [sorted(part) for part in nx.connected_components(graph)]
    spread = 1.2 / np.sin(np.pi / len(parts)) if len(parts) > 1 else 0.0
    positions = np.zeros((len(truth), 2))
    for part, angle in zip(parts, np.linspace(0, 2 * np.pi, len(parts), endpoint=False), strict=True):
        subgraph = graph.subgraph(part)
        layout = nx.kamada_kawai_layout(subgraph) if nx.is_tree(subgraph) else _zigzag(part)
        positions[part] = [layout[node] for node in part]
        positions[part] += spread * np.array([np.sin(angle), np.cos(angle)])
    return positions


def _zigzag(nodes: list[int]) -> dict[int, Floats]:
    """Two rings, so that the edges of a band do not hide one another."""
    angles = np.linspace(0, 1.9 * np.pi, len(nodes))
    return {
        node: (1 - 0.25 * (node % 2)) * np.array([np.sin(angle), np.cos(angle)])
        for node, angle in zip(nodes, angles, strict=True)
    }
