"""What makes a pair likely to be an edge before its own evidence is seen, learnt from the other pairs."""

import math

import numpy as np
from scipy.special import expit

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.scaling import reciprocal

ROUNDS, RIDGE = 8, 3.0
# The best pairs include false ones, whose traits are those of any pair, and that weakens the fitted slopes.
GAIN = 2.0


def hub_bonus(rows: Ints, columns: Ints, z: Floats, p: int) -> Floats:
    """The log prior odds of an edge, taken to grow with the other edges that its two ends probably have."""
    probable = expit(z**2 / 2 - math.log(2 * max(p, 1)))
    degree = np.bincount(np.r_[rows, columns], np.r_[probable, probable])
    return np.log(1 + (degree[rows] + degree[columns]) / 2 - probable)


def trait_bonus(traits: Floats, z: Floats, p: int) -> Floats:
    """Log prior odds from pairs × traits, by a logistic regression of being among the `p` best pairs.

    A trait that the best pairs do not share gets no weight. Each round chooses the best pairs anew.
    """
    n_best = min(p, len(z) // 4)
    if n_best < 1:
        return np.zeros(len(z))
    centred = traits - traits.mean(axis=0)
    spread = centred.std(axis=0)
    X = np.vstack([np.ones(len(z)), (centred * reciprocal(spread * (spread > 1e-9))).T])
    ridge = np.diag([1e-9] + [RIDGE] * traits.shape[1])
    slopes = np.r_[math.log(n_best / len(z)), np.zeros(traits.shape[1])]
    for _ in range(ROUNDS):
        score = z**2 / 2 + slopes @ X
        best = expit(score - np.partition(score, -n_best)[-n_best])
        for _ in range(2):
            fitted = expit(slopes @ X)
            step = np.linalg.solve(
                (X * (fitted * (1 - fitted))) @ X.T + ridge, X @ (best - fitted) - ridge @ slopes
            )
            slopes += step / max(1, 2 * np.abs(step).max())  # a full Newton step can overshoot
    return GAIN * (slopes[1:] @ X[1:])
