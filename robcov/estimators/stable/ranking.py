"""Edges ranked by the evidence for them. docs/stable.md explains the steps."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg import orth

from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.observations import Observations
from robcov.estimators.pilots.weighted import clean_samples
from robcov.estimators.scaling import rate, reciprocal, robust_location_scale
from robcov.estimators.stable.neighbourhoods import Neighbourhoods, fit_neighbourhoods, look_alikes
from robcov.estimators.stable.priors import hub_bonus, trait_bonus

LEVELS = (1.6, 1.1, 0.8, 0.55)  # of the penalty, in units of √(log p / n)
MAX_RANKED = 100_000


@dataclass(frozen=True, eq=False)
class Ranking:
    """Pairs of variables, best first."""

    correlation: Floats
    rows: Ints
    columns: Ints

    def top(self, k: int) -> tuple[Ints, Ints]:
        return self.rows[:k], self.columns[:k]


def rank_pairs(data: Observations) -> Ranking:
    """Rank up to `MAX_RANKED` pairs."""
    values = np.ascontiguousarray(data.values, dtype=np.float64)
    location, scale = robust_location_scale(values)
    cleaned = clean_samples((values - location) * reciprocal(scale))
    unit, n_covariates = _without_covariates(_unit_columns(cleaned.values), data.covariates, cleaned.weights)
    correlation = _correlation(unit)
    subjects = None if data.groups is None else data.subjects
    noise = _Noise.of(unit, cleaned.weights > 0, subjects, max(data.spent, n_covariates))
    n_varying = int(np.count_nonzero(scale))

    fit = _neighbourhoods(correlation, noise, cleaned.faded, n_varying)
    rows, columns, signal = _strongest(fit.signals)
    z = noise.z_scores(rows, columns, signal)
    score = z**2 / 2 + hub_bonus(rows, columns, z, n_varying)
    if data.loadings is not None:  # elsewhere a variable's sign may be arbitrary
        signs = np.sign(fit.signals[rows, columns] + fit.signals[columns, rows])
        quality = np.zeros(len(scale)) if data.reliability is None else np.log(0.1 + data.reliability)
        reliable = quality[rows] + quality[columns]
        alike = signs * (data.loadings @ data.loadings.T)[rows, columns]
        score += reliable / 2 + trait_bonus(np.column_stack([signs, reliable, alike]), z, n_varying)
    order = np.argsort(-score, kind="stable")
    return Ranking(correlation, rows[order], columns[order])


@dataclass(frozen=True, eq=False)
class _Noise:
    """How much the correlation of two unrelated variables varies, given that subjects repeat."""

    unit: Floats
    n_samples: int  # less those that the correction has spent
    companions: float  # other samples of the same subject, for the average sample
    likeness: Floats  # each variable's correlation within a subject

    @classmethod
    def of(cls, unit: Floats, kept: Mask, subjects: Ints | None, spent: float) -> Self:
        n = int(kept.sum())
        companions = 0.0 if subjects is None else float((np.bincount(subjects[kept]) ** 2).sum() / n - 1)
        free = max(round(n - spent), 2)
        if subjects is None or companions == 0:
            return cls(unit, free, 0.0, np.zeros(unit.shape[1]))
        totals = np.zeros((subjects.max() + 1, unit.shape[1]))
        np.add.at(totals, subjects, unit)
        # Centring subjects makes it negative, and `spent` has paid for that.
        return cls(unit, free, companions, np.clip(((totals**2).sum(axis=0) - 1) / companions, 0, 1))

    @property
    def n_effective(self) -> int:
        return max(2, round(self.n_samples / (1 + self.companions * self.likeness.mean() ** 2)))

    @property
    def spikiness(self) -> float:
        """The mean kurtosis over that of normal data, at least 1. Spiky variables fit one another by luck."""
        squares = self.unit**2
        return max(1.0, self.n_samples * float(np.vdot(squares, squares)) / max(squares.sum(), 1) / 3)

    def z_scores(self, rows: Ints, columns: Ints, signal: Floats) -> Floats:
        inflation = 1 + self.companions * self.likeness[rows] * self.likeness[columns]
        # Two mostly zero variables can correlate through a sample or two. The variance has a floor that
        # keeps the score of a pair that rests on m samples under about 2√m.
        squares = np.ascontiguousarray(self.unit.T**2)
        parts = [slice(start, start + 1000) for start in range(0, len(rows) + 1, 1000)]
        overlap = np.concatenate([np.vecdot(squares[rows[part]], squares[columns[part]]) for part in parts])
        variance = np.maximum(inflation / max(self.n_samples - 1, 1), overlap * (1 + signal**2) / 4)
        return signal / np.sqrt(variance)


def _unit_columns(X: Floats) -> Floats:
    return X * reciprocal(np.linalg.norm(X, axis=0))


def _without_covariates(unit: Floats, covariates: Floats | None, weights: Floats) -> tuple[Floats, int]:
    """What the covariates leave of each variable, and the degrees of freedom that they take."""
    if covariates is None:
        return unit, 0
    basis = orth(_unit_columns(weights[:, None] * np.c_[np.ones(len(unit)), covariates]), 1e-8)
    left = unit - basis @ (basis.T @ unit)
    return _unit_columns(left * (np.linalg.norm(left, axis=0) > 1e-7)), basis.shape[1] - 1


def _correlation(unit: Floats) -> Floats:
    correlation = unit.T @ unit
    np.fill_diagonal(correlation, 1.0)
    return correlation


def _neighbourhoods(correlation: Floats, noise: _Noise, faded: Floats, p: int) -> Neighbourhoods:
    """Lower the penalty for as long as the regressions beat those at the first level by a BIC.

    Each level starts from the one before: it fills in the faded cells by their predictions, and lightens the
    penalty on the pairs already found.
    """
    size, n = len(correlation), noise.n_effective
    price = (math.log(n) + look_alikes(correlation, n, p) ** 2 / 2) * noise.spikiness / n
    r = rate(n, p)
    best = fit_neighbourhoods(correlation, np.full(size, LEVELS[0] * r), sparse.csr_array((size, size)))
    to_beat = best.criterion(price)
    for level in LEVELS[1:]:
        relief = abs(best.coefficients + best.coefficients.T) / (2 * r)
        mended = _unit_columns(noise.unit + faded * (noise.unit @ best.coefficients.T))
        denser = fit_neighbourhoods(_correlation(mended), level * r * best.residual_sd, relief)
        if denser.criterion(price) > to_beat:
            break
        best = denser
    return best


def _strongest(signals: Floats) -> tuple[Ints, Ints, Floats]:
    """The pairs with the largest signals, averaged over their two regressions."""
    p = len(signals)
    pairs, strengths, least = np.empty(0, np.int64), np.empty(0), 1e-12
    for start in range(0, p, 256):
        block = np.abs(signals[start : start + 256, start:] + signals[start:, start : start + 256].T)
        rows, columns = np.nonzero(np.triu(block > least, 1))
        pairs = np.concatenate([pairs, (rows + start) * p + columns + start])
        strengths = np.concatenate([strengths, block[rows, columns]])
        if len(pairs) > MAX_RANKED:
            kept = np.argpartition(strengths, -MAX_RANKED)[-MAX_RANKED:]
            pairs, strengths, least = pairs[kept], strengths[kept], strengths[kept].min()
    return pairs // p, pairs % p, strengths / 2
