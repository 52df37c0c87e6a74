"""Lesson 1: what one sample can do to the covariance of two genes."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from robcov.estimators.arrays import Floats
from robcov.estimators.pilots.named import make_pilot, pilot_covariance
from robcov.estimators.scaling import to_correlation
from robcov.lessons.lesson import Control, Lesson, Slide, stops
from robcov.lessons.projector import COLOURS, NAMES, WRONG, curve, for_projector, method_bars, panels
from robcov.plots.style import GREY
from robcov.simulation import Model, draw

N_SAMPLES = 50
CORRELATION = 0.8
HUBER_K = 0.5
OUTLIER = (6.0, -6.0)
REACH = 8.0  # how far the outlier can go, in standard deviations
PILOTS = ("sample", "huber", "kendall", "trimmed")


@dataclass(frozen=True, eq=False)
class BadSample:
    """Each pilot's covariance of the sound samples and the outlier together."""

    sound: Floats
    outlier: Floats
    truth: Floats
    covariances: dict[str, Floats]

    @property
    def correlations(self) -> dict[str, float]:
        return {pilot: float(to_correlation(matrix)[0][0, 1]) for pilot, matrix in self.covariances.items()}


def bad_sample(gene_a: float = OUTLIER[0], gene_b: float = OUTLIER[1], *, seed: int = 0) -> BadSample:
    truth = np.array([[1, CORRELATION], [CORRELATION, 1]])
    sound = draw(Model(truth, np.linalg.inv(truth), truth < 1), N_SAMPLES - 1, seed=seed)
    X = np.vstack([sound, [gene_a, gene_b]])
    covariances = {pilot: pilot_covariance(make_pilot(pilot, k=HUBER_K), X) for pilot in PILOTS}
    return BadSample(sound, X[-1], truth, covariances)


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


NOTICE = f"""The true correlation is {CORRELATION}, and only one of these {N_SAMPLES} samples is bad.
The further it goes across the cloud, the harder it pulls on the sample estimate, without limit.
Huber caps that pull, ranks do not care how far out it lies, and trimming leaves it out."""

FORMULA = rf"""
**Sample.** $\hat\sigma_{{uv}}$ is the mean of the centred products $Z_i = X_{{iu}} X_{{iv}}$.

**Huber (10).** $\tilde\sigma_{{uv}}$ solves $\sum_i \psi_H(Z_i - \sigma) = 0$, where $\psi_H$ clips at
$\pm H$ and $H = K \sqrt{{n / \log p}}$. Here $K = {HUBER_K}$.

**Rank.** The correlation is $\sin(\pi \tau / 2)$, from Kendall's $\tau$, and each spread comes from the MAD.

**Trimmed.** $\hat E_k = \arg\min_A \sup_{{\|v\| = 1}} |v^\top A v - \hat e_k(v)|$, where $\hat e_k(v)$ is the
mean of the $n - k$ smallest $\langle X_i, v \rangle^2$. Dropping the largest squares makes its ellipse small.
"""


def slide(gene_a: float, gene_b: float, seed: int) -> Slide:
    figure = bad_sample_figure(bad_sample(gene_a, gene_b, seed=seed))
    return Slide(figure, "Ellipses and correlations of four estimates", NOTICE, FORMULA)


_PLACES = stops(-REACH, REACH, 0.5)
_CONTROLS = [Control(gene, f"The bad sample's gene {gene}", _PLACES, OUTLIER[gene == "B"]) for gene in "AB"]
LESSON = Lesson("What can one bad sample do to a correlation?", _CONTROLS, slide)
