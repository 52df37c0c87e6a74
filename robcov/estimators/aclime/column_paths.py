"""The solution paths of all columns, stored as their breakpoints alone and extended on demand."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from robcov import progress
from robcov.errors import RobcovError
from robcov.estimators.aclime.simplex import pivots
from robcov.estimators.aclime.simplex.basis import Program
from robcov.estimators.aclime.simplex.pivots import Breakpoints, Columns, Solutions
from robcov.estimators.aclime.simplex.simd import padded
from robcov.estimators.arrays import Floats, Ints
from robcov.parallel import run_slices

MAX_BREAKPOINTS = 20_000_000
_SLICE_WORK = 20_000  # columns × p in a slice: enough to repay a thread
_ROUND_WORK = 4_000_000  # pivots × p in a slice before it reports: a fraction of a second


@dataclass(frozen=True)
class SupportChanges:
    """At `times[i]`, entry `rows[i]` of column `columns[i]` becomes nonzero (+1) or zero (−1)."""

    times: Floats
    rows: Ints
    columns: Ints
    steps: Ints


class ColumnPaths:
    """For each v, the ω of least ‖ω‖₁ with |Σω − e_v| ≤ t·widths + τ·ω_v, as a function of t. Thread-safe."""

    def __init__(self, sigma: Floats, widths: Floats, tau: float = 0.0) -> None:
        """`sigma` has its rows `padded`."""
        self._problem = sigma, padded(widths[None], 1.0)[0], float(tau)
        self._reach = 1.5 / widths  # the solution is zero down to 1 / w_v
        self._offsets = np.zeros(len(sigma) + 1, dtype=np.int64)
        self._times = np.empty(0)
        self._changes = np.empty((0, 3), dtype=np.int64)
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return {**vars(self), "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    @property
    def nbytes(self) -> int:
        return self._problem[0].nbytes + self._times.nbytes + self._changes.nbytes

    @property
    def reach(self) -> Floats:
        """The t down to which each column's path is known."""
        return self._reach

    def solve(self, targets: Floats) -> Solutions:
        """Column v's solution at t = targets[v], with its optimality conditions checked."""
        if not pivots.follow_columns.signatures:
            progress.report("Preparing the solver (it is compiled once, on first use)")
        status = np.full(len(targets), pivots.PENDING)
        found: list[Solutions] = []
        while status.min() == pivots.PENDING:
            with progress.holding(self._lock):  # released between rounds, so that a long one starves nobody
                found += self._round(targets, status)
            if status.max() > pivots.SOLVED:
                raise RobcovError(_FAILURES[status.max()].format(np.argmax(status) + 1))
        positions = np.concatenate([part.positions for part in found])
        order = np.argsort(positions, kind="stable")
        return Solutions(positions[order], np.concatenate([part.values for part in found])[order])

    def extend(self, targets: Floats) -> None:
        """Make sure that column v's breakpoints are known down to targets[v]."""
        if (self._reach > targets).any():
            self.solve(targets)

    def _round(self, targets: Floats, status: Ints) -> list[Solutions]:
        p, reach = len(targets), self._reach.copy()
        columns, known = Columns(targets, reach, status), Breakpoints(self._times, self._changes)
        budget = _ROUND_WORK // (p + 200)

        def follow(start: int, stop: int) -> tuple[Floats, Ints, Solutions]:
            new = Breakpoints(np.empty(budget), np.empty((budget, 3), dtype=np.int64))
            out = Solutions(np.empty((stop - start) * p, dtype=np.int64), np.empty((stop - start) * p))
            first = Program(*self._problem, start)
            n_new, n_entries = pivots.follow_columns(first, stop, columns, self._offsets, known, new, out)
            entries = Solutions(out.positions[:n_entries].copy(), out.values[:n_entries].copy())
            return new.times[:n_new].copy(), new.changes[:n_new].copy(), entries

        step = p if p <= 200 else max(_SLICE_WORK // p, 16)
        times, changes, entries = zip(
            *run_slices(follow, p, step, "Solving the linear programs"), strict=True
        )
        if any(len(part) for part in times):
            self._store(np.concatenate([self._times, *times]), np.concatenate([self._changes, *changes]))
        self._reach = reach
        return list(entries)

    def _store(self, times: Floats, changes: Ints) -> None:
        if len(times) > MAX_BREAKPOINTS:
            raise RobcovError(
                f"The path exceeds {MAX_BREAKPOINTS:,} breakpoints. Raise λ or δ, or use fewer genes."
            )
        order = np.argsort(changes[:, 2], kind="stable")
        self._times, self._changes = times[order], changes.take(order, axis=0)
        self._offsets = np.searchsorted(self._changes[:, 2], np.arange(len(self._offsets)))

    def support_changes(self) -> SupportChanges:
        """Every known change in which entries are nonzero, each column's in the order of its path."""
        with progress.holding(self._lock):
            times, changes = self._times, self._changes
        slots, signs = np.divmod(changes[:, :2], 4)
        pivots, halves = np.nonzero(slots < len(self._reach))
        steps = np.where(signs[pivots, halves] == 1, -1, 1)
        return SupportChanges(times[pivots], slots[pivots, halves], changes[pivots, 2], steps)


_FAILURES = {
    pivots.INFEASIBLE: "Column {} has no solution: the covariance is singular, or its variances are far "
    "apart. Standardise the variables, add I/n, project with project_max_norm, or raise λ and δ.",
    pivots.NOT_OPTIMAL: "Column {} cannot be solved exactly: the covariance is ill-conditioned, or huge "
    "values nearly tie its variables. Standardise the variables, use a robust pilot, or raise λ and δ.",
}
