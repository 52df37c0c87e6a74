"""Pilots by name, and the way from any pilot to the positive definite matrix that ACLIME needs."""

import copy
import pkgutil
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robcov.errors import RobcovError
from robcov.estimators.aclime.path import ACLIMEPath
from robcov.estimators.arrays import Floats, check_choice, checked_symmetric
from robcov.estimators.pilots.base import PilotCovariance
from robcov.estimators.projection.max_norm import certified_projection
from robcov.estimators.scaling import to_correlation, with_ridge
from robcov.registry import DECLARATIONS, PILOTS


def make_pilot(pilot: Any, **options: Any) -> Any:
    """A pilot of its own to fit: by name, with the options that apply to it, or a copy of the one given."""
    if hasattr(pilot, "fit"):
        from sklearn.base import clone

        return clone(pilot, safe=False)
    if isinstance(pilot, PilotCovariance):
        return copy.copy(pilot)
    check_choice("pilot", pilot, PILOTS)
    declared = pkgutil.resolve_name(f"robcov.estimators.{DECLARATIONS[pilot]}")
    offered = {*declared.options, "epsilon", "standardize", "random_state"} & options.keys()
    taken = offered & signature(declared.estimator).parameters.keys()
    return declared.estimator(**{name: options[name] for name in taken})


def pilot_covariance(pilot: Any, X: Floats, groups: ArrayLike | None = None) -> Floats:
    """A pilot that splits the samples is told their subjects."""
    estimator = make_pilot(pilot)
    if not hasattr(estimator, "fit"):
        estimator.fit_values(np.ascontiguousarray(X, dtype=np.float64), groups)
    elif groups is not None and "groups" in signature(estimator.fit).parameters:
        estimator.fit(X, groups=groups)
    else:
        estimator.fit(X)
    if np.shape(getattr(estimator, "covariance_", ())) != (X.shape[1],) * 2:
        raise RobcovError(f"The pilot {type(estimator).__name__} must set a p × p covariance_ when fitted.")
    return checked_symmetric(estimator.covariance_, "The pilot's covariance")


@dataclass(frozen=True, eq=False)
class AclimeInput:
    """A pilot divided by `scale` on both sides, and its positive definite `matrix`, certified to `gap`.

    Refits use `ridged`, which has I/n added also after a projection: that leaves eigenvalues at their floor.
    """

    pilot: Floats
    matrix: Floats
    ridged: Floats
    scale: Floats
    n_samples: int
    gap: float

    def path(self, delta: float = 2.0, epsilon: float = 2.0) -> ACLIMEPath:
        return ACLIMEPath(self.matrix, self.n_samples, delta, epsilon=epsilon)


def aclime_input(
    pilot: Any, X: Floats, standardize: bool = True, groups: ArrayLike | None = None
) -> AclimeInput:
    estimator = make_pilot(pilot, standardize=standardize)
    return made_definite(estimator, pilot_covariance(estimator, X, groups), len(X), standardize)


def made_definite(estimator: Any, covariance: Floats, n: int, standardize: bool = True) -> AclimeInput:
    """Σ̂ + I/n, as in the original method, where the pilot is semidefinite by design; otherwise (5)."""
    scaled, scale = to_correlation(covariance) if standardize else (covariance, np.ones(len(covariance)))
    if getattr(estimator, "is_semidefinite", False):
        ridged = with_ridge(scaled, n)
        return AclimeInput(scaled, ridged, ridged, scale, n, 0.0)
    projection = certified_projection(scaled, 1 / n)
    return AclimeInput(scaled, projection.matrix, with_ridge(projection.matrix, n), scale, n, projection.gap)
