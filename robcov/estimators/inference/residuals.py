"""The values as a test sees them: cleaned, free of the covariates, and with their degrees of freedom."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg import orth

from robcov.estimators.arrays import Floats
from robcov.estimators.inference.significance import LEAST_UNEXPLAINED
from robcov.estimators.observations import Observations
from robcov.estimators.pilots.weighted import clean_samples
from robcov.estimators.scaling import reciprocal, robust_location_scale, unit_rows
from robcov.lazy import cached_property

SHUFFLED = 1.5  # times its variety is the z² that shuffling a variable could show
_NOTHING_LEFT = 1e-7  # of a variable's length


@dataclass(frozen=True, eq=False)
class Residuals:
    """Row v of `unit` is variable v, of length 1 or 0, so that a product of two rows is their correlation."""

    unit: Floats
    dimension: float
    """Of the space that the rows lie in: n − 1 for plain samples."""
    between: Floats
    """An orthonormal basis, samples × k, of the part of that space in which only subjects differ."""
    variety: Floats
    """The logarithm of the number of distinct orders that each variable's values can be put in."""

    @classmethod
    def of(cls, data: Observations) -> Self:
        location, scale = robust_location_scale(data.values)
        cleaned = clean_samples((data.values - location) * reciprocal(scale))
        n, weights = len(data.values), cleaned.weights[:, None]
        known = np.ones((n, 1)) if data.covariates is None else np.c_[np.ones(n), data.covariates]
        basis = orth(unit_rows((weights * known).T).T, 1e-8)
        left = (cleaned.values - basis @ (basis.T @ cleaned.values)).T
        unit = unit_rows(left, _NOTHING_LEFT * np.linalg.norm(cleaned.values, axis=0))
        dimension = min(n - basis.shape[1], data.n_effective - 1) - int(np.sum(weights == 0))
        return cls(unit, max(dimension, 0), _between_subjects(data, weights, basis), _variety(data.values))

    @cached_property
    def balanced(self) -> Self:
        """Differences between subjects scaled down, so that they count as much as those within.

        That is generalised least squares. It goes only as far as the variables also depend on one another
        within subjects, which technical repeats do not.
        """
        if not 0 < (k := self.between.shape[1]) < self.dimension - 1:
            return self
        scores = self.unit @ self.between
        within, freedom = self.unit - scores @ self.between.T, self.dimension - k
        evening = np.sum(within**2) * k / max(np.sum(scores**2) * freedom, 1e-300)
        # Less two standard errors, and the little that cleaning carries over from between subjects.
        across, inside = _dependence(scores, k), _dependence(within, freedom) - 4 / (freedom * len(within))
        ratio = max(across / max(inside - across / 10, 1e-12), 1)
        factor = np.sqrt(min(evening * np.sqrt(ratio), 1))
        return replace(self, unit=unit_rows(within + factor * scores @ self.between.T))

    @property
    def n_independent(self) -> Floats:
        """How many independent samples each variable is worth, beside others that are like it."""
        return np.maximum(self.dimension / self._inflation(self.unit, self.unit), np.ones(len(self.unit)))

    def degrees_of_freedom(
        self, first: Floats, second: Floats, n_given: Floats | int = 0, variety: Floats | float = np.inf
    ) -> Floats:
        """Of Student's t for the correlation of unit rows, once `n_given` variables are regressed out."""
        room, products = np.maximum(self.dimension - n_given, 1), first * second
        df, r = room / self._inflation(first, second) - 1, products.sum(axis=-1)
        # Variables that are skewed the same way reach large correlations more often (Wilson and Hilferty).
        skew = np.maximum(r * room * np.vecdot(first**2, first) * np.vecdot(second**2, second), 1e-6)
        df *= (6 / skew * (np.cbrt(1 + skew / 2) - 1)) ** 2
        # A correlation that rests on m samples gets a z² of 3m at most.
        most = 3 * np.maximum(r**2, 1e-12) / np.maximum(np.vecdot(products, products), 1e-100)
        return np.clip(df, 0, most_df(r, np.minimum(most, SHUFFLED * variety)))

    def _inflation(self, first: Floats, second: Floats) -> Floats | float:
        """How much more the correlation of unrelated rows varies because both differ by subject."""
        if not 0 < self.between.shape[1] < self.dimension:
            return 1.0
        even = self.between.shape[1] / self.dimension
        # A product for each row: one for all of them would round by how many there are.
        a, b = (((rows[..., None, :] @ self.between) ** 2).sum(axis=(-2, -1)) for rows in (first, second))
        return np.maximum(a * b / even + (1 - a) * (1 - b) / (1 - even), 1)

    def against_all(self, variable: int) -> tuple[Floats, Floats]:
        """One variable's correlation with each variable, and the degrees of freedom for `p_values`."""
        row, variety = self.unit[variable], np.minimum(self.variety, self.variety[variable])
        return np.clip(self.unit @ row, -1, 1), self.degrees_of_freedom(self.unit, row, 0, variety)


def most_df(correlations: Floats, z_squared: Floats) -> Floats:
    """The degrees of freedom at which the correlations reach this z², which is about −df log(1 − r²)."""
    return z_squared / -np.log1p(-np.clip(correlations**2, 1e-12, 1 - LEAST_UNEXPLAINED))


def _variety(values: Floats) -> Floats:
    ordered, places = np.sort(values.T), np.arange(len(values))
    firsts = np.maximum.accumulate(places * (np.diff(ordered, prepend=-np.inf) > 0), axis=1)
    return np.log((places + 1) / (places - firsts + 1)).sum(axis=1)


def _dependence(rows: Floats, freedom: float) -> float:
    """The mean squared correlation of two rows, beyond that of chance."""
    unit, p = unit_rows(rows), max(int(rows.any(axis=1).sum()), 2)
    return float((np.sum((unit.T @ unit) ** 2) - p) / (p * (p - 1)) - 1 / freedom)


def _between_subjects(data: Observations, weights: Floats, basis: Floats) -> Floats:
    n = len(weights)
    if data.groups is None or data.subjects.max() + 1 == n:
        return np.empty((n, 0))
    members = sparse.csr_array((weights[:, 0], (np.arange(n), data.subjects))).toarray()
    vectors, sizes, _ = np.linalg.svd(members - basis @ (basis.T @ members), full_matrices=False)
    return vectors[:, sizes > 1e-6]
