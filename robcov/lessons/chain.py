"""Lesson 4: a chain of genes, seen through its covariance and through its precision matrix."""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
import plotly.graph_objects as go

from robcov.estimators.aclime.fit import AclimeFit
from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.method import Sparsity
from robcov.estimators.observations import Observations
from robcov.estimators.scaling import rate
from robcov.estimators.thresholding.rules import LASSO_POWER, SCAD_A, apply_rule, threshold
from robcov.lessons.lesson import Control, Lesson, Slide, stops
from robcov.lessons.projector import RIGHT, WRONG, curve, for_projector, panels
from robcov.plots.style import GREY
from robcov.settings import RULES
from robcov.simulation import Model, draw, edge_recovery

# Neighbours' correlations. Two strong links in a row outweigh a weak one, so no threshold finds the chain.
LINKS = (0.75, 0.75, 0.75, 0.45, 0.75, 0.75, 0.75)
N_SAMPLES = 600
ACLIME_LAM = 3.0
DEFAULT_LAM, MAX_LAM = 4.0, 12.0


@dataclass(frozen=True, eq=False)
class Chain:
    """The pilot's correlations before and after `rule` cuts them at `level`, and ACLIME's partial ones."""

    adjacency: Mask
    correlation: Floats
    rule: str
    level: float
    thresholded: Floats
    partial_correlation: Floats


def chain_model(links: tuple[float, ...]) -> Model:
    """Each gene depends on the one before it alone, so correlations multiply along the chain."""
    positions = np.cumsum(np.r_[0, -np.log(links)])
    covariance = np.exp(-np.abs(np.subtract.outer(positions, positions)))
    above = np.eye(len(positions), k=1, dtype=bool)
    return Model(covariance, np.linalg.inv(covariance), above | above.T)


def chain(lam: float = DEFAULT_LAM, rule: str = "hard", *, seed: int = 0) -> Chain:
    model = chain_model(LINKS)
    fit = AclimeFit(Observations(draw(model, N_SAMPLES, seed=seed)), "huber")
    network = fit.network(Sparsity(lam=ACLIME_LAM))
    partial = network.matrix(network.weights) + np.eye(len(network.genes))
    return Chain(
        adjacency=model.adjacency,
        correlation=fit.correlation,
        rule=rule,
        level=lam * rate(N_SAMPLES, len(partial)),
        thresholded=threshold(fit.correlation, N_SAMPLES, lam=lam, rule=rule),
        partial_correlation=partial,
    )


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


NOTICE = """Each gene drives only the next, yet distant genes correlate too. No rule or threshold mends
that: the weak true link from D to E goes before the last indirect ones. The precision matrix holds all other
genes fixed, and finds the chain."""

FORMULA = rf"""
Both pictures start from the Huber pilot on {N_SAMPLES} normal samples.

**Thresholding (3)** replaces each entry $z$ by $\tau(z)$, which is zero up to
$t = \lambda \sqrt{{\tilde\sigma_{{uu}} \tilde\sigma_{{vv}} \log p / n}}$. Above $t$:

- **Hard** keeps $z$.
- **Soft** gives $z - t$.
- **Adaptive lasso** gives $z (1 - (t / z)^{LASSO_POWER})$.
- **SCAD** is soft up to $2t$, hard from ${SCAD_A} t$, and linear between.

**The precision matrix** is $\Omega = \Sigma^{{-1}}$. The partial correlation of two genes is
$-\omega_{{uv}} / \sqrt{{\omega_{{uu}} \omega_{{vv}}}}$; in normal data it is zero exactly when they are
independent given the rest. The lower arcs are ACLIME's edges at its own fixed $\lambda = {ACLIME_LAM:g}$.
"""


def slide(lam: float, rule: str, seed: int) -> Slide:
    alt = "The links that the covariance and the precision matrix find"
    return Slide(chain_figure(chain(lam, rule, seed=seed)), alt, NOTICE, FORMULA)


_CUT = Control("cut", "Threshold, λ", stops(0, MAX_LAM, 0.25), DEFAULT_LAM, width=2)
_RULE = Control("shrink", "Rule", RULES, "hard", "buttons", 3, RULE_NAMES.__getitem__)
LESSON = Lesson("If two genes move together, are they connected?", [_CUT, _RULE], slide)
