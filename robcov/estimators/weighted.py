"""A pilot that weights whole samples as well as single cells, since bad values mostly come by the array."""

import numpy as np

from robcov.estimators.arrays import Floats
from robcov.estimators.pilot import PilotCovariance


class WeightedCovariance(PilotCovariance):
    """Brings samples to one size, drops the far-out ones and fades wild cells. Positive semidefinite."""

    standardize = True

    def _estimate(self, X: Floats) -> Floats:
        radius = np.sqrt((np.minimum(X**2, 9).sum(axis=1) + 10) / (X.shape[1] + 10))
        self.sample_weights_ = np.minimum(np.median(radius) / radius, 1)
        cleaned = np.clip(X * self.sample_weights_[:, None], -3, 3)
        cleaned -= cleaned.mean(axis=0)
        return cleaned.T @ cleaned / len(X)
