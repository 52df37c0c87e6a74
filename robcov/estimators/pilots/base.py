"""What all pilot estimators of the covariance share, and the plainest of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from robcov.estimators.arrays import Floats
from robcov.estimators.scaling import reciprocal, robust_location_scale


class PilotCovariance:
    """A pilot runs on robustly standardised data and is scaled back, unless `standardize` is false."""

    standardize = True
    is_semidefinite = False
    """If so by construction, it needs no projection."""

    def fit_values(self, values: Floats, groups: ArrayLike | None = None) -> Self:
        """Set `covariance_` from finite values. A pilot that splits the samples keeps `groups` whole."""
        if self.standardize:
            location, scale = robust_location_scale(values)
            self.covariance_ = self._estimate((values - location) * reciprocal(scale))
            self.covariance_ *= np.outer(scale, scale)
        else:
            self.covariance_ = self._estimate(values)
        return self

    def _estimate(self, X: Floats) -> Floats:
        raise NotImplementedError


@dataclass(frozen=True)
class NamedPilot:
    """`phrase` goes into the methods paragraph. `options` are the fields of `Pilot` that it takes."""

    title: str
    estimator: Callable[..., PilotCovariance]
    phrase: str
    options: tuple[str, ...] = ()
    citations: tuple[str, ...] = ()
    is_slow: bool = False


class SamplePilot(PilotCovariance):
    standardize, is_semidefinite = False, True

    def _estimate(self, X: Floats) -> Floats:
        centred = X - X[0]  # first, so that a constant column becomes exactly zero
        centred -= centred.mean(axis=0)
        return centred.T @ centred / len(X)


SAMPLE = NamedPilot("Sample covariance", SamplePilot, "the sample covariance")


def usable_variances(variances: Floats, standardized: Floats) -> Floats:
    """Where a varying column is left with under 1% of its robust variance, that variance instead.

    This befalls a mostly zero gene, whose few other values all count as outliers.
    """
    return np.where((variances < 0.01) & standardized.any(axis=0), 1.0, variances)
