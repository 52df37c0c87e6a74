"""Lesson 4: a chain of genes, seen through its covariance and through its precision matrix."""

from dataclasses import dataclass

import numpy as np

from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.pilots import aclime_input
from robcov.estimators.refit import refit_edges
from robcov.estimators.rules import threshold
from robcov.estimators.scaling import rate
from robcov.simulation import Model, draw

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
    source = aclime_input("huber", draw(model, N_SAMPLES, seed=seed))
    rows, columns = source.path().edges(ACLIME_LAM)
    partial = np.eye(len(source.pilot))
    partial[rows, columns] = refit_edges(source.ridged, rows, columns).partial_correlations
    partial[columns, rows] = partial[rows, columns]
    return Chain(
        adjacency=model.adjacency,
        correlation=source.pilot,
        rule=rule,
        level=lam * rate(N_SAMPLES, len(partial)),
        thresholded=threshold(source.pilot, N_SAMPLES, lam=lam, rule=rule),
        partial_correlation=partial,
    )
