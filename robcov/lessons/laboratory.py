"""Lesson 6: every method against a known graph."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov.estimators.arrays import Floats, Mask
from robcov.networks.methods import Fit, fit_method
from robcov.settings import Pilot, Tuning
from robcov.simulation import EdgeRecovery, draw, edge_recovery, make_model
from robcov.simulation.tables import run_table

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
    X = draw(model, design.n, design.distribution, [seed, 1])
    attempts = {method: _attempt(fit_method(method, X, Pilot()), model.adjacency) for method in METHODS}
    return Experiment(model.adjacency, attempts)


def _attempt(fit: Fit, truth: Mask) -> Attempt:
    n_true = int(truth.sum()) // 2

    def network(n_edges: int) -> Mask:
        chosen = fit.select(Tuning(edges=n_edges))
        adjacency = np.zeros_like(truth)
        adjacency[chosen.rows, chosen.columns] = adjacency[chosen.columns, chosen.rows] = True
        return adjacency

    counts = np.union1d(np.linspace(1, CURVE_REACH * n_true, 12).astype(int), [n_true])
    networks = {count: network(count) for count in counts.tolist()}
    curve = {count: edge_recovery(adjacency, truth) for count, adjacency in networks.items()}
    return Attempt(
        adjacency=networks[n_true],
        recovery=curve[n_true],
        recalls=np.array([point.recall for point in curve.values()]),
        precisions=np.array([point.precision for point in curve.values()]),
    )


def small_table(table: int, design: Design, *, seed: int = 0) -> pd.DataFrame:
    """One distribution's rows of Table 1 or 2, with the printed values."""
    return run_table(
        table,
        n=design.n,
        p=design.p,
        replications=TABLE_REPLICATIONS,
        distributions=[design.distribution],
        seed=seed,
    )
