"""The rank-based pilot of section 4.1."""

from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from robcov.estimators.arrays import Floats, check_choice, check_number
from robcov.estimators.pilots.base import NamedPilot, PilotCovariance, usable_variances
from robcov.estimators.pilots.huber import huber_location, huber_threshold
from robcov.estimators.pilots.kendall import kendall_covariance
from robcov.estimators.pilots.median_of_means import median_of_block_means, pilot_blocks
from robcov.estimators.scaling import column_ranks, reciprocal, robust_location_scale, to_correlation

METHODS = ("kendall", "spearman")
SCALES = ("mad", "huber", "median-of-means")


class RankPilot(PilotCovariance):
    def __init__(
        self,
        method: str = "kendall",
        *,
        scale: str = "mad",
        k: float = 1.0,
        epsilon: float = 2.0,
        standardize: bool = True,
    ):
        self.method = method
        self.scale = scale
        self.k = k
        self.epsilon = epsilon
        self.standardize = standardize

    def fit_values(self, values: Floats, groups: ArrayLike | None = None) -> Self:
        check_choice("method", self.method, METHODS)
        check_choice("scale", self.scale, SCALES)
        check_number("k", self.k)
        check_number("epsilon", self.epsilon, at_most=2)
        # Ranks come from the data as given: standardising could round close values into ties.
        covariance = kendall_covariance if self.method == "kendall" else spearman_covariance
        self.covariance_ = covariance(values, self._deviations(values))
        return self

    def _deviations(self, X: Floats) -> Floats:
        location, scale = robust_location_scale(X)
        if self.scale == "mad":
            return scale
        if not self.standardize:
            return np.sqrt(np.maximum(self._variances(X), 0))
        standardized = (X - location) * reciprocal(scale)
        return scale * np.sqrt(usable_variances(self._variances(standardized), standardized))

    def _variances(self, X: Floats) -> Floats:
        if self.scale == "huber":
            h = huber_threshold(len(X), X.shape[1], self.k, self.epsilon)
            means = huber_location(X, h)
            if self.standardize:
                return huber_location((X - means) ** 2, h)
            return huber_location(X**2, h) - means**2
        blocks = pilot_blocks(X)
        return median_of_block_means(X**2, blocks) - median_of_block_means(X, blocks) ** 2


def spearman_covariance(X: Floats, deviations: Floats) -> Floats:
    """2 sin(πρ / 6) between standard deviations; tied values share their mean rank."""
    centred = column_ranks(X) - (len(X) + 1) / 2
    correlation = 2 * np.sin(np.pi / 6 * to_correlation(centred.T @ centred)[0])
    np.fill_diagonal(correlation, 1.0)
    return correlation * np.outer(deviations, deviations)


KENDALL = NamedPilot("Kendall pilot", RankPilot, "Kendall's rank correlations")
SPEARMAN = NamedPilot("Spearman pilot", partial(RankPilot, "spearman"), "Spearman's rank correlations")
