"""Lesson 2: how far each estimate of a mean strays in its unlucky experiments."""

import math
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from robcov.estimators.arrays import Floats
from robcov.estimators.means import catoni_mean, huber_mean, median_of_means, trimmed_mean
from robcov.estimators.pilots.huber import huber_location
from robcov.lessons.lesson import Control, Lesson, Slide, tails_control
from robcov.lessons.projector import RIGHT, TYPE_SIZE, curve, for_projector, method_curve, panels
from robcov.lessons.tails import independent_values
from robcov.plots.style import GREY

N_SAMPLES = 60
N_EXPERIMENTS = 4000
DELTA = 0.01  # the failure probability that the estimators are tuned for
WILD_VALUE = 15.0
DEGREES_OF_FREEDOM = (math.inf, 10, 5, 4, 3, 2.5)
DEFAULT_DF = 2.5
MAX_WILD = 6
ODDS = np.geomspace(2, 1000, 16)  # an error is exceeded in one experiment out of this many
THRESHOLDS = np.geomspace(0.1, 100, 10)


@dataclass(frozen=True, eq=False)
class MeanErrors:
    """Error quantiles at `ODDS`; and the Huber mean's bias and last quantile at each of `THRESHOLDS`."""

    quantiles: dict[str, Floats]
    bound: Floats
    huber_bias: Floats
    huber_rare_error: Floats


def mean_errors(df: float = DEFAULT_DF, n_wild: int = 0, *, seed: int = 0) -> MeanErrors:
    """The true mean is zero, so an estimate is its own error. Skewed tails make clipping cost a bias."""
    X = independent_values(N_SAMPLES, N_EXPERIMENTS, df, seed, "skewed-t")
    X[:n_wild] = WILD_VALUE
    # The proofs' 8 log(1/δ) would leave nothing but the median of so few samples.
    margin = math.ceil(math.log(1 / DELTA))
    estimates = {
        "sample": X.mean(axis=0),
        "median-of-means": median_of_means(X, n_blocks=2 * n_wild + margin),
        "catoni": catoni_mean(X, delta=DELTA, variance=1.0),
        "huber": huber_mean(X, delta=DELTA, moment=1.0),
        "trimmed": trimmed_mean(X, k=n_wild + margin),
    }
    by_threshold = np.array([huber_location(X, h) for h in THRESHOLDS])
    return MeanErrors(
        quantiles={name: np.quantile(np.abs(errors), 1 - 1 / ODDS) for name, errors in estimates.items()},
        bound=np.sqrt(2 * np.log(2 * ODDS) / N_SAMPLES),
        huber_bias=np.abs(by_threshold.mean(axis=1)),
        huber_rare_error=np.quantile(np.abs(by_threshold), 1 - 1 / ODDS[-1], axis=1),
    )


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


NOTICE = """Under heavy tails the sample mean is usually fine, but its rare errors break a bound that the
robust means keep. Wild values shift every mean, and the sample mean most. A small H buys safety with bias,
and a large H is the sample mean again."""

FORMULA = rf"""
Each of {N_EXPERIMENTS:,} experiments draws $n = {N_SAMPLES}$ skewed $t$ values with
$\sigma = 1$, of which $m$ are replaced by the wild value {WILD_VALUE:g}.

**The sub-Gaussian bound.** With probability $1 - \delta$, the mean of normal data errs by at most
$\sigma \sqrt{{2 \log(2 / \delta) / n}}$. With only a variance, Chebyshev's $\sigma / \sqrt{{\delta n}}$ is
all that the sample mean can promise. Neither allows for wild values.

The robust means are tuned for $\delta = {DELTA}$ and told $\sigma$ and $m$.

- **Median of means:** the median of the means of $2m + \lceil \log(1 / \delta) \rceil$ blocks.
- **Catoni:** the root of $\sum_i \psi(a (X_i - \mu))$, with $\psi(x) = \pm\log(1 + |x| + x^2 / 2)$.
- **Huber (10):** the root of $\sum_i \psi_H(X_i - \mu)$, clipped at
  $H = \sigma \sqrt{{n / \log(2 / \delta)}}$.
- **Trimmed:** the mean without the $m + \lceil \log(1 / \delta) \rceil$ values at either end.

The proofs, and robcov's defaults, have $8 \log(1 / \delta)$, which needs a larger sample than this.
"""


def slide(df: float, n_wild: int, seed: int) -> Slide:
    alt = "Error quantiles of five means, and the Huber mean's bias"
    return Slide(heavy_tails_figure(mean_errors(df, n_wild, seed=seed)), alt, NOTICE, FORMULA)


_WILD = Control("wild", f"Contamination: wild values among {N_SAMPLES}", range(MAX_WILD + 1), 0)
LESSON = Lesson("How wrong can an average be?", [tails_control(DEGREES_OF_FREEDOM, DEFAULT_DF), _WILD], slide)
