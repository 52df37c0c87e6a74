"""Reshuffling two groups of samples: the labellings, and how far chance moves correlations under each."""

import numpy as np

from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.scaling import unit_rows

MOST_ALIKE = 0.95  # a subject's samples are never taken to be equal, which would leave no variance
_MANY_SAMPLES = 1000  # beyond which the few degrees of freedom that centring costs do not matter


def shuffled_labels(labels: Mask, subjects: Ints, rng: np.random.Generator) -> Mask:
    """Subjects with one label swap it among themselves; a subject with both has them shuffled within it."""
    share = np.bincount(subjects, labels) / np.bincount(subjects)
    whole = (share == 0) | (share == 1)
    share[whole] = rng.permutation(share[whole])
    within = np.empty_like(labels)
    within[np.argsort(subjects, kind="stable")] = labels[np.lexsort([rng.random(len(labels)), subjects])]
    return np.where(whole[subjects], share[subjects] == 1, within)


def likeness(X: Floats, subjects: Ints) -> Floats:
    """Each standardised variable's correlation between two samples of one subject."""
    sizes = np.bincount(subjects)
    sums = np.zeros((len(sizes), X.shape[1]))
    np.add.at(sums, subjects, X)
    products = (sums**2).sum(axis=0) - (X**2).sum(axis=0)
    return np.clip(products / max(sizes @ (sizes - 1), 1), 0, MOST_ALIKE)


def pair_weights(alike: Floats, in_first: Mask, subjects: Ints) -> Floats:
    """Factors that bring every pair's difference to the variance of a pair of average likeness.

    Repeated subjects widen it if they stay in one group, and narrow it if they are in both.
    """
    contrast = np.where(in_first, 1 / in_first.sum(), -1 / (~in_first).sum())
    repeats = np.sum(np.bincount(subjects, contrast) ** 2) / np.sum(contrast**2) - 1
    weights = np.sqrt((1 + repeats * alike.mean() ** 2) / (1 + repeats * np.outer(alike, alike)))
    np.fill_diagonal(weights, 0)
    return weights


def chance_spread(labellings: Mask, subjects: Ints, alike: float, removed: Floats, factors: Floats) -> Floats:
    """The standard deviation of the groups' difference in Fisher's z for unrelated genes, by labelling.

    Each sample's values were multiplied by its factor, are centred within the true groups (the first
    labelling), and lack the orthonormal columns of `removed`. That costs other labellings more or fewer
    degrees of freedom than the true one, and a sum over thousands of pairs would notice.
    """
    groups = np.stack([labellings, ~labellings]) * (factors > 0).astype(float)
    if len(subjects) > _MANY_SAMPLES:
        contrasts = np.subtract(*(groups / groups.sum(axis=2, keepdims=True)))
        between = np.array([np.sum(np.bincount(subjects, each) ** 2) for each in contrasts])
        return np.sqrt(alike**2 * between + (1 - alike**2) * np.sum(contrasts**2, axis=1))
    identity, levels = np.eye(len(subjects)), unit_rows(groups * factors)
    left = (identity - levels[:, 0].T @ levels[:, 0]) @ (identity - removed @ removed.T)
    covariance = left @ ((1 - alike) * identity + alike * (subjects[:, None] == subjects)) @ left.T
    sums, squares = levels @ covariance, groups @ covariance**2
    variances = groups @ covariance.diagonal() - np.vecdot(levels, sums)

    def together(g: int, h: int) -> Floats:
        """The covariance of a correlation in groups g and h: tr(C_g Ω C_h Ω), where C centres a group."""
        trace = np.vecdot(groups[g], squares[h] - sums[h] ** 2) - np.vecdot(groups[h], sums[g] ** 2)
        return (trace + np.vecdot(levels[g], sums[h]) ** 2) / np.maximum(variances[g] * variances[h], 1e-12)

    first, second = together(0, 0), together(1, 1)
    # Fisher's z has the variance 1 / (n − 3) where the correlation has 1 / (n − 1).
    stretch = 1 / np.sqrt(1 - 2 * np.minimum([first, second], 0.4))
    spread = first * stretch[0] ** 2 + second * stretch[1] ** 2 - 2 * together(0, 1) * stretch.prod(axis=0)
    return np.sqrt(np.maximum(spread, 1e-6))
