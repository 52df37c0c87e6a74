"""Missing values, drawn from what was observed (stochastic EM on a sparse regression for each variable).

A constant in a gap weakens a variable's ties to its neighbours, and a prediction overstates them. Either way
the neighbours then seem to depend on each other directly. A prediction plus noise of the right size keeps the
covariances and the zeros of their inverse. Arrays here are variables × samples.
"""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from robcov import progress
from robcov.hashing import content_order

Values = NDArray[np.float64]

_CANDIDATES, _FACTORS = 16, 10
_CLIP = 4.0  # standard deviations: a wild cell must not spread to its sample's gaps
_LEVEL = 0.01  # the chance that any unrelated pair is taken for neighbours
_FACTOR_PRICE = 4.0  # the z² at which a factor enters a regression
_SWEEPS, _BATCHES, _BATCH_CELLS = 6, 64, 100_000


def completed(values: Values, subjects: ArrayLike | None = None, *, keep_variances: bool = False) -> Values:
    """Samples × variables with every NaN replaced. Neither units nor the order of rows or columns matter.

    Noise hides weak edges, so a variable gets only what its neighbours need, unless `keep_variances`.
    """
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    location, scale = _location_scale(values)
    varying = scale > 0
    result = np.where(gaps, location, values)
    if gaps[:, varying].any():
        standard = np.clip((values[:, varying] - location[varying]) / scale[varying], -_CLIP, _CLIP).T
        order, rng = content_order(np.round(standard * 4096))
        repeats = _design_effect(np.nan_to_num(standard), subjects)
        standard[order] = _drawn(standard[order], repeats, float(keep_variances), rng)
        drawn = standard.T * scale[varying] + location[varying]
        result[:, varying] = np.where(gaps[:, varying], drawn, values[:, varying])
    return result


