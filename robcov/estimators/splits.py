"""Random splits of the samples that keep subjects whole and do not depend on the order of rows."""

import numpy as np
from numpy.typing import ArrayLike

from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.scaling import column_ranks
from robcov.hashing import scramble


def canonical_order(X: Floats) -> Ints:
    """An order of the rows that depends on ranks alone: not on units, nor on the order of rows or columns."""
    # Twice a rank's distance from the middle is a whole number, which a column's sign does not change.
    doubled = 2 * column_ranks(X)
    distances, signed = np.abs(doubled - len(X) - 1).astype(np.uint64), doubled.astype(np.uint64)
    columns = scramble(scramble(distances).sum(axis=0))
    rows = scramble(distances + columns).sum(axis=1)
    columns = scramble(distances + rows[:, None]).sum(axis=0)  # untied columns differ only by their rows
    return np.lexsort([scramble(key + columns).sum(axis=1) for key in (signed, distances)])


def subject_codes(X: Floats, groups: ArrayLike | None = None) -> Ints:
    """Each row's subject as 0, 1, ..., numbered canonically. Without `groups` every row is a subject."""
    position = np.argsort(canonical_order(X))
    if groups is None:
        return position
    labels = np.asarray(groups)
    if labels.shape != (len(X),):
        raise RobcovError(f"groups must name one subject for each of the {len(X)} samples.")
    subjects = np.unique(labels.astype(str), return_inverse=True)[1]
    first = np.full(subjects.max() + 1, len(X))
    np.minimum.at(first, subjects, position)
    return np.argsort(np.argsort(first))[subjects]


def random_parts(subjects: Ints, n_parts: int, rng: np.random.Generator) -> list[Mask]:
    """Masks of `n_parts` parts with nearly equal numbers of subjects, given `subject_codes`."""
    n_subjects = int(subjects.max()) + 1
    if n_subjects < n_parts:
        raise RobcovError(f"Splitting needs at least {n_parts} subjects, and the data have {n_subjects}.")
    part = (rng.permutation(n_subjects) % n_parts)[subjects]
    return [part == index for index in range(n_parts)]
