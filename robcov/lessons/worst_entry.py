"""Lesson 3: the max-norm error of a pilot as genes are added, against the rate of (1)."""

import math
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from robcov.estimators.arrays import Floats
from robcov.estimators.pilots.named import pilot_covariance
from robcov.estimators.scaling import rate
from robcov.lessons.lesson import Control, Lesson, Slide, tails_control
from robcov.lessons.projector import curve, for_projector, method_curve
from robcov.lessons.tails import independent_values
from robcov.plots.style import GREY
from robcov.simulation import max_error

GENE_COUNTS = (4, 10, 30, 100, 300)
DEGREES_OF_FREEDOM = (math.inf, 10, 6, 5, 4.2, 3)
SAMPLE_SIZES = (50, 100, 200, 400)
DEFAULT_DF, DEFAULT_N = 4.2, 200
PILOTS = ("sample", "huber", "median-of-means")
N_STUDIES = 5


@dataclass(frozen=True, eq=False)
class WorstEntries:
    """At each of `GENE_COUNTS`, √(log p / n) and each pilot's mean error over `N_STUDIES` studies."""

    rates: Floats
    errors: dict[str, Floats]

    @property
    def slope(self) -> float:
        """C₀ of (1), fitted to the Huber pilot's errors by least squares."""
        return float(self.rates @ self.errors["huber"] / (self.rates @ self.rates))


def worst_entries(df: float = DEFAULT_DF, n: int = DEFAULT_N, *, seed: int = 0) -> WorstEntries:
    studies = [independent_values(n, GENE_COUNTS[-1], df, [seed, study]) for study in range(N_STUDIES)]

    def error(pilot: str, p: int) -> float:
        return float(np.mean([max_error(pilot_covariance(pilot, X[:, :p]), np.eye(p)) for X in studies]))

    return WorstEntries(
        rates=np.array([rate(n, p) for p in GENE_COUNTS]),
        errors={pilot: np.array([error(pilot, p) for p in GENE_COUNTS]) for pilot in PILOTS},
    )


def worst_entry_figure(result: WorstEntries) -> go.Figure:
    rates = result.rates
    figure = go.Figure([method_curve(pilot, rates, errors) for pilot, errors in result.errors.items()])
    ends = rates[[0, -1]] * [0.94, 1.03]
    figure.add_trace(curve(ends, result.slope * ends, f"{result.slope:.1f} √(log p / n)", GREY, "dash"))
    ticks = [f"{rate:.2f}<br>{p} genes" for rate, p in zip(rates, GENE_COUNTS, strict=True)]
    figure.update_xaxes(title="√(log p / n)", tickvals=rates, ticktext=ticks)
    figure.update_yaxes(title="Error of the worst entry", rangemode="tozero")
    on_phones = {"ticktext": list(map(str, GENE_COUNTS)), "title": {"text": "Genes, placed at √(log p / n)"}}
    return for_projector(figure).update_layout(meta={"narrow": {"xaxis": on_phones}})


NOTICE = """A network is only as good as the worst entry of its covariance, and every new gene is another
chance to be unlucky. The robust pilots follow a line in √(log p / n), so more genes cost them little.
The sample covariance follows it on normal data, and leaves it when the tails are heavy."""

FORMULA = rf"""
The genes are independent $t$ variables with variance one, and each point is the mean of {N_STUDIES}
studies. Thresholding and ACLIME need a pilot for which, with high probability,

$$\max_{{u,v}} |\tilde\sigma_{{uv}} - \sigma^*_{{uv}}| \le C_0 \sqrt{{\log p / n}}. \qquad (1)$$

The dashed line has the $C_0$ that fits the Huber pilot best. Both robust pilots are proved to meet (1) given
four moments, that is, above 4 degrees of freedom.

**Proposition 1.** If the products have only $1 + \gamma$ moments, then for some distribution an entry of the
sample covariance errs by more than
$\tfrac12 \varepsilon^{{-1/(1+\gamma)}} n^{{-\gamma/(1+\gamma)}}$ with probability $\varepsilon$.
The worst of many entries meets a small $\varepsilon$, and pays a power of it in place of a logarithm.
"""


def slide(df: float, n: int, seed: int) -> Slide:
    figure = worst_entry_figure(worst_entries(df, n, seed=seed))
    return Slide(figure, "The worst entry's error as genes are added", NOTICE, FORMULA)


_CONTROLS = tails_control(DEGREES_OF_FREEDOM, DEFAULT_DF), Control("n", "Samples, n", SAMPLE_SIZES, DEFAULT_N)
LESSON = Lesson("How does the worst error grow with the number of genes?", _CONTROLS, slide)
