"""One replication of one cell of Table 1 or 2, with λ tuned on the truth."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from robcov.estimators.arrays import Floats
from robcov.estimators.pilots.named import made_definite, make_pilot, pilot_covariance
from robcov.estimators.thresholding.rules import threshold
from robcov.simulation.distributions import DISTRIBUTIONS, draw
from robcov.simulation.measures import inverse_error, max_error, spectral_error
from robcov.simulation.models import Model, make_model

THRESHOLD_LAMS = (0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 1, 1.25, 1.5, 2, 3, 4, 6)
ACLIME_LAMS = (2, 1.6, 1.3, 1.1, 1, 0.9, 0.8, 0.7)

_model = lru_cache(maxsize=2)(make_model)


@dataclass(frozen=True)
class Replication:
    """All that decides a result. The pilots of one `number` see the same data."""

    table: int
    n: int
    p: int
    seed: int
    number: int
    distribution: str
    pilot: str

    def samples(self) -> Floats:
        seed = [self.seed, self.table, self.number, DISTRIBUTIONS.index(self.distribution)]
        return draw(self.model(), self.n, self.distribution, seed)

    def model(self) -> Model:
        return _model("sparse-covariance" if self.table == 1 else "banded", self.p, self.seed)


def errors_of(job: Replication) -> list[float]:
    """The estimate's spectral error and the pilot's max-norm error."""
    model = job.model()
    pilot = pilot_covariance(make_pilot(job.pilot), job.samples())
    if job.table == 1:
        best = min(
            spectral_error(threshold(pilot, job.n, lam=lam), model.covariance) for lam in THRESHOLD_LAMS
        )
        return [best, max_error(pilot, model.covariance)]
    return [_least_aclime_error(job, pilot), inverse_error(pilot, model.precision)]


def _least_aclime_error(job: Replication, pilot: Floats) -> float:
    """Go down one path until the error has turned up, since each step costs more than all before it."""
    source = made_definite(make_pilot(job.pilot), pilot, job.n)
    path, scale = source.path(), source.scale
    least = np.inf
    for lam in ACLIME_LAMS:
        error = spectral_error(path.precision(lam) / np.outer(scale, scale), job.model().precision)
        if error > 1.01 * least:
            break
        least = min(least, error)
    return least
