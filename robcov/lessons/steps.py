"""Lesson 5: every stage of ACLIME on a dozen genes, and the same programs solved by cvxpy."""

from dataclasses import dataclass

import numpy as np

from robcov import progress
from robcov.estimators.arrays import Floats
from robcov.estimators.path import ACLIMEPath
from robcov.estimators.pilots import AclimeInput, aclime_input, make_pilot
from robcov.lessons.chain import chain_model
from robcov.simulation import Model, contaminate_cells, draw, max_error

N_GENES = 12
N_SAMPLES = 40
LINK = 0.8
BAD_CELLS = 0.04
HUBER_K = 0.25
COLUMN = 5  # the gene whose path is drawn
LAMS = np.arange(25, 101) / 50
MAX_LAM = 1.5  # much above this, no edge is left to look at
DEFAULT_LAM = 1.0


@dataclass(frozen=True, eq=False)
class Steps:
    """`column_path` holds column `COLUMN` of (8), with a row for each of `LAMS`."""

    model: Model
    sample: Floats
    source: AclimeInput
    path: ACLIMEPath
    column_path: Floats

    @property
    def projection_distance(self) -> float:
        return max_error(self.source.matrix, self.source.pilot)


def steps(*, seed: int = 0) -> Steps:
    model = chain_model((LINK,) * (N_GENES - 1))
    X = contaminate_cells(draw(model, N_SAMPLES, seed=[seed, 0]), BAD_CELLS, [seed, 1]).values
    source = aclime_input(make_pilot("huber", k=HUBER_K), X)
    path = source.path()
    column_path = np.array([path.second_stage(lam)[:, COLUMN] for lam in LAMS])
    return Steps(model, aclime_input("sample", X).pilot, source, path, column_path)


@dataclass(frozen=True)
class Agreement:
    """The least distance of (5) by each solver, and the largest differences in (6)-(7) and in (8)-(9)."""

    our_distance: float
    their_distance: float
    first_stage: float
    precision: float

    @property
    def holds(self) -> bool:
        """(5) is certified to 1% of its distance; the linear programs are exact."""
        projected_alike = abs(self.our_distance - self.their_distance) <= 0.01 * self.our_distance + 1e-5
        return projected_alike and max(self.first_stage, self.precision) < 1e-6


def check_with_cvxpy(ours: Steps, lam: float) -> Agreement:
    """(5) has many solutions, so its distances are compared, and both solvers go on from our matrix."""
    progress.report("Solving the programs in cvxpy")
    from robcov.estimators import reference

    pilot, sigma, delta = ours.source.pilot, ours.source.matrix, ours.path.delta
    diagonal = np.array([reference.first_stage(sigma, N_SAMPLES, delta, v) for v in range(N_GENES)])
    precision = reference.aclime_as_printed(sigma, N_SAMPLES, lam=lam, delta=delta)
    return Agreement(
        our_distance=ours.projection_distance,
        their_distance=max_error(reference.projection_as_printed(pilot, 1 / N_SAMPLES), pilot),
        first_stage=max_error(ours.path.first_stage, diagonal),
        precision=max_error(ours.path.precision(lam), precision),
    )
