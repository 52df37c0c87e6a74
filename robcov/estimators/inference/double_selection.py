"""A pair's partial correlation given the variables that predict either of its ends."""

from dataclasses import dataclass
from operator import itemgetter
from typing import Self

import numpy as np
from scipy import sparse

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.inference.residuals import SHUFFLED, Residuals, most_df
from robcov.estimators.scaling import rate, unit_rows
from robcov.estimators.stable.neighbourhoods import fit_neighbourhoods, look_alikes
from robcov.lazy import cached_property
from robcov.parallel import run_slices

PENALTIES = (1.0, 0.7)  # of the lasso, in units of the residual's standard deviation times √(log p / n)
PRICE = 2.3  # the fall in deviance that each neighbour more must bring; in noise it brings about 2
COARSE = 0.22  # a penalty under this misses so little that the lower one would only cost power
MOST_NEIGHBOURS = 25
RIDGE = 35.0  # on a variable that only the other end's lasso chose
RIDGE_A_SAMPLE = 0.6  # less with few samples, where the lasso misses more
MANY_ALIKE = 8.0  # and less from this many look-alikes, where it misses more too
RELIEF = 0.2  # a lasso coefficient of this many penalties divides the ridge by e
MOST_GAIN = 2.0  # the ridge may multiply the t of least squares by this at most
_CELLS = 2_000_000  # gathered at once
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class DoubleSelection:
    """Row v of `neighbours` holds the sizes of variable v's lasso coefficients, in units of its penalty."""

    residuals: Residuals
    neighbours: sparse.csr_array
    ridge: float

    @classmethod
    def of(cls, residuals: Residuals) -> Self:
        balanced = residuals.balanced
        p, correlation = len(balanced.unit), balanced.unit @ balanced.unit.T
        np.fill_diagonal(correlation, 1.0)
        n_independent = balanced.n_independent
        rates, n = rate(1, p) / np.sqrt(n_independent), float(np.median(n_independent))
        alike = look_alikes(correlation, n + 1, p)
        price = PRICE + alike**2 / 2
        # The lower penalty is slow, and is not tried where it could hardly pay.
        levels = PENALTIES if price < 2 * PRICE and np.median(rates) > COARSE else PENALTIES[:1]
        _, sizes = min((_lassos(correlation, each * rates, price / n) for each in levels), key=itemgetter(0))
        ridge = min(RIDGE, RIDGE_A_SAMPLE * residuals.dimension) / np.sqrt(max(alike / MANY_ALIKE, 1))
        return cls(residuals, _largest(sizes), ridge)

    @cached_property
    def candidates(self) -> tuple[Ints, Ints]:
        """The pairs of which one end was chosen for the other, the largest coefficients first."""
        pairs = sparse.triu(self.neighbours + self.neighbours.T, 1)
        order = np.argsort(-pairs.data, kind="stable")
        return pairs.row[order].astype(np.int64), pairs.col[order].astype(np.int64)

    def test(self, rows: Ints, columns: Ints) -> Floats:
        """Four rows: each pair's correlation, partial correlation, degrees of freedom and gain.

        The gain is how many times as precise the partial correlation is as that of least squares.
        """
        plain, balanced, result = self.residuals.unit, self.residuals.balanced, np.empty((4, len(rows)))
        # As real and imaginary parts, both ends' coefficients stand side by side.
        both = (self.neighbours[rows] + 1j * self.neighbours[columns]).tocoo()
        others = (both.col != rows[both.row]) & (both.col != columns[both.row])
        given, coefficients = both.col[others], both.data[others]
        ridges = self.ridge * np.exp(-np.array([coefficients.real, coefficients.imag]) / RELIEF)
        sizes = np.bincount(both.row[others], minlength=len(rows))
        starts = np.cumsum(sizes) - sizes
        cells = (sizes + 2) * plain.shape[1]
        alike = [np.flatnonzero(sizes == size) for size in np.unique(sizes)]
        batches = [
            batch
            for each in alike
            for batch in np.array_split(each, 1 + cells[each[1:]].sum() // _CELLS)
            if len(batch)
        ]

        def test_batches(start: int, stop: int) -> None:
            for batch in batches[start:stop]:
                ends = np.c_[rows[batch], columns[batch]]
                places = starts[batch, None] + np.arange(sizes[batch[0]])
                result[0, batch] = np.clip(np.vecdot(plain[ends[:, 0]], plain[ends[:, 1]]), -1, 1)
                result[1:, batch] = _regress(balanced, ends, given[places], ridges.take(places, axis=1))

        step = 1 if cells.sum() > _CELLS else len(batches) + 1
        run_slices(test_batches, len(batches), step, "Testing the connections")
        return result


def _lassos(correlation: Floats, level: Floats, price: float) -> tuple[float, sparse.csr_array]:
    """The criterion of each variable's scaled lasso, and the coefficients' sizes in units of its penalty."""
    unrelieved = sparse.csr_array(correlation.shape)
    penalties = level * fit_neighbourhoods(correlation, level, unrelieved).residual_sd
    fit = fit_neighbourhoods(correlation, penalties, unrelieved)
    return fit.criterion(price), sparse.csr_array(sparse.diags_array(1 / penalties) @ abs(fit.coefficients))


def _largest(sizes: sparse.csr_array) -> sparse.csr_array:
    for row in np.flatnonzero(np.diff(sizes.indptr) > MOST_NEIGHBOURS):
        entries = sizes.data[sizes.indptr[row] : sizes.indptr[row + 1]]
        entries[np.argsort(entries)[:-MOST_NEIGHBOURS]] = 0
    sizes.eliminate_zeros()
    sizes.sort_indices()  # or the order within a sum of rows depends on the other rows
    return sizes


def _regress(residuals: Residuals, ends: Ints, given: Ints, ridges: Floats) -> tuple[Floats, Floats, Floats]:
    """Regress each end on the other and on the given variables, whose slopes have the end's `ridges`.

    The leading axes below are: the first end as the response, the second, and plain least squares; the pairs.
    """
    Y, X, size = residuals.unit[ends], residuals.unit[given], given.shape[1]
    ridges, cross = np.concatenate([ridges, np.zeros_like(ridges[:1])]) + _TINY, X @ Y.mT
    inverse = np.linalg.inv(X @ X.mT + ridges[..., None] * np.eye(size))
    slopes, used = inverse @ cross, size - np.vecdot(np.diagonal(inverse, axis1=-2, axis2=-1), ridges)
    left = Y @ Y.mT - cross.mT @ slopes
    variances = np.maximum(np.diagonal(left, axis1=-2, axis2=-1), _TINY)
    r = np.clip(left[..., 0, 1] / np.sqrt(variances.prod(axis=-1)), -1 + 1e-15, 1 - 1e-15)

    room = np.maximum(residuals.dimension - used, 1)
    ratio, plain = np.mean(r[:2] / np.sqrt(1 - r[:2] ** 2), axis=0), r[2] / np.sqrt(1 - r[2] ** 2)
    most = MOST_GAIN * plain * np.sign(ratio) * np.sqrt(room[2] / room[:2].mean(axis=0))
    ratio = np.sign(ratio) * np.clip(most, 0, np.abs(ratio))
    first, second = unit_rows(Y - slopes[:2].mean(axis=0).mT @ X, 1e-6).swapaxes(0, 1)
    variety, tested = residuals.variety[ends].min(axis=1), ratio / np.hypot(ratio, 1)
    df = residuals.degrees_of_freedom(first, second, used[:2].mean(axis=0))
    df = np.minimum(df, most_df(tested, SHUFFLED * variety))
    # The ridge leaves more of the predictor's variance to estimate its slope from.
    kept = np.array([variances[0, :, 1] / variances[2, :, 1], variances[1, :, 0] / variances[2, :, 0]])
    gain = np.maximum(np.sqrt(kept * room[2] / room[:2]).mean(axis=0), 1)
    return ratio / np.hypot(ratio, gain), df, gain
