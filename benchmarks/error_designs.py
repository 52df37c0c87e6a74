"""Studies with a known graph, in which false discoveries can be counted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

import robcov
from benchmarks.biology_studies import LINK, N_FACTORS, RealStudy, components, planted_graph
from robcov.estimators.arrays import Floats
from robcov.estimators.observations import Observations
from robcov.networks.observing import observe_genes
from robcov.settings import Genes
from robcov.simulation import Model, contaminate_cells, contaminate_samples, draw, make_model
from robcov.studies import resolve_pathways, select_genes

P = 150
SIZES = (30, 60, 120, 250)


@dataclass(frozen=True, eq=False)
class Case:
    data: Observations
    model: Model


Loader = Callable[[], RealStudy]
Design = Callable[[np.random.Generator], Case]


def model_of(precision: Floats) -> Model:
    covariance = np.linalg.inv(precision).astype(np.float64)
    return Model(covariance, precision, (precision != 0) & ~np.eye(len(precision), dtype=bool))


@cache
def fitted_truth(study: Loader) -> Model:
    """The 300 edges that ACLIME finds among the uncorrected genes of the default pathways, refitted."""
    table = select_genes(study().plain, resolve_pathways(Genes(), {}), None)
    return model_of(robcov.ACLIME("sample", n_edges=300, refit=True).fit(table.expression).precision_)


def fitted(study: Loader, n: int, rng: np.random.Generator) -> Case:
    return Case(Observations(draw(fitted_truth(study), n, seed=rng)), fitted_truth(study))


def planted(study: Loader, n_factors: int, rng: np.random.Generator) -> Case:
    tree = planted_graph(study().corrected, int(rng.integers(2**32)), n_factors)
    links = LINK * np.sign(tree.alone.T @ tree.alone) * tree.truth
    precision = np.eye(len(links)) + (np.diag((links**2).sum(axis=0)) - links) / (1 - LINK**2)
    return Case(observe_genes(tree.study, tree.genes), model_of(precision))


def throughout(study: Loader, rng: np.random.Generator) -> Case:
    """The fitted truth along every component of the study, so that indirect pairs load alike too."""
    prepared, model = study().corrected, fitted_truth(study)
    table = prepared.unadjusted.copy()
    genes = table.columns[rng.choice(table.shape[1], len(model.adjacency), replace=False)]
    axes, scores = components(table.to_numpy()), (table - table.mean()) / table.std()
    sizes = np.sqrt(np.mean((axes.T @ scores.to_numpy()) ** 2, axis=1))
    table[genes] = table[genes].mean().to_numpy() + axes * sizes @ draw(model, len(table), seed=rng)
    return Case(observe_genes(replace(prepared, unadjusted=table), genes), model)


def unlinked(study: Loader, rng: np.random.Generator) -> Case:
    """The default pathways' genes, each with a random sign on each of the study's fainter components."""
    prepared = study().corrected
    genes = select_genes(prepared, resolve_pathways(Genes(), {}), None).expression.columns
    table = prepared.unadjusted.copy()
    axes = components(table.to_numpy())[:, :-N_FACTORS]
    parts = axes.T @ (table[genes] - table[genes].mean()).to_numpy()
    table[genes] += axes @ (parts * rng.choice([0, -2], parts.shape))
    return Case(observe_genes(replace(prepared, unadjusted=table), genes), model_of(np.eye(len(genes))))


def simulated(graph: str, n: int, kind: str, rng: np.random.Generator) -> Case:
    model = make_model(graph, P, rng)
    if spoil := {"bad samples": contaminate_samples, "bad cells": contaminate_cells}.get(kind):
        share = 0.1 if kind == "bad samples" else 0.02
        return Case(Observations(spoil(draw(model, n, seed=rng), share, rng).values), model)
    return Case(Observations(draw(model, n, kind, rng)), model)


def repeated(n_subjects: int, each: int, shared: bool, rng: np.random.Generator) -> Case:
    """One graph within and between subjects or, if not `shared`, none, with genes unequally alike."""
    model, subjects = make_model("scale-free", P, rng), np.repeat(np.arange(n_subjects), each)
    if not shared:
        model = model_of(np.eye(P))
    between = draw(model, n_subjects, seed=rng) * (1.0 if shared else rng.uniform(0, 3, P))
    return Case(Observations(draw(model, len(subjects), seed=rng) + between[subjects], subjects), model)


def on_study(name: str, study: Loader) -> dict[str, Design]:
    return {
        **{f"fitted to {name}, n = {n}": partial(fitted, study, n) for n in SIZES},
        **{f"planted in {name}, {k} factors": partial(planted, study, k) for k in (5, 15)},
        f"fitted to {name}, throughout": partial(throughout, study),
        f"{name}, unlinked": partial(unlinked, study),
    }


SIMULATED: dict[str, Design] = {
    **{
        f"{graph}, n = {n}": partial(simulated, graph, n, "normal")
        for graph in ("scale-free", "hub", "banded")
        for n in (30, 60, 250)
    },
    **{
        f"scale-free, n = 120, {kind}": partial(simulated, "scale-free", 120, kind)
        for kind in ("t", "contaminated-skewed-t", "bad samples", "bad cells")
    },
    **{
        f"{graph}, {m} subjects × {each}": partial(repeated, m, each, graph != "no graph")
        for graph in ("scale-free", "no graph")
        for m, each in ((40, 2), (16, 8))
    },
}
