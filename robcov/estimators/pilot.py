"""What all pilot estimators of the covariance share, and the plainest of them."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from robcov.estimators.arrays import Floats, checked_samples
from robcov.estimators.scaling import reciprocal, robust_location_scale


class PilotCovariance(BaseEstimator):
    """A pilot runs on robustly standardised data and is scaled back, unless `standardize` is false.

    Attributes
    ----------
    covariance_ : (p, p) array, in the data's units. A constant variable's row is zero.
    """

    standardize: bool

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        values = checked_samples(self, X)
        if self.standardize:
            location, scale = robust_location_scale(values)
            self.covariance_ = self._estimate((values - location) * reciprocal(scale))
            self.covariance_ *= np.outer(scale, scale)
        else:
            self.covariance_ = self._estimate(values)
        return self

    def _estimate(self, X: Floats) -> Floats:
        raise NotImplementedError


class SampleCovariance(PilotCovariance):
    """The sample covariance, dividing by n."""

    standardize = False

    def _estimate(self, X: Floats) -> Floats:
        centred = X - X[0]  # first, so that a constant column becomes exactly zero
        centred -= centred.mean(axis=0)
        return centred.T @ centred / len(X)
