"""Means for heavy tails, and the effective rank, from Rico and Oliveira's slides.

Each mean takes a vector and gives a number, or takes samples × variables and gives one number a column.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, Mask, check_number, checked_symmetric
from robcov.estimators.pilots.huber import huber_location
from robcov.estimators.pilots.median_of_means import block_means, median_of_block_means, pilot_blocks
from robcov.estimators.scaling import reciprocal, robust_location_scale


def trimmed_mean(
    X: ArrayLike, *, delta: float = 0.05, contamination: float = 0.0, k: int | None = None
) -> Floats:
    """The mean without the k lowest and the k highest values.

    By default k = ⌊ηn⌋ + ⌈8 log(1/δ)⌉ with η = `contamination`, or the median if n is too small for that.

    Parameters
    ----------
    X : array of shape (n,) or (n, p)
    delta : float, default=0.05
        The probability with which the error bound may fail.
    contamination : float, default=0.0
    k : int, default=None

    Examples
    --------
    >>> float(robcov.trimmed_mean([1, 2, 3, 4, 1000], k=1))
    3.0
    """
    values = _columns(X)
    n = len(values)
    if k is None:
        k = min(corrupt_count(contamination, n) + _confidence_count(delta), (n - 1) // 2)
    check_number("k", k, above=-1, at_most=(n - 1) // 2, whole=True)
    return _shaped(np.sort(values.T)[:, k : n - k].mean(axis=1), X)


def median_of_means(
    X: ArrayLike, *, delta: float = 0.05, n_blocks: int | None = None, random_state: int = 0
) -> Floats:
    """The median of the means of `n_blocks` shuffled blocks, by default ⌈8 log(1/δ)⌉.

    Parameters
    ----------
    X : array of shape (n,) or (n, p)
    delta : float, default=0.05
        The probability with which the error bound may fail.
    n_blocks : int, default=None
    random_state : int, default=0

    Examples
    --------
    >>> float(robcov.median_of_means([1, 2, 1000], n_blocks=3))
    2.0
    """
    values = _columns(X)
    return _shaped(median_of_block_means(values, _blocks(values, delta, n_blocks, random_state)), X)


def geometric_median_of_means(
    X: ArrayLike, *, delta: float = 0.05, n_blocks: int | None = None, random_state: int = 0
) -> Floats:
    """The point whose Euclidean distances to the block means of `median_of_means` have the least sum.

    Parameters
    ----------
    X : array of shape (n,) or (n, p)
    delta : float, default=0.05
        The probability with which the error bound may fail.
    n_blocks : int, default=None
    random_state : int, default=0

    Examples
    --------
    >>> robcov.geometric_median_of_means(X).shape
    (10,)
    """
    values = _columns(X)
    means = block_means(values, _blocks(values, delta, n_blocks, random_state))
    return _shaped(_geometric_median(means), X)


def catoni_mean(X: ArrayLike, *, delta: float = 0.05, variance: float | None = None) -> Floats:
    """The root y of Σ ψ(a(Xᵢ − y)), with ψ(x) = sign(x) log(1 + |x| + x²/2) and a² = 2 log(2/δ) / nσ².

    σ² is `variance`, by default each column's from its MAD.

    Parameters
    ----------
    X : array of shape (n,) or (n, p)
    delta : float, default=0.05
        The probability with which the error bound may fail.
    variance : float, default=None

    Examples
    --------
    >>> robcov.catoni_mean(X).shape
    (10,)
    """
    values = _columns(X)
    location, scale = _location_scale(values, "variance", variance, power=2)
    scale *= math.sqrt(len(values) / (2 * _log_term(2, delta)))
    scaled = (values - location) * reciprocal(scale)
    root, move = np.zeros_like(location), np.inf
    # Reweighted means descend a convex loss, at a rate that only the logarithm of an outlier slows.
    while move > 1e-13 * (1 + np.abs(root).max()):
        distance = np.maximum(np.abs(scaled - root), 1e-100)
        weights = np.log1p(distance + distance**2 / 2) / distance
        previous, root = root, np.average(scaled, axis=0, weights=weights)
        move = np.abs(root - previous).max()
    return _shaped(location + scale * root, X)


def huber_mean(
    X: ArrayLike, *, delta: float = 0.05, epsilon: float = 1.0, moment: float | None = None
) -> Floats:
    """The root of (10) with Proposition 6's H = (vn / log(2/δ))^(1 / (1 + ε)).

    v is `moment`, E|X − μ|^(1 + ε); by default that power of each column's standard deviation from its MAD.

    Parameters
    ----------
    X : array of shape (n,) or (n, p)
    delta : float, default=0.05
        The probability with which the error bound may fail.
    epsilon : float, default=1.0
    moment : float, default=None

    Examples
    --------
    >>> robcov.huber_mean(X).shape
    (10,)
    """
    values = _columns(X)
    check_number("epsilon", epsilon, at_most=1)
    location, scale = _location_scale(values, "moment", moment, power=1 + epsilon)
    h = (len(values) / _log_term(2, delta)) ** (1 / (1 + epsilon))
    return _shaped(location + scale * huber_location((values - location) * reciprocal(scale), h), X)


def effective_rank(covariance: ArrayLike) -> float:
    """r(Σ) = tr Σ / ‖Σ‖.

    Parameters
    ----------
    covariance : array of shape (p, p)

    Examples
    --------
    >>> robcov.effective_rank(np.diag([2, 1, 1]))
    2.0
    """
    matrix = checked_symmetric(covariance, "covariance")
    if not matrix.any():
        raise RobcovError("covariance is zero, which has no effective rank.")
    return float(np.trace(matrix) / np.abs(np.linalg.eigvalsh(matrix)).max())


def corrupt_count(contamination: float, n_samples: int) -> int:
    """⌊ηn⌋."""
    if not (isinstance(contamination, int | float | np.number) and 0 <= contamination < 0.5):
        raise RobcovError(f"contamination must be at least 0 and below 0.5, not {contamination!r}.")
    return math.floor(round(contamination * n_samples, 9))  # 0.29 × 100 is 28.99… in binary


def _log_term(numerator: float, delta: float) -> float:
    check_number("delta", delta, at_most=1)
    return math.log(numerator / delta)


def _confidence_count(delta: float) -> int:
    return math.ceil(8 * _log_term(1, delta))


def _blocks(X: Floats, delta: float, n_blocks: int | None, random_state: int) -> Mask:
    if n_blocks is None:
        n_blocks = min(max(_confidence_count(delta), 1), len(X))
    return pilot_blocks(X, n_blocks, random_state=random_state)


def _location_scale(X: Floats, name: str, moment: float | None, power: float) -> tuple[Floats, Floats]:
    location, scale = robust_location_scale(X)
    if moment is not None:
        check_number(name, moment)
        scale[:] = moment ** (1 / power)
    return location, scale


def _geometric_median(points: Floats) -> Floats:
    """The best of the points themselves if it is optimal, and otherwise the minimum of a smooth loss."""
    distances = cdist(points, points)
    pulls = np.linalg.norm(
        [reciprocal(row) @ (points - point) for point, row in zip(points, distances, strict=True)], axis=1
    )
    excess = pulls - (distances == 0).sum(axis=1)
    # With an even number of points on a line, both of the middle ones are optimal.
    if (optimal := excess <= 1e-12).any():
        return points[optimal].mean(axis=0)
    nearest = np.argmin(excess)
    unit = np.median(distances[nearest][distances[nearest] > 0])
    basis, coordinates = np.linalg.qr((points - points[nearest]).T / unit)
    targets, lengths = coordinates.T, distances[nearest] / unit

    def loss(y: Floats) -> tuple[float, Floats]:
        to_targets = np.linalg.norm(y - targets, axis=1)
        # Distances less their values at the origin, written so that a far point costs no digits.
        changes = (y @ y - 2 * targets @ y) * reciprocal(to_targets + lengths)
        return changes.sum(), reciprocal(to_targets) @ (y - targets)

    start = np.mean(targets * reciprocal(lengths)[:, None], axis=0)
    best = minimize(loss, start, jac=True, method="BFGS", options={"gtol": 1e-10}).x
    return points[nearest] + unit * basis @ best


def _columns(X: ArrayLike) -> Floats:
    values = np.ma.filled(np.ma.asarray(X, dtype=np.float64), np.nan)
    if values.ndim not in (1, 2) or not values.size:
        raise RobcovError(f"X must be a vector or a samples × variables table, not of shape {values.shape}.")
    if not np.isfinite(values).all():
        raise RobcovError("X contains NaN, infinity or masked values.")
    return values.reshape(len(values), -1)


def _shaped(means: Floats, X: ArrayLike) -> Floats:
    return means[0] if np.ndim(X) == 1 else means