def _location_scale(values: Values) -> tuple[Values, Values]:
    """The median, and a scale from the 90% quantile of deviations, which suits skewed variables too."""
    seen, columns = np.count_nonzero(~np.isnan(values), axis=0), np.arange(values.shape[1])
    last = np.maximum(seen - 1, 0)
    location = np.nan_to_num(np.sort(values, axis=0)[last // 2, columns])
    deviations = np.nan_to_num(np.sort(np.abs(values - location), axis=0))
    scale = deviations[np.round(0.9 * last - 0.25).astype(int), columns] / 1.645
    return location, np.where(scale > 0, scale, deviations.max(axis=0) / _CLIP)


def _design_effect(standard: Values, subjects: ArrayLike | None) -> float:
    """How much repeated subjects widen the variance of a correlation, from the most alike variables."""
    if subjects is None or np.shape(subjects) != standard.shape[1:]:
        return 1.0
    centred = pd.DataFrame(standard.T - standard.mean(axis=1)).groupby(np.asarray(subjects).astype(str))
    companions = (centred.size() ** 2).sum() / standard.shape[1] - 1
    excess = (centred.sum() ** 2).sum() / (standard.var(axis=1) * standard.shape[1] + 1e-12) - 1
    return 1 + float(np.quantile(excess, 0.9)) ** 2 / companions if companions else 1.0


def _drawn(standard: Values, repeats: float, least_noise: float, rng: np.random.Generator) -> Values:
    p, n = standard.shape
    seen = ~np.isnan(standard)
    current = np.where(seen, standard - np.nanmean(standard, axis=1, keepdims=True), 0.0)
    loadings, gappy = _loadings(current), np.flatnonzero(~seen.all(axis=1))
    candidates = _most_correlated(current - loadings @ (loadings.T @ current), gappy)
    price = repeats * ndtri(_LEVEL / p**2) ** 2
    prices = np.r_[np.full(candidates.shape[1], price), np.full(loadings.shape[1], _FACTOR_PRICE)]
    current[seen] = standard[seen]

    # Neighbours that are redrawn together ignore each other, so batches are small.
    n_batches = min(len(gappy), max(_BATCHES, len(gappy) * n // _BATCH_CELLS))
    for sweep in range(_SWEEPS):
        progress.report("Estimating missing values", sweep / _SWEEPS)
        factors = loadings.T @ current
        for batch in np.array_split(rng.permutation(len(gappy)), n_batches):
            rows = gappy[batch]
            others = factors - loadings[rows, :, None] * current[rows, None]  # without the variable itself
            predictors = np.concatenate([current[candidates[batch]], others], axis=1)
            fitted, spread = _forward_regression(current[rows], predictors, seen[rows], prices)
            spread *= _noise_needed(current[rows], seen[rows], spread, least_noise)
            draws = fitted + spread[:, None] * rng.standard_normal(fitted.shape)
            current[rows] = np.where(seen[rows], current[rows], np.clip(draws, -_CLIP, _CLIP))
    return current


def _noise_needed(targets: Values, seen: np.ndarray, spread: Values, least: float) -> Values:
    """All of it, once its lack would move a pair of neighbours by a third of a standard error."""
    missing = 1 - seen.mean(axis=1)
    explained = 1 - spread**2 / (targets.var(axis=1, where=seen) + 1e-12)
    bias = math.sqrt(seen.shape[1]) * missing * np.maximum(explained, 0)
    return np.clip(np.maximum(np.sqrt(3 * bias), 2 * missing), least, 1)  # many equal values shrink a MAD


def _loadings(centred: Values) -> Values:
    """Variables × the leading components that stand well clear of noise."""
    p, n = centred.shape
    if not (most := min(_FACTORS, p // 20, n // 5)):
        return np.zeros((p, 0))
    variances, vectors = np.linalg.eigh(centred @ centred.T if p < n else centred.T @ centred)
    noise = centred.var() * (math.sqrt(p) + math.sqrt(n)) ** 2
    strong = np.flatnonzero(variances > 1.5 * noise)[-most:]
    return vectors[:, strong] if p < n else centred @ vectors[:, strong] / np.sqrt(variances[strong])


def _most_correlated(centred: Values, rows: np.ndarray) -> np.ndarray:
    unit = (centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-12)).astype(np.float32)
    k, found = min(_CANDIDATES, len(unit) - 1), []
    for start in range(0, len(rows), 256):
        progress.report("Estimating missing values")
        block = rows[start : start + 256]
        distances = -np.abs(unit[block] @ unit.T)
        distances[np.arange(len(block)), block] = 1
        found.append(np.argpartition(distances, k, axis=1)[:, :k].copy())
    return np.concatenate(found)


def _forward_regression(
    targets: Values, predictors: Values, seen: np.ndarray, prices: Values
) -> tuple[Values, Values]:
    """Each target's fit in all samples, and its residual spread, from the samples in which it was seen.

    A predictor enters while its likelihood ratio exceeds its price. Elimination on the cross-products leaves
    the coefficients in the targets' column.
    """
    counts, each = seen.sum(axis=1), np.arange(len(targets))
    terms = np.concatenate([predictors, targets[:, None]], axis=1)
    means = terms @ (seen / counts[:, None])[:, :, None]
    terms -= means
    products = (terms * seen[:, None]) @ terms.mT
    free, freedom = np.ones(predictors.shape[:2], dtype=bool), counts - 1.0
    for _ in prices:
        variances = products.diagonal(axis1=1, axis2=2)
        shares = products[:, :-1, -1] ** 2 / (np.abs(variances[:, :-1] * variances[:, -1:]) + 1e-9)
        ratios = -(freedom[:, None] - 1.5) * np.log1p(-np.minimum(shares, 1 - 1e-12))
        gains = np.where(free & (variances[:, :-1] > 1e-6) & (freedom[:, None] > 2), ratios - prices, 0)
        if not len(growing := each[gains.max(axis=1) > 0]):
            break
        best = gains[growing].argmax(axis=1)
        pivots = products[growing, best] / products[growing, best, best][:, None]
        products[growing] -= products[growing, :, best][:, :, None] * pivots[:, None]
        products[growing, best], free[growing, best] = pivots, False
        freedom[growing] -= 1
    coefficients = np.where(free, 0, products[:, :-1, -1])
    fitted = means[:, -1] + (coefficients[:, None] @ terms[:, :-1])[:, 0]
    return fitted, np.sqrt(np.maximum(products[:, -1, -1], 0) / np.maximum(freedom, 1))
