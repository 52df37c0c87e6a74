"""The networks at every stop of the slider that sets how many connections there are."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from robcov import progress
from robcov.estimators.inference import edge_evidence
from robcov.estimators.method import Selection, Sparsity
from robcov.estimators.network import Network, pair_codes
from robcov.networks.analysis import Analysis
from robcov.settings import Tuning

TASK = "Preparing the slider's range"


@dataclass(frozen=True)
class Slider:
    """It sets the `field` of `Tuning`. `wording` says a value in a few words."""

    field: str
    name: str
    wording: str
    stops: tuple[float, ...]

    def text(self, value: float) -> str:
        return self.wording.format(value, percent=100 * value)

    def label(self, value: float) -> str:
        return f"{100 * value:.4g}%" if self.field == "fdr" else f"{value:,.6g}"


# Stops lie closer where a small change matters more.
EDGES = (
    *(*range(5, 200, 5), *range(200, 500, 20), *range(500, 1000, 50)),
    *(*range(1000, 5001, 250), *range(6000, 20_001, 1000)),
)
LAMBDAS = tuple(each / 100 for each in (*range(10, 300, 2), *range(300, 600, 10), *range(600, 1201, 50)))
RATES = (0.001, 0.002, 0.005, *(each / 100 for each in (*range(1, 11), 12, 15, 20, 25, 30, 40, 50)))


def most_edges(n_genes: int) -> int:
    return max(500, 4 * n_genes)


def slider_of(tuning: Tuning, n_genes: int) -> Slider:
    if tuning.lam:
        return Slider("lam", "Penalty λ", "λ = {:.3g}", LAMBDAS)
    if tuning.edges:
        stops = tuple(count for count in EDGES if count <= most_edges(n_genes))
        return Slider("edges", "Connections", "{:,} connections", stops)
    return Slider("fdr", "False discovery rate", "{percent:.3g}% false at most", RATES)


def sweep(analysis: Analysis, most: int) -> Iterator[tuple[Analysis, list[Network]]]:
    """The analysis and its networks at each stop, from the sparsest until one has more than `most` edges."""
    slider = slider_of(analysis.settings.tuning, len(analysis.genes))
    methods, steps, chosen = analysis.settings.methods, [], []
    fits = list(map(analysis.fit, methods))
    for stop in sorted(slider.stops, reverse=slider.field == "lam"):
        step = analysis.replace(tuning={slider.field: stop})
        selections = [fit.select(Sparsity.of(step.settings.tuning)) for fit in fits]
        steps.append(step)
        chosen.append(selections)
        size = max(len(selection.rows) for selection in selections)
        progress.report(TASK, min(size / most, 1))
        if size >= most:
            break
    # An edge's evidence does not depend on the network around it, so each pair is tested once.
    n_genes = len(analysis.genes)
    pairs = np.unique(np.concatenate([_codes(each, n_genes) for row in chosen for each in row]))
    rows, columns = np.divmod(pairs, n_genes)
    evidence = edge_evidence(analysis.observations, rows, columns).attributes
    pool = analysis.membership.label(Network("", analysis.genes, rows, columns, evidence))
    for step, selections in zip(steps, chosen, strict=True):
        yield (
            step,
            [
                replace(
                    pool.subset(np.searchsorted(pairs, _codes(each, n_genes))), method=method, lam=each.lam
                )
                for method, each in zip(methods, selections, strict=True)
            ],
        )


def _codes(selection: Selection, n_genes: int) -> np.ndarray:
    return pair_codes(selection.rows, selection.columns, n_genes)
