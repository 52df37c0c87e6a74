"""Lesson 7: how much of each method's network outlives a few bad arrays in the demo study."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import plotly.graph_objects as go

from robcov import progress
from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.catalogue import Configured, title
from robcov.estimators.method import Sparsity
from robcov.estimators.scaling import reciprocal, robust_location_scale
from robcov.lessons.lesson import Control, Lesson, Slide
from robcov.lessons.projector import WRONG, for_projector, method_bars, panels
from robcov.networks.analysis import Analysis
from robcov.plots.style import GREY
from robcov.simulation import contaminate_samples
from robcov.studies.demos import DEMOS

METHODS = ("sample", "huber", "kendall", "stable")
MAX_SPOILT = 25
NOISE_SIZES = (1, 2, 3, 5, 10, 20)
DEFAULT_SPOILT, DEFAULT_NOISE = 5, 5


@dataclass(frozen=True, eq=False)
class SpoiltStudy:
    """`distances` is each array's root mean square distance from the genes' medians, in standard deviations.

    Of a method's `before` edges on the untouched study, `kept` are still there.
    """

    distances: Floats
    spoilt: Mask
    before: dict[str, int]
    kept: dict[str, int]


def spoilt_study(
    demo: Analysis, n_spoilt: int = DEFAULT_SPOILT, noise: float = DEFAULT_NOISE, *, seed: int = 0
) -> SpoiltStudy:
    X, settings = demo.values, demo.settings
    spoilt = contaminate_samples(X, n_spoilt / len(X), seed, size=noise)
    before, kept = {}, {}
    for done, method in enumerate(METHODS):
        progress.report(f"Estimating: {title(method)}", done / len(METHODS))
        fit = Configured.of(method, settings).fit(replace(demo.observations, values=spoilt.values))
        edges, after = demo.estimate(method).codes, fit.codes(Sparsity.of(settings.tuning))
        before[method], kept[method] = len(edges), int(np.isin(edges, after).sum())
    location, scale = robust_location_scale(X)
    distances = np.sqrt(np.mean(((spoilt.values - location) * reciprocal(scale)) ** 2, axis=1))
    return SpoiltStudy(distances, spoilt.bad, before, kept)


def spoilt_study_figure(result: SpoiltStudy) -> go.Figure:
    most = max(result.before.values())
    figure = panels(f"The study's {len(result.spoilt)} arrays", f"Edges kept, of each method's {most}")
    arrays = np.arange(1, len(result.spoilt) + 1)
    for name, chosen, marker in (
        ("Untouched", ~result.spoilt, {"color": GREY, "size": 7}),
        ("Spoilt", result.spoilt, {"color": WRONG, "size": 16, "symbol": "x"}),
    ):
        figure.add_scatter(
            x=arrays[chosen], y=result.distances[chosen], name=name, mode="markers", marker=marker
        )
    figure.add_trace(method_bars(result.kept, "%{x}"), 1, 2)
    figure.update_layout(
        showlegend=True,
        xaxis_title="Array",
        yaxis={"title": "Distance from the median array", "rangemode": "tozero"},
        xaxis2={"title": "Edges", "range": [0, 1.12 * most]},
        yaxis2={"autorange": "reversed", "showgrid": False},
    )
    return for_projector(figure)


NOTICE = """A few failed arrays in a real study are enough to rewrite most of the sample covariance's network.
Huber and ranks limit the harm entry by entry, while the stable network sees that whole arrays are bad and
sets them aside. A kept edge is robust, which is not to say that it is true."""

FORMULA = r"""
In a spoilt array each gene is replaced by $m_u + s \cdot \sigma_u Z$, where $m_u$ is the gene's median,
$\sigma_u$ its standard deviation from the MAD, $s$ the size of the noise, and $Z$ is standard normal.

Each method is compared with itself. If $E$ is its set of edges on the untouched study, and $E'$ a set of the
same size on the spoilt one, the bar shows $|E \cap E'|$.
"""


@cache
def _demo() -> Analysis:
    return Analysis().replace(preparation={"correct": False})


def slide(n_spoilt: int, noise: float, seed: int) -> Slide:
    figure, study = (
        spoilt_study_figure(spoilt_study(_demo(), n_spoilt, noise, seed=seed)),
        DEMOS[_demo().study.name],
    )
    formula = f"{FORMULA}\n{study.title}, {len(_demo().genes)} genes. Data: {study.credit}"
    return Slide(figure, "The spoilt arrays, and the edges that each method keeps", NOTICE, formula)


_CONTROLS = (
    Control("spoilt", "Spoilt arrays", range(MAX_SPOILT + 1), DEFAULT_SPOILT),
    Control("noise", "Their noise, in standard deviations", NOISE_SIZES, DEFAULT_NOISE),
)
LESSON = Lesson("How many edges outlive a few bad arrays?", _CONTROLS, slide)
