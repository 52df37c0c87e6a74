"""What the estimator classes share: a score on unseen samples, and the network with the variables' names."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from robcov.estimators.arrays import Floats, Ints, checked_samples
from robcov.estimators.network import Network
from robcov.estimators.scaling import reciprocal, robust_location_scale

_CLIP = 4.0  # standard deviations


class Estimator(BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def score(self, X: ArrayLike, y: None = None) -> float:
        """Minus the loss on unseen samples, standardised and clipped so that no outlier can capture it.

        The loss is ½ tr(ΩΣΩ) − tr(Ω) for a precision matrix, and otherwise the squared error, a variable.
        """
        check_is_fitted(self)
        values = checked_samples(self, X, min_samples=1, reset=False)
        location, scale = robust_location_scale(values)
        clipped = np.clip((values - location) * reciprocal(scale), -_CLIP, _CLIP)
        held_out, units = clipped.T @ clipped / len(values), np.outer(scale, scale)
        if hasattr(self, "precision_"):
            return -precision_loss(self.precision_ * units, held_out)
        return -float(np.sum((self.covariance_ * reciprocal(units) - held_out) ** 2)) / len(scale)

    def _set_network(self, network: Network, places: Ints | None = None) -> None:
        """`places` says which variables those of the network are, if they are not all."""
        names = getattr(self, "feature_names_in_", range(self.n_features_in_))
        if places is not None:
            network = replace(network, rows=places[network.rows], columns=places[network.columns])
        self.network_ = replace(network, genes=pd.Index(names))
        self.adjacency_ = self.network_.matrix(True)


def precision_loss(precision: Floats, held_out: Floats) -> float:
    """½ tr(ΩΣΩ) − tr(Ω), a variable: least at Ω = Σ⁻¹, and defined where Ω is indefinite."""
    omega = sparse.csr_array(precision)
    return float((omega @ omega).multiply(held_out).sum() / 2 - omega.trace()) / len(precision)
