"""λ and δ judged on held-out samples, by a loss that an outlier cannot capture."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from robcov.errors import RobcovError
from robcov.estimators.aclime.path import SMALLEST_LAM, ACLIMEPath
from robcov.estimators.arrays import Floats, Ints, Mask, check_number, peak_bytes
from robcov.estimators.observations import Observations
from robcov.estimators.pilots.huber import huber_location, huber_moments, huber_threshold
from robcov.estimators.pilots.named import aclime_input
from robcov.estimators.refit import precision_loss, refit_edges
from robcov.estimators.scaling import reciprocal, robust_location_scale
from robcov.estimators.splits import random_parts
from robcov.parallel import run_jobs

DELTAS = (1.0, 2.0, 4.0)
_HELD_OUT_K = 2.0  # harder clipping understates the variances, and so rewards too large a precision
_DESCENT = 0.92
_PATIENCE = 2  # values of λ past the best before the search stops


@dataclass(frozen=True, eq=False)
class Curve:
    """The mean held-out loss and its standard error at each (λ, δ) that was tried."""

    lams: Floats
    deltas: Floats
    losses: Floats
    standard_errors: Floats

    @property
    def best_lam(self) -> float:
        return float(self.lams[np.argmin(self.losses)])

    @property
    def best_delta(self) -> float:
        return float(self.deltas[np.argmin(self.losses)])


def held_out_folds(subjects: Ints, n_folds: int, random_state: int) -> list[Mask]:
    """Masks of the held-out samples, given their `subject_codes`."""
    check_number("n_folds", n_folds, above=1, whole=True)
    n_folds = min(n_folds, int(subjects.max()) + 1)
    if n_folds < 2:
        raise RobcovError("Cross-validation needs at least 2 subjects. Give λ or a number of edges instead.")
    folds = random_parts(subjects, n_folds, np.random.default_rng(random_state))
    if min((~fold).sum() for fold in folds) < 2:
        raise RobcovError(
            f"{len(subjects)} samples are too few to cross-validate. Give λ or a number of edges."
        )
    return folds


def held_out_moments(X: Floats, held_out: Mask, scale: Floats) -> Floats:
    """The Huber pilot of the held-out samples, centred and clipped as for all samples, over `scale`."""
    location, spread = robust_location_scale(X)
    standardised, h = (X - location) * reciprocal(spread), huber_threshold(len(X), X.shape[1], _HELD_OUT_K)
    moments = huber_moments(standardised[held_out] - huber_location(standardised, h), h)
    return moments * np.outer(spread * reciprocal(scale), spread * reciprocal(scale))


@dataclass(frozen=True, eq=False)
class Fold:
    training: Floats
    path: ACLIMEPath
    held_out: Floats

    @classmethod
    def of(cls, data: Observations, pilot: Any, standardize: bool, epsilon: float, held_out: Mask) -> Self:
        rest = data.part(~held_out)
        training = aclime_input(pilot, rest.values, standardize, rest.groups)
        moments = held_out_moments(data.values, held_out, training.scale)
        return cls(
            training.ridged, replace(training, n_samples=rest.n_effective).path(epsilon=epsilon), moments
        )

    def loss(self, lam: float, delta: float, refit: bool) -> tuple[float, Self]:
        """The fold comes back too, because on a cluster it is a copy whose path has grown."""
        path = self.path.with_delta(delta)
        precision = (
            refit_edges(self.training, *path.edges(lam), 1e-4).precision if refit else path.precision(lam)
        )
        return precision_loss(precision, self.held_out), self


def cross_validate(
    data: Observations,
    prepare: Callable[[Mask], Fold],
    deltas: tuple[float, ...],
    refit: bool,
    n_folds: int,
    seed: int,
) -> Curve:
    """For each δ, walk down the folds' paths until the held-out loss has clearly turned up."""
    masks, job_bytes = held_out_folds(data.subjects, n_folds, seed), peak_bytes(*data.values.shape)
    folds = tuple(run_jobs(prepare, masks, "Cross-validating: estimating the folds", job_bytes))
    points = []
    for delta in deltas:
        lam = max(fold.path.with_delta(delta).lam_max for fold in folds)
        floor, best, worse = SMALLEST_LAM * min(1.0, lam), np.inf, 0
        while worse < _PATIENCE and lam * _DESCENT >= floor:
            lam *= _DESCENT
            task = f"Cross-validating: δ = {delta:g}, λ = {lam:.2f}"
            job = partial(Fold.loss, lam=lam, delta=delta, refit=refit)
            losses, folds = zip(*run_jobs(job, folds, task, job_bytes), strict=True)
            loss, error = np.mean(losses), np.std(losses, ddof=1) / np.sqrt(len(folds))
            points.append((lam, delta, loss, error))
            # Only a rise counts: the refitted loss is flat until the first edges appear.
            worse = worse + 1 if loss > best + 1e-3 * abs(best) else 0
            best = min(best, loss)
    return Curve(*np.array(points).T)
