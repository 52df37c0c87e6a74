"""Studies with a known graph, in which false discoveries can be counted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pandas as pd

import robcov
from robcov.estimators.arrays import Floats
from robcov.estimators.observations import Observations
from robcov.simulation import Model, contaminate_cells, contaminate_samples, draw, make_model

P = 150
SIZES = (30, 60, 120, 250)


@dataclass(frozen=True, eq=False)
class Case:
    data: Observations
    model: Model


Design = Callable[[np.random.Generator], Case]


@cache
def uncorrected(study: str) -> robcov.Analysis:
    return robcov.analyze(study, preparation={"correct": False})


@cache
def fitted_truth(study: str) -> Model:
    """The 300 edges that ACLIME finds among a study's genes of the default pathways, refitted."""
    precision = robcov.ACLIME(n_edges=300, refit=True).fit(uncorrected(study).values).precision_
    covariance = np.linalg.inv(precision).astype(np.float64)
    return Model(covariance, precision, (precision != 0) & ~np.eye(len(precision), dtype=bool))


def fitted(study: str, n: int, rng: np.random.Generator) -> Case:
    return Case(Observations(draw(fitted_truth(study), n, seed=rng)), fitted_truth(study))


@cache
def factors_and_rest(study: str) -> tuple[Floats, Floats]:
    """Up to 4,000 standardised genes of the study, as their five leading components and the remainder."""
    X = uncorrected(study).prepared.expression.to_numpy(dtype=np.float64)
    X = X[:, X.std(axis=0) > 0][:, :: -(-X.shape[1] // 4000)]
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    scores = np.linalg.eigh(X @ X.T)[1][:, -5:]
    return scores @ (scores.T @ X), X - scores @ (scores.T @ X)


def planted(study: str, rng: np.random.Generator) -> Case:
    """In 150 genes the remainder gives way to a tree of the same variance. It is prepared as any study is."""
    (shared, rest), model = factors_and_rest(study), make_model("scale-free", P, rng)
    X, genes = shared + rest, np.sort(rng.choice(shared.shape[1], P, replace=False))
    X[:, genes] = shared[:, genes] + draw(model, len(X), seed=rng) * rest[:, genes].std(axis=0)
    table = pd.DataFrame(X).rename(columns="g{:04}".format)
    analysis = robcov.analyze(
        table, genes={"pathways": [{"name": "tree", "genes": list(table.columns[genes])}]}
    )
    assert list(analysis.genes) == list(table.columns[genes])
    return Case(analysis.observations, model)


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
        model = Model(np.eye(P), np.eye(P), np.zeros((P, P), dtype=bool))
    between = draw(model, n_subjects, seed=rng) * (1.0 if shared else rng.uniform(0, 3, P))
    return Case(Observations(draw(model, len(subjects), seed=rng) + between[subjects], subjects), model)


def designs(studies: list[str]) -> dict[str, Design]:
    return {
        **{f"fitted to {study}, n = {n}": partial(fitted, study, n) for study in studies for n in SIZES},
        **{f"planted in {study}": partial(planted, study) for study in studies},
        **{
            f"{graph}, n = {n}": partial(simulated, graph, n, "normal")
            for graph in ("scale-free", "hub", "banded")
            for n in (60, 250)
        },
        **{
            f"scale-free, n = 120, {kind}": partial(simulated, "scale-free", 120, kind)
            for kind in ("t", "contaminated-skewed-t", "bad samples", "bad cells")
        },
        **{
            f"{'scale-free' if shared else 'no graph'}, {m} subjects × {each}": partial(
                repeated, m, each, shared
            )
            for shared in (True, False)
            for m, each in ((40, 2), (16, 8))
        },
    }
