"""A pair's partial correlation given the variables that predict either of its ends."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.inference.residuals import Residuals, unit_rows
from robcov.estimators.scaling import rate
from robcov.estimators.stable.neighbourhoods import fit_neighbourhoods

PENALTY = 1.1  # in units of √(log p / n)
_CELLS = 2_000_000  # gathered at once
_RIDGE = 1e-9  # for duplicate variables


@dataclass(frozen=True, eq=False)
class DoubleSelection:
    """Row v of `neighbours` marks the variables that the lasso chose for variable v."""

    residuals: Residuals
    neighbours: sparse.csr_array

    @classmethod
    def of(cls, residuals: Residuals) -> Self:
        p, correlation = len(residuals.unit), residuals.unit @ residuals.unit.T
        np.fill_diagonal(correlation, 1.0)
        penalty = PENALTY * rate(max(int(residuals.dimension), 1), p)
        fit = fit_neighbourhoods(correlation, np.full(p, penalty), sparse.csr_array((p, p)))
        return cls(residuals, sparse.csr_array(fit.coefficients != 0))

    @property
    def candidates(self) -> tuple[Ints, Ints]:
        """The pairs of which one end was chosen for the other."""
        rows, columns = sparse.triu(self.neighbours + self.neighbours.T, 1).nonzero()
        return rows.astype(np.int64), columns.astype(np.int64)

    def test(self, rows: Ints, columns: Ints) -> Floats:
        """Three rows: each pair's correlation, its partial correlation, and that one's degrees of freedom."""
        unit, result = self.residuals.unit, np.empty((3, len(rows)))
        pair, given = (self.neighbours[rows] + self.neighbours[columns]).nonzero()
        others = (given != rows[pair]) & (given != columns[pair])
        given, sizes = given[others], np.bincount(pair[others], minlength=len(rows))
        starts = np.cumsum(sizes) - sizes
        for size in np.unique(sizes):
            alike = np.flatnonzero(sizes == size)
            for batch in np.array_split(alike, 1 + len(alike) * (size + 2) * unit.shape[1] // _CELLS):
                ends = unit[np.c_[rows[batch], columns[batch]]]
                first, second = _left_over(ends, unit[given[starts[batch, None] + np.arange(size)]])
                result[:2, batch] = np.clip(
                    [np.vecdot(ends[:, 0], ends[:, 1]), np.vecdot(first, second)], -1, 1
                )
                result[2, batch] = self.residuals.degrees_of_freedom(first, second, size)
        return result


def _left_over(ends: Floats, given: Floats) -> Floats:
    """Both ends of each pair after least squares on its given variables, as unit rows."""
    slopes = np.linalg.solve(given @ given.mT + _RIDGE * np.eye(given.shape[1]), given @ ends.mT)
    return unit_rows(ends - slopes.mT @ given, 1e-6).swapaxes(0, 1)
