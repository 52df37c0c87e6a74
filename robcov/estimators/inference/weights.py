"""How much of the error rate each pair may spend, by what is known of it before its own test."""

import math

import numpy as np
from scipy.special import softmax

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.scaling import unit_rows

POSITIVE = 1.0  # half the log odds that a direct dependence of two genes is positive
ALIKE, MOST_ALIKE = 2.0, 4.0  # what each standard deviation of their likeness adds; the most that count
TRUST = np.linspace(0.05, 0.95, 10)[:, None]  # the shares of the rate that the prior may hand out
EVEN_ODDS = 0.1  # the p-value, times the number of pairs, at which a pair is as likely to be an edge as not
_BLOCK = 256


def prior_weights(loadings: Floats, rows: Ints, columns: Ints, signs: Floats, p: Floats) -> Floats:
    """For these tested pairs, weights whose mean over all pairs and both signs is 1 (Genovese et al. 2006).

    Genes that the factors move alike are likelier to be linked in what remains. The tests have regressed
    those factors out, so the `loadings` on them are independent of an unlinked pair's `p`.
    """
    unit, n_pairs = unit_rows(loadings), math.comb(len(loadings), 2)

    def lean(cosines: Floats) -> Floats:
        return POSITIVE + ALIKE * np.clip(cosines * np.sqrt(unit.shape[1]), -MOST_ALIKE, MOST_ALIKE)

    blocks = (unit[start : start + _BLOCK] @ unit[start:].T for start in range(0, len(unit), _BLOCK))
    mean = sum(np.triu(np.cosh(lean(block)), 1).sum() for block in blocks) / n_pairs
    weights = TRUST * np.exp(signs * lean(np.vecdot(unit[rows], unit[columns]))) / mean + 1 - TRUST
    # The prior is trusted as far as the other pairs bear it out, so no pair can raise its own weight.
    support = np.log1p(weights * EVEN_ODDS / np.maximum(p * n_pairs, 1e-7))
    return np.sum(softmax(support.sum(axis=1, keepdims=True) - support, axis=0) * weights, axis=0)
