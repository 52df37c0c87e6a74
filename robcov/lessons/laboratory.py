"""Lesson 6: every method against a known graph."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.catalogue import Configured
from robcov.estimators.method import Fit, Sparsity
from robcov.estimators.observations import Observations
from robcov.lessons.lesson import Control, Finding, Lesson, Slide
from robcov.lessons.projector import (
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
from robcov.settings import Settings
from robcov.simulation import DISTRIBUTIONS, EdgeRecovery, draw, edge_recovery, make_model
from robcov.simulation.tables import layout, run_table

GRAPHS = ("hub", "scale-free", "banded")
SAMPLE_SIZES = (30, 50, 100, 200, 400)
GENE_COUNTS = (10, 20, 30, 50, 80)
METHODS = ("sample", "huber", "median-of-means", "kendall", "stable")
CURVE_REACH = 1.5  # the curves end at this multiple of the true number of edges
TABLE_REPLICATIONS = 10


@dataclass(frozen=True)
class Design:
    graph: str = "hub"
    distribution: str = "t"
    n: int = 100
    p: int = 50


@dataclass(frozen=True, eq=False)
class Attempt:
    """A method's network with as many edges as the truth, and its curve from sparser to denser ones."""

    adjacency: Mask
    recovery: EdgeRecovery
    recalls: Floats
    precisions: Floats


@dataclass(frozen=True, eq=False)
class Experiment:
    truth: Mask
    attempts: dict[str, Attempt]


def experiment(design: Design, *, seed: int = 0) -> Experiment:
    model = make_model(design.graph, design.p, [seed, 0])
    data = Observations(draw(model, design.n, design.distribution, [seed, 1]))
    fits = {method: Configured.of(method, Settings()).fit(data) for method in METHODS}
    return Experiment(model.adjacency, {name: _attempt(fit, model.adjacency) for name, fit in fits.items()})


def _attempt(fit: Fit, truth: Mask) -> Attempt:
    n_true = int(truth.sum()) // 2

    counts = np.union1d(np.linspace(1, CURVE_REACH * n_true, 12).astype(int), [n_true])
    networks = {count: fit.network(Sparsity(count)).matrix(True) for count in counts.tolist()}
    curve = {count: edge_recovery(adjacency, truth) for count, adjacency in networks.items()}
    return Attempt(
        adjacency=networks[n_true],
        recovery=curve[n_true],
        recalls=np.array([point.recall for point in curve.values()]),
        precisions=np.array([point.precision for point in curve.values()]),
    )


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


NOTICE = """Each method draws as many edges as the truth has, and its curve shows sparser and denser choices.
With hubs and heavy tails, the sample covariance falls behind Huber, ranks and the stable network. On normal
data it holds its own, and the banded graph is hard for ACLIME on any pilot."""

FORMULA = r"""
**Precision** is true / (true + false), and **recall** is true / (true + missed). A curve runs from one edge
to half as many again as the truth has.

Sample, Huber, median of means and rank (Kendall) are ACLIME on that pilot. Stable is robcov's own method,
which also weighs whole samples, and so copes with contaminated ones.

Table 1 thresholds the pilot of a sparse covariance, and Table 2 runs ACLIME on the banded graph. *Spectral*
is the estimate's error, $\|\hat\Sigma - \Sigma^*\|_2$ or $\|\hat\Omega - \Omega^*\|_2$. *Max* is the pilot's,
$\|\tilde\Sigma - \Sigma^*\|_{\max}$ or $\|\tilde\Sigma \Omega^* - I\|_{\max}$.
"""


def slide(*design: Any, seed: int) -> Slide:
    figure = laboratory_figure(experiment(Design(*design), seed=seed))
    return Slide(figure, "Each method's network and precision-recall curve", NOTICE, FORMULA)


def paper_table(table: int, _graph: str, distribution: str, n: int, p: int, seed: int) -> Finding:
    """One distribution's rows of Table 1 or 2, with the printed values."""
    results = run_table(
        table, n=n, p=p, replications=TABLE_REPLICATIONS, distributions=[distribution], seed=seed
    )
    cells = layout(results).drop(columns="distribution")
    return Finding(
        f"Table {table} at a small size, {distribution} data: mean (standard error)",
        [NAMES.get(column, column.capitalize()) for column in cells.columns],
        cells.to_numpy(),
        f"Ours are from {TABLE_REPLICATIONS} replications at n = {n} and p = {p}, with λ tuned on the "
        "truth; the printed ones are from 500 at n = 200 and p = 400. Even at that size, the stated models "
        "do not give the printed values. The order can differ too: clipping has a bias, and with few genes "
        "the sample covariance meets few wild values.",
    )


_CONTROLS = (
    Control("graph", "True graph", GRAPHS, Design.graph, "menu"),
    Control("distribution", "Distribution", DISTRIBUTIONS, Design.distribution, "menu", 1.4),
    Control("n", "Samples, n", SAMPLE_SIZES, Design.n),
    Control("p", "Genes, p", GENE_COUNTS, Design.p),
)
_TABLES = {f"Run Table {table}": partial(paper_table, table) for table in (1, 2)}
LESSON = Lesson("Which method finds the true network?", _CONTROLS, slide, _TABLES)
