"""Lesson 8: a graph planted under a factor that moves every gene, and what each method makes of it."""

from dataclasses import dataclass

import networkx as nx
import numpy as np
import plotly.graph_objects as go

from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.catalogue import Configured
from robcov.estimators.method import Sparsity
from robcov.estimators.observations import Observations
from robcov.lessons.lesson import Control, Lesson, Slide, stops
from robcov.lessons.projector import (
    COLOURS,
    NAMES,
    RIGHT,
    TYPE_SIZE,
    WRONG,
    curve,
    for_projector,
    joined,
    panels,
)
from robcov.networks.observing import observe
from robcov.plots.style import GREY
from robcov.settings import Settings
from robcov.simulation import strongest_edges
from robcov.studies.preparation.correction.measurements import Measurements

N_SAMPLES, N_GENES, N_OTHERS = 80, 30, 1000
LINK = 0.5  # the correlation along a true edge
DEFAULT_SHARE = 0.7
METHODS = {"correlation": "Correlation"} | {method: NAMES[method] for method in ("sample", "huber", "stable")}


@dataclass(frozen=True, eq=False)
class HiddenFactor:
    """Each method's edges, as many as the truth has, `before` and `after` the correction."""

    truth: Mask
    before: dict[str, Mask]
    after: dict[str, Mask]

    def true_share(self, found: Mask) -> float:
        return float((found & self.truth).sum() / self.truth.sum())


def hidden_factor(share: float = DEFAULT_SHARE, *, seed: int = 0) -> HiddenFactor:
    """The factor holds `share` of the variance of a gene with a typical loading."""
    rng = np.random.default_rng(seed)
    values, truth = rng.normal(size=(N_SAMPLES, N_GENES + N_OTHERS)), np.zeros((N_GENES, N_GENES), dtype=bool)
    for child in range(1, N_GENES):
        parent = rng.integers(child)
        values[:, child] = LINK * values[:, parent] + np.sqrt(1 - LINK**2) * values[:, child]
        truth[child, parent] = truth[parent, child] = True
    values += np.sqrt(share / (1 - share)) * np.outer(
        rng.normal(size=N_SAMPLES), rng.normal(size=values.shape[1])
    )
    chosen, others, everyone = values[:, :N_GENES], values[:, N_GENES:], np.ones(N_SAMPLES)
    corrected = observe(Measurements(chosen, None, (), everyone, everyone > 0, others, None))
    return HiddenFactor(truth, _networks(Observations(chosen)), _networks(corrected))


def _networks(data: Observations) -> dict[str, Mask]:
    found = {"correlation": strongest_edges(np.corrcoef(data.values.T), N_GENES - 1)}
    for method in list(METHODS)[1:]:
        found[method] = (
            Configured.of(method, Settings()).fit(data).network(Sparsity(N_GENES - 1)).matrix(True)
        )
    return found


def hidden_factor_figure(result: HiddenFactor, method: str) -> go.Figure:
    figure = panels(
        "As measured", "With the factor removed", "True edges found", widths=[1, 1, 1.1], gap=0.09
    )
    places = nx.kamada_kawai_layout(nx.from_numpy_array(result.truth))
    xy: Floats = np.array([places[gene] for gene in range(N_GENES)])
    for column, found in enumerate((result.before[method], result.after[method]), start=1):
        for name, edges, colour, dash in (
            ("Missed", result.truth & ~found, GREY, "dot"),
            ("False", found & ~result.truth, WRONG, "solid"),
            ("True", found & result.truth, RIGHT, "solid"),
        ):
            x, y = (joined(ends) for ends in xy[np.argwhere(np.triu(edges))].transpose(2, 0, 1))
            figure.add_trace(
                curve(x, y, name * (column == 1), colour, dash, 4 if name == "True" else 1.8), 1, column
            )
        genes = {"mode": "markers", "marker": {"color": GREY, "size": 8}, "hoverinfo": "skip"}
        figure.add_scatter(x=xy[:, 0], y=xy[:, 1], showlegend=False, row=1, col=column, **genes)
        figure.update_xaxes(visible=False, col=column).update_yaxes(visible=False, col=column)
    for name, networks, colour in (
        ("As measured", result.before, GREY),
        ("Removed", result.after, COLOURS["stable"]),
    ):
        shares = [result.true_share(networks[each]) for each in METHODS]
        labels = {"texttemplate": "%{x:.0%}", "textposition": "outside", "textfont_size": TYPE_SIZE}
        bars = {"orientation": "h", "marker_color": colour, "hoverinfo": "skip", "cliponaxis": False}
        figure.add_bar(x=shares, y=list(METHODS.values()), name=name, row=1, col=3, **labels, **bars)
    figure.update_layout(
        xaxis3={"range": [0, 1.25], "tickvals": [0, 0.5, 1], "tickformat": ".0%"},
        yaxis3={"autorange": "reversed", "showgrid": False},
    )
    return for_projector(figure)


NOTICE = """Batch, quality or the mixture of cells moves every gene, and no method can tell that from a
connection by looking at these genes alone. A robust pilot is no help, since no value is wild. The study's
other genes show the factor, and once it is removed every method finds most of the graph."""

FORMULA = rf"""
Gene $u$ in sample $i$ is $X_{{iu}} = Y_{{iu}} + b_u f_i$. The {N_GENES} genes of $Y$ follow a random tree,
with a correlation of {LINK} along each edge. The factor $f$ and the loadings $b$ are normal, and
$n = {N_SAMPLES}$.

{N_OTHERS:,} other genes carry the factor too. Standardised and clipped they form $Z$, with
$ZZ^\top = U \operatorname{{diag}}(w) U^\top$. Each gene's part along $U_k$ is multiplied by
$\min(1, \sqrt{{c / v_k}})$, where $v_k$ is the {N_GENES} genes' variance along $U_k$ and $c$ is its median.
The stable network also regresses the strong factors out.
"""


def slide(share: float, method: str, seed: int) -> Slide:
    figure = hidden_factor_figure(hidden_factor(share, seed=seed), method)
    return Slide(figure, "A method's network with a hidden factor, and with it removed", NOTICE, FORMULA)


_CONTROLS = (
    Control(
        "share", "The factor's share of variance", stops(0, 0.9, 0.1), DEFAULT_SHARE, text="{:.0%}".format
    ),
    Control("method", "Method drawn", list(METHODS), "huber", "buttons", text=METHODS.__getitem__),
)
LESSON = Lesson("What if something moves every gene at once?", _CONTROLS, slide)
