"""Adaptive thresholding of any pilot (section 2), with λ given or from cross-validation."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from robcov.estimators.aclime.cross_validation import held_out_folds
from robcov.estimators.arrays import (
    Floats,
    Ints,
    Mask,
    check_choice,
    check_number,
    peak_bytes,
)
from robcov.estimators.base import Estimator, checked_samples
from robcov.estimators.inference import any_correlation, edge_evidence
from robcov.estimators.network import Network
from robcov.estimators.observations import Observations
from robcov.estimators.pilots.kendall import kendall_covariance
from robcov.estimators.pilots.named import make_pilot, pilot_covariance
from robcov.estimators.projection.spectral import project_spectral
from robcov.estimators.scaling import rate, to_correlation
from robcov.estimators.splits import subject_codes
from robcov.estimators.thresholding.rules import apply_rule, threshold, thresholded_network
from robcov.parallel import run_jobs
from robcov.settings import RULES


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """The held-out loss at each λ: its mean over the folds, and that mean's standard error."""

    lams: Floats
    losses: Floats
    standard_errors: Floats


class AdaptiveThresholding(Estimator):
    """A sparse covariance matrix: `rule` applied to the pilot's entries at the thresholds (3).

    Parameters
    ----------
    pilot : str or estimator, default="huber"
        A pilot's name, or any object with `fit` and `covariance_`.
    rule : {"hard", "soft", "adaptive-lasso", "scad"}, default="hard"
    lam : float, default=None
        λ. By default it is cross-validated, but removes everything unless some correlation is significant.
    epsilon : float, default=2.0
        Assume only 2 + ε finite moments (section 5).
    project : bool, default=False
        Make the estimate positive semidefinite by (4).
    standardize : bool, default=True
        Centre and scale each variable robustly first. False is the text as printed.
    n_folds, random_state : int, default=5 and 0
        Of the cross-validation.

    Attributes
    ----------
    network_ : Network
        Weighted by the thresholded correlations. The other columns tell which pairs also depend directly.
    covariance_, pilot_covariance_, adjacency_ : ndarray of shape (p, p)
        After and before thresholding, and the pairs that pass.
    lam_ : float
    curve_ : ThresholdCurve or None

    Examples
    --------
    >>> robcov.AdaptiveThresholding(lam=2.0).fit(X).covariance_.shape
    (10, 10)
    """

    def __init__(
        self,
        pilot: Any = "huber",
        *,
        rule: str = "hard",
        lam: float | None = None,
        epsilon: float = 2.0,
        project: bool = False,
        n_folds: int = 5,
        standardize: bool = True,
        random_state: int = 0,
    ):
        self.pilot = pilot
        self.rule = rule
        self.lam = lam
        self.epsilon = epsilon
        self.project = project
        self.n_folds = n_folds
        self.standardize = standardize
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None, groups: ArrayLike | None = None) -> Self:
        """`groups` names each sample's subject; a subject stays within one fold."""
        check_choice("rule", self.rule, RULES)
        check_number("n_folds", self.n_folds, above=1, whole=True)
        values = checked_samples(
            self, X, min_samples=4 if self.lam is None else 2, groups=groups, keep_variances=True
        )
        pilot = make_pilot(
            self.pilot, epsilon=self.epsilon, standardize=self.standardize, random_state=self.random_state
        )
        self.pilot_covariance_ = pilot_covariance(pilot, values, groups)
        self._data = Observations(values, groups)
        self.curve_: ThresholdCurve | None = None
        if self.lam is None:
            curve = self.curve_ = self._cross_validate(pilot, values, groups)
            best = curve.lams[curve.losses <= curve.losses.min() * (1 + 1e-9)].max()
            self.lam_ = float(best if any_correlation(self._data) else curve.lams[-1])
        else:
            self.lam_ = self.lam
        sparse = threshold(
            self.pilot_covariance_, len(values), lam=self.lam_, rule=self.rule, epsilon=self.epsilon
        )
        correlation, level = (
            to_correlation(self.pilot_covariance_)[0],
            self.lam_ * rate(len(values), len(sparse), self.epsilon),
        )
        network = thresholded_network(correlation, level, self.rule, self.lam_, "thresholding")
        self._network = replace(network, genes=pd.Index(getattr(self, "feature_names_in_", network.genes)))
        self.adjacency_ = network.matrix(True)
        self.covariance_ = self._projected(sparse) if self.project else sparse
        return self

    @property
    def network_(self) -> Network:  # type: ignore[override]
        """The tests wait until they are wanted, since a low threshold keeps millions of pairs."""
        network = self._network
        if "q_value" not in network.attributes:
            evidence = edge_evidence(self._data, network.rows, network.columns).attributes
            self._network = network.assign(**{**evidence, **network.attributes})
        return self._network

    def _cross_validate(self, pilot: Any, X: Floats, groups: ArrayLike | None) -> ThresholdCurve:
        subjects = subject_codes(X, groups)
        folds = held_out_folds(subjects, max(min(self.n_folds, len(X) // 3), 2), self.random_state)
        lams = np.arange(41) / 10
        if (removes_all := 1.01 / rate(len(X), X.shape[1], self.epsilon)) > lams[-1]:
            lams = np.r_[lams, np.geomspace(lams[-1], removes_all, 9)[1:]]
        job = partial(_held_out_losses, pilot, X, subjects, lams, self.rule, self.epsilon)
        losses = np.array(list(run_jobs(job, folds, "Cross-validating the threshold", peak_bytes(*X.shape))))
        return ThresholdCurve(lams, losses.mean(axis=0), losses.std(axis=0, ddof=1) / np.sqrt(len(folds)))

    def _projected(self, covariance: Floats) -> Floats:
        if not self.standardize:
            return project_spectral(covariance)
        correlation, scale = to_correlation(covariance)
        return project_spectral(correlation) * np.outer(scale, scale)


def _held_out_losses(
    pilot: Any, X: Floats, subjects: Ints, lams: Floats, rule: str, epsilon: float, fold: Mask
) -> Floats:
    """Mean squared distances from the thresholded correlations to the fold's own, for increasing `lams`.

    The fold's come from Kendall's τ whatever the pilot, so that no outlier can capture the loss.
    """
    training, p = X[~fold], X.shape[1]
    pairs = np.triu_indices(p, 1)
    fitted = to_correlation(pilot_covariance(pilot, training, subjects[~fold]))[0][pairs]
    held_out = kendall_covariance(X[fold], np.ones(p))[pairs]
    losses = np.full(len(lams), held_out @ held_out)
    for index, level in enumerate(lams * rate(len(training), p, epsilon)):
        kept = np.abs(fitted) > level
        fitted, held_out = fitted[kept], held_out[kept]  # what is gone stays gone
        shrunk = apply_rule(fitted, level, rule)
        losses[index] += shrunk @ (shrunk - 2 * held_out)
    return np.maximum(losses, 0) / max(len(pairs[0]), 1)
