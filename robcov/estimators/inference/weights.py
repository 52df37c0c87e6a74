"""How much of the error rate each pair may spend, by what is known of it before its own test."""

import numpy as np
from scipy.special import softmax

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.inference.residuals import unit_rows

POSITIVE = 1.0  # half the log odds that a direct dependence of two genes is positive
ALIKE, MOST_ALIKE = 2.0, 4.0  # the same for each standard deviation of their likeness; the most that counts
TRUST = np.linspace(0.05, 0.95, 10)[:, None]
EVEN_ODDS = 0.1  # the p-value, times the number of pairs, at which a pair is as likely to be an edge as not
_MOST_ROWS = 500


def pair_weights(
    loadings: Floats, rows: Ints, columns: Ints, signs: Floats, expected_false: Floats
) -> Floats:
    """Weights for Benjamini and Hochberg's rule, with a mean of 1 over all pairs and both signs.

    Genes that the removed factors move alike are likelier to be linked in what remains, and that likeness is
    independent of the test. `expected_false` is each pair's p-value times the number of all pairs.
    """
    loadings = unit_rows(loadings)
    some = np.arange(0, len(loadings), -(-len(loadings) // _MOST_ROWS))
    others = some[:, None] != np.arange(len(loadings))
    mean = np.cosh(_lean((loadings[some] @ loadings.T)[others], loadings)).mean()
    prior = np.exp(signs * _lean(np.vecdot(loadings[rows], loadings[columns]), loadings)) / mean
    # The prior is trusted as far as the other pairs bear it out, so no pair can raise its own weight.
    weights = TRUST * prior + 1 - TRUST
    support = np.log1p(weights * EVEN_ODDS / np.maximum(expected_false, 1e-7))
    return np.sum(softmax(support.sum(axis=1, keepdims=True) - support, axis=0) * weights, axis=0)


def _lean(cosines: Floats, loadings: Floats) -> Floats:
    """Half the log odds that a pair's dependence, if it has one, is positive."""
    return POSITIVE + ALIKE * np.clip(cosines * np.sqrt(loadings.shape[1]), -MOST_ALIKE, MOST_ALIKE)
