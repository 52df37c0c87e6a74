"""What the estimator classes share: checked input, a score on unseen samples, and a network with names."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.network import Network
from robcov.estimators.refit import precision_loss
from robcov.estimators.scaling import reciprocal, robust_location_scale
from robcov.gaps import completed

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


def checked_samples(
    estimator: BaseEstimator,
    X: ArrayLike,
    *,
    min_samples: int = 2,
    groups: ArrayLike | None = None,
    reset: bool = True,
    keep_variances: bool = False,
) -> Floats:
    """Samples × variables as finite floats; records the column names on `estimator`.

    NaN and masked cells are missing, and are drawn from what was observed.
    """
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(np.float64), np.nan)
    options = {"ensure_min_samples": min_samples, "ensure_all_finite": "allow-nan", "reset": reset}
    values = validate_data(estimator, X, dtype=np.float64, order="C", **options)
    return completed(values, groups, keep_variances=keep_variances)
