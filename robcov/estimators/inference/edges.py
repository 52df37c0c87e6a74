"""Every pair's test, made once for a table and then looked up."""

import math
from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.inference.double_selection import DoubleSelection
from robcov.estimators.inference.residuals import Residuals
from robcov.estimators.inference.significance import FDR, intervals, p_values, q_values
from robcov.estimators.observations import Observations

MISS_RATE = 0.05  # of the intervals


@dataclass(frozen=True, eq=False)
class EdgeEvidence:
    """One value a pair. All but `correlation` come from one regression, with `df` degrees of freedom."""

    partial_correlation: Floats
    ci_low: Floats
    ci_high: Floats
    correlation: Floats
    p_value: Floats
    q_value: Floats
    df: Floats

    @property
    def attributes(self) -> dict[str, Floats]:
        """The columns that a `Network` carries."""
        return {name: values for name, values in vars(self).items() if name != "df"}


@dataclass(frozen=True, eq=False)
class _Tests:
    """The candidates' sorted `codes`, with a column of `results` for each. Other pairs have q = 1."""

    selection: DoubleSelection
    codes: Ints
    results: Floats
    q: Floats
    level: float
    """Of an interval, so that those of the supported pairs miss at `MISS_RATE` (false coverage rate)."""

    @classmethod
    def of(cls, data: Observations) -> Self:
        selection, p = DoubleSelection.of(Residuals.of(data)), data.values.shape[1]
        rows, columns = selection.candidates
        codes, n_pairs = np.sort(rows * p + columns), max(math.comb(p, 2), 1)
        results = selection.test(*np.divmod(codes, p))
        q = q_values(p_values(*results[1:]), n_pairs)
        return cls(selection, codes, results, q, MISS_RATE * max(np.sum(q <= MISS_RATE), 1) / n_pairs)


_made: WeakKeyDictionary[Observations, _Tests] = WeakKeyDictionary()


def _tests(data: Observations) -> _Tests:
    """Shared by all methods, for as long as the observations live."""
    return _made.get(data) or _made.setdefault(data, _Tests.of(data))


def edge_evidence(data: Observations, rows: ArrayLike, columns: ArrayLike) -> EdgeEvidence:
    """The evidence for a direct dependence in any pairs of variables, corrected over all pairs of `data`."""
    tests, p = _tests(data), data.values.shape[1]
    low, high = np.sort(np.array([rows, columns], dtype=np.int64), axis=0)
    places = np.searchsorted(tests.codes, low * p + high)
    known = np.append(tests.codes, -1)[places] == low * p + high
    results, q = np.empty((3, len(low))), np.ones(len(low))
    results[:, known], q[known] = tests.results[:, places[known]], tests.q[places[known]]
    if not known.all():
        results[:, ~known] = tests.selection.test(low[~known], high[~known])
    correlation, partial, df = results
    return EdgeEvidence(
        partial, *intervals(partial, df, tests.level), correlation, p_values(partial, df), q, df
    )


def supported_pairs(data: Observations, fdr: float = FDR) -> tuple[Ints, Ints]:
    """The rows and columns of all pairs with q ≤ `fdr`."""
    tests = _tests(data)
    return np.divmod(tests.codes[tests.q <= fdr], data.values.shape[1])


def least_detectable(data: Observations, fdr: float = FDR) -> float:
    """The partial correlation that a typical pair needs to be the first that is supported."""
    residuals = _tests(data).selection.residuals
    df = np.median(residuals.degrees_of_freedom(residuals.unit, np.roll(residuals.unit, 1, axis=0)))
    return float(
        intervals(np.zeros(1), np.full(1, df), fdr / max(math.comb(len(residuals.unit), 2), 1))[1][0]
    )
