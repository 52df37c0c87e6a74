"""A permutation test of whether two groups of samples have the same network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from robcov.estimators.arrays import Floats, Ints, Mask, peak_bytes
from robcov.estimators.scaling import column_medians, reciprocal
from robcov.estimators.splits import canonical_order, subject_codes
from robcov.networks.evidence.pathway_null import p_value
from robcov.parallel import run_jobs

# Samples and their subjects in, the upper triangle of the partial correlations out.
Fit = Callable[[Floats, Ints], sparse.csr_array]

CHANCE_MARGIN = 1.3  # shuffles of centred groups understate the chance gap when subjects are few


@dataclass(frozen=True, eq=False)
class DifferenceTest:
    """The distance is the root of the summed squared differences in partial correlation."""

    distance: float
    shuffled_distances: Floats
    shuffled_largest: Floats
    """The largest difference on any one edge, in each shuffle."""

    @property
    def p_value(self) -> float:
        return p_value(self.distance, self.shuffled_distances)

    def edge_p_values(self, differences: Floats) -> Floats:
        """Adjusted for having looked at every pair of genes."""
        return np.array([p_value(abs(each) - 1e-9, self.shuffled_largest) for each in differences])


def difference_test(
    fit: Fit, X: Floats, subjects: Ints, in_first: Mask, permutations: int, seed: int
) -> DifferenceTest:
    order = canonical_order(X)
    X, in_first = X[order], in_first[order]
    subjects = subject_codes(X, subjects[order])
    rng = np.random.default_rng(seed)
    labellings = [in_first, *(shuffled_labels(in_first, subjects, rng) for _ in range(permutations))]
    job = partial(_difference, fit, _brought_together(X, in_first, labellings[1:100]), subjects)
    differences = run_jobs(job, labellings, "Reshuffling the two groups", peak_bytes(*X.shape))
    # Rounded, so that a shuffle which only swaps the groups ties with the observed one.
    distances, largest = np.round(list(differences), 10).T
    return DifferenceTest(float(distances[0]), distances[1:], largest[1:])


def shuffled_labels(labels: Mask, subjects: Ints, rng: np.random.Generator) -> Mask:
    """Subjects with one label swap it among themselves; a subject with both has them shuffled within it."""
    share = np.bincount(subjects, labels) / np.bincount(subjects)
    whole = (share == 0) | (share == 1)
    share[whole] = rng.permutation(share[whole])
    within = np.empty_like(labels)
    within[np.argsort(subjects, kind="stable")] = labels[np.lexsort([rng.random(len(labels)), subjects])]
    return np.where(whole[subjects], share[subjects] == 1, within)


def _brought_together(X: Floats, in_first: Mask, shuffles: list[Mask]) -> Floats:
    """Centre the groups on each other, but for a gap as large as chance leaves.

    A real gap would create edges in the mixed groups. With none at all, mixed groups would be more alike
    than random ones, and the test would reject too often.
    """

    def gap(values: Floats, labels: Mask) -> Floats:
        return column_medians(values[labels]) - column_medians(values[~labels])

    observed = gap(X, in_first)
    centred = X - np.outer(in_first, observed)
    chance = CHANCE_MARGIN * np.sqrt(np.mean([gap(centred, labels) ** 2 for labels in shuffles], axis=0))
    left = np.clip(observed * reciprocal(chance), -3, 3)
    left /= max(1, np.sqrt(np.mean(left**2)))
    return centred + np.outer(in_first, left * chance)


def _difference(fit: Fit, X: Floats, subjects: Ints, labels: Mask) -> tuple[float, float]:
    gaps = (fit(X[labels], subjects[labels]) - fit(X[~labels], subjects[~labels])).data
    return float(np.linalg.norm(gaps)), float(np.abs(gaps).max(initial=0))
