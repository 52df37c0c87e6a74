"""Every pair's test, made once for a table and then looked up."""

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.inference.double_selection import DoubleSelection
from robcov.estimators.inference.residuals import Residuals
from robcov.estimators.inference.significance import FDR, amplified, intervals, p_values, q_values
from robcov.estimators.inference.weights import prior_weights
from robcov.estimators.observations import Observations

MISS_RATE = 0.05  # of the intervals
ROUND = 2000  # candidates that are tested together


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


class _Tests:
    """Each candidate's `q` and weight, and the results of all pairs that were asked about, by their codes."""

    def __init__(self, data: Observations) -> None:
        self.selection, self.p = DoubleSelection.of(Residuals.of(data)), data.values.shape[1]
        self.n_pairs = max(math.comb(self.p, 2), 1)
        self._results: dict[int, Floats] = {}
        rows, columns = self.selection.candidates
        codes, p = rows * self.p + columns, np.empty(0)
        # The likeliest come first, so the rest can be left at p = 1 once a whole round finds next to nothing.
        for start in range(0, len(codes), ROUND):
            _, partial, df, gain = self.results(codes[start : start + ROUND])
            p = np.append(p, p_values(amplified(partial, gain), df))
            if np.mean(q_values(p, self.n_pairs)[start:] <= FDR) < 0.01:
                break
        codes, weights = codes[: len(p)], np.ones(len(p))
        if data.loadings is not None and len(p):
            loadings, signs = data.loadings[:, : data.n_strong], np.sign(self.results(codes)[1])
            weights = prior_weights(loadings, rows[: len(p)], columns[: len(p)], signs, p)
        q = q_values(p / weights, self.n_pairs)
        self.q, self.weights = pd.Series(np.maximum(q, p), codes), pd.Series(weights, codes)
        # So that the supported pairs' intervals miss at `MISS_RATE`: the false coverage rate.
        self.level = MISS_RATE * max(int(np.sum(q <= MISS_RATE)), 1) / self.n_pairs

    def results(self, codes: Ints) -> Floats:
        if new := [code for code in codes.tolist() if code not in self._results]:
            self._results.update(zip(new, self.selection.test(*np.divmod(new, self.p)).T, strict=True))
        return np.reshape([self._results[code] for code in codes.tolist()], (-1, 4)).T


_made: WeakKeyDictionary[Observations, _Tests] = WeakKeyDictionary()


def _tests(data: Observations) -> _Tests:
    """Shared by all methods, for as long as the observations live."""
    return _made.get(data) or _made.setdefault(data, _Tests(data))


def edge_evidence(data: Observations, rows: ArrayLike, columns: ArrayLike) -> EdgeEvidence:
    """The evidence for a direct dependence in any pairs of variables, corrected over all pairs of `data`."""
    tests, (low, high) = _tests(data), np.sort(np.array([rows, columns], dtype=np.int64), axis=0)
    correlation, partial, df, gain = tests.results(codes := low * tests.p + high)
    p, q = p_values(amplified(partial, gain), df), tests.q.reindex(codes, fill_value=1.0).to_numpy()
    levels = np.minimum(tests.level * tests.weights.reindex(codes, fill_value=1.0).to_numpy(), MISS_RATE)
    return EdgeEvidence(partial, *intervals(partial, df, levels, gain), correlation, p, q, df)


def supported_pairs(data: Observations, fdr: float = FDR) -> tuple[Ints, Ints]:
    """The rows and columns of all pairs with q ≤ `fdr`."""
    tests = _tests(data)
    return np.divmod(np.sort(tests.q.index[tests.q <= fdr]), tests.p)


def least_detectable(data: Observations, fdr: float = FDR) -> float:
    """The partial correlation that a typical pair needs to be the first that is supported."""
    tests = _tests(data)
    df = np.median(tests.selection.residuals.balanced.n_independent, keepdims=True) - 1
    return float(intervals(np.zeros(1), df, fdr / tests.n_pairs)[1][0])


def any_correlation(data: Observations, fdr: float = FDR) -> bool:
    """Whether any two variables are correlated, directly or not, at this rate over all pairs."""
    residuals = Residuals.of(data)
    unit, correlation = residuals.unit, residuals.unit @ residuals.unit.T
    np.fill_diagonal(correlation, 0.0)
    closest = np.sort([np.arange(len(unit)), np.abs(correlation).argmax(axis=1)], axis=0)
    rows, columns = ends = np.unique(closest, axis=1)
    df = residuals.degrees_of_freedom(unit[rows], unit[columns], 0, residuals.variety[ends].min(axis=0))
    return bool(q_values(p_values(correlation[rows, columns], df), math.comb(len(unit), 2)).min() <= fdr)
