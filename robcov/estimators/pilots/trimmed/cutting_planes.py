"""Ê_k, the symmetric A with the least gap, sup |vᵀAv − ê_k(v)| over unit v, by cutting planes.

Each round searches for directions that the current A fits badly. A linear program over all directions so
far bounds the least gap from below. Its solution jumps about, so the next A is instead the matrix nearest
to the best one so far that closes half of the distance to that bound: the level method.
"""

from dataclasses import dataclass

import highspy
import numpy as np
from scipy.optimize import nnls

from robcov import progress
from robcov.estimators.arrays import Floats
from robcov.estimators.pilots.trimmed.trimmed_variance import TrimmedForm, unit_rows

MAX_ROUNDS = 80
STARTS = 24  # new random directions for each side of each search, beside as many of the worst known


@dataclass(frozen=True, eq=False)
class MinMaxFit:
    """No matrix has a gap below `lower_bound`; `gap` is the largest that the search found for this one."""

    matrix: Floats
    gap: float
    lower_bound: float


def fit_min_max(form: TrimmedForm, tol: float, rng: np.random.Generator) -> MinMaxFit:
    """Stop when a wide search finds no gap above (1 + tol) times the lower bound, or after `MAX_ROUNDS`."""
    if form.k == 0 or form.samples.shape[1] == 1:
        kept = form.samples[np.argsort(np.abs(form.samples[:, 0]))[: form.n_kept]]
        return MinMaxFit(kept.T @ kept / len(kept), 0.0, 0.0)
    best = trial = least_squares_fit(form, rng)
    if not best.any():
        return MinMaxFit(best, 0.0, 0.0)
    cuts = _Cuts(form, unit=float(np.linalg.norm(best, 2)))
    lower_bound = 0.0
    for round_ in range(MAX_ROUNDS):
        progress.report("Fitting the trimmed covariance", round_ / MAX_ROUNDS)
        cuts.search(trial, lower_bound, rng)
        best = min(best, trial, key=cuts.gap)
        lower_bound, vertex = cuts.solve()
        enough = (1 + tol) * lower_bound + 1e-6 * cuts.unit
        if cuts.gap(best) <= enough or round_ == MAX_ROUNDS - 1:
            cuts.search(best, lower_bound, rng, effort=3)
            if cuts.gap(best) <= enough:
                break
            lower_bound, vertex = cuts.solve()
        trial = cuts.nearest(best, vertex, level=(lower_bound + cuts.gap(best)) / 2)
    return MinMaxFit(best, cuts.gap(best), min(lower_bound, cuts.gap(best)))


def least_squares_fit(form: TrimmedForm, rng: np.random.Generator) -> Floats:
    d = form.samples.shape[1]
    directions = unit_rows(rng.standard_normal((200 + 4 * d * d, d)))
    values = np.concatenate([form(part) for part in np.array_split(directions, len(directions) // 100)])
    return _unpacked(np.linalg.lstsq(_outer_products(directions), values)[0], d)


class _Cuts:
    """The directions found so far, each as an inequality side · (vᵀAv − ê_k(v)) ≤ gap."""

    def __init__(self, form: TrimmedForm, unit: float) -> None:
        self.form = form
        self.unit = unit  # the solvers' tolerances are absolute, so they see everything in this unit
        self.d = form.samples.shape[1]
        unknowns = self.d * (self.d + 1) // 2
        self.directions, self.sides = np.zeros((0, self.d)), np.zeros(0)
        self.rows, self.bounds = np.zeros((0, unknowns)), np.zeros(0)
        self.program = highspy.Highs()
        self.program.setOptionValue("output_flag", False)
        self.program.setOptionValue("presolve", "off")
        self.program.addVars(unknowns + 1, np.r_[[-np.inf] * unknowns, 0], np.full(unknowns + 1, np.inf))
        self.program.changeColCost(unknowns, 1.0)

    def gap(self, matrix: Floats) -> float:
        return float(self.unit * self._misfits(matrix).max(initial=0))

    def search(self, matrix: Floats, floor: float, rng: np.random.Generator, effort: int = 1) -> None:
        """Add the directions in which `matrix` is found to be off by more than `floor`."""
        for side, climb, steps in ((1, self.form.too_high, 6), (-1, self.form.too_low, 25)):
            worst = np.argsort(-self._misfits(matrix))
            known = self.directions[worst[self.sides[worst] == side][: effort * STARTS]]
            fresh = unit_rows(rng.standard_normal((effort * STARTS, self.d)))
            found = climb(matrix, np.r_[known, fresh], effort * steps)
            misfits = side * self.form.misfit(matrix, found)
            found = found[np.argsort(-misfits)[: np.count_nonzero(misfits > floor)]]
            repeated = np.triu(np.abs(found @ found.T) > 1 - 1e-6, 1).any(axis=0)
            self._add(found[~repeated], side)

    def solve(self) -> tuple[float, Floats]:
        """The least gap over the known directions, and a matrix that has it."""
        self.program.run()
        if self.program.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return 0.0, np.zeros((self.d, self.d))
        solution = self.unit * np.array(self.program.getSolution().col_value)
        return float(solution[-1]), _unpacked(solution[:-1], self.d)

    def nearest(self, matrix: Floats, vertex: Floats, level: float) -> Floats:
        """The nearest matrix whose known gap is at most `level`, by Lawson and Hanson's least distance."""
        excess = self.unit * self._misfits(matrix) - level
        size = excess.max()
        system = np.r_[-self.rows.T, [excess / size]]
        target = np.r_[np.zeros(len(system) - 1), 1.0]
        residual = system @ nnls(system, target, maxiter=100 * len(system))[0] - target
        halfway = (matrix + vertex) / 2
        if residual[-1] > -1e-12:
            return halfway
        projected = matrix - size * _unpacked(residual[:-1] / residual[-1], self.d)
        # Nearly parallel cuts can defeat the solver; the midpoint reaches the level too, by convexity.
        return projected if self.gap(projected) <= level + size / 2 else halfway

    def _misfits(self, matrix: Floats) -> Floats:
        return self.rows @ _packed(matrix / self.unit) - self.bounds

    def _add(self, directions: Floats, side: int) -> None:
        rows, bounds = side * _outer_products(directions), side * self.form(directions) / self.unit
        self.directions = np.r_[self.directions, directions]
        self.sides = np.r_[self.sides, np.full(len(rows), side)]
        self.rows, self.bounds = np.r_[self.rows, rows], np.r_[self.bounds, bounds]
        columns = np.arange(rows.shape[1] + 1, dtype=np.int32)
        for row, bound in zip(rows, bounds, strict=True):
            self.program.addRow(-np.inf, bound, len(columns), columns, np.r_[row, -1.0])


def _packed(matrices: Floats) -> Floats:
    """Upper triangles, weighted so that their dot products are those of the whole matrices."""
    u, v = np.triu_indices(matrices.shape[-1])
    return matrices[..., u, v] * np.where(u == v, 1, np.sqrt(2))


def _unpacked(entries: Floats, d: int) -> Floats:
    u, v = np.triu_indices(d)
    matrix = np.zeros((d, d))
    matrix[u, v] = matrix[v, u] = entries / _packed(np.ones((d, d)))
    return matrix


def _outer_products(directions: Floats) -> Floats:
    return _packed(directions[:, :, None] * directions[:, None, :])
