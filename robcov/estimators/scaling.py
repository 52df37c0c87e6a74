"""Robust centring and scaling, the correlation scale, and the rate that every constant multiplies."""

import math

import numpy as np
import pandas as pd

from robcov.estimators.arrays import Floats, check_number

NORMAL_MAD = 0.6744897501960817  # Φ⁻¹(3/4)


def rate(n_samples: int, n_features: int, epsilon: float = 2.0) -> float:
    """(log p / n)^(ε / (2 + ε)) of section 5, which is √(log p / n) under fourth moments."""
    check_number("epsilon", epsilon, at_most=2)
    return float((math.log(max(n_features, 2)) / n_samples) ** (epsilon / (2 + epsilon)))


def column_medians(X: Floats) -> Floats:
    ordered = np.sort(X.T)  # several times as fast as np.median
    return (ordered[:, (len(X) - 1) // 2] + ordered[:, len(X) // 2]) / 2


def column_ranks(X: Floats) -> Floats:
    """From 1; tied values share their mean rank."""
    return pd.DataFrame(X).rank().to_numpy()  # scipy.stats takes a third of a second to import


def robust_location_scale(X: Floats) -> tuple[Floats, Floats]:
    """Each column's median, and its standard deviation from the MAD. Only a constant column has scale 0."""
    location = column_medians(X)
    deviations = np.abs(X - location)
    scale = column_medians(deviations) / NORMAL_MAD
    for column in np.flatnonzero(scale == 0):
        # Mostly one value: the root mean square if every other value lay at their typical distance.
        others = deviations[deviations[:, column] > 0, column]
        if others.size:
            scale[column] = np.median(others) * math.sqrt(others.size / len(X))
    return location, scale


def reciprocal(scale: Floats) -> Floats:
    """1 / scale, and 0 for a constant variable."""
    return np.divide(1.0, scale, out=np.zeros_like(scale), where=scale > 0)


def unit_rows(rows: Floats, least: Floats | float = 1e-14) -> Floats:
    """A row no longer than `least` is rounding error, and becomes zero."""
    lengths = np.linalg.norm(rows, axis=-1)
    return np.ascontiguousarray(rows * reciprocal(lengths * (lengths > least))[..., None])


def to_correlation(covariance: Floats) -> tuple[Floats, Floats]:
    """The correlation matrix and the standard deviations. A constant variable correlates with nothing."""
    scale = np.sqrt(np.maximum(np.diag(covariance), 0))
    correlation = covariance * np.outer(reciprocal(scale), reciprocal(scale))
    np.fill_diagonal(correlation, 1.0)
    return correlation, scale


def with_ridge(matrix: Floats, n_samples: int) -> Floats:
    """The matrix plus I/n, which makes a semidefinite one definite."""
    return matrix + np.eye(len(matrix)) / n_samples
