"""The parametric simplex method: follow each column's solution as t falls, one breakpoint a pivot."""

from typing import NamedTuple

import numpy as np

from robcov.estimators.aclime.simplex.basis import (
    Program,
    Side,
    grow_basis,
    place,
    replace_coefficient,
    shrink_basis,
)
from robcov.estimators.aclime.simplex.ratio_tests import (
    SMALLEST_RATE,
    dual_step,
    primal_step,
    refresh,
    rounding_noise,
)
from robcov.estimators.aclime.simplex.simd import NARROW, WIDE, aligned_zeros
from robcov.estimators.arrays import Floats, Ints
from robcov.kernels import inline, kernel, step

PENDING, SOLVED, INFEASIBLE, NOT_OPTIMAL = 0, 1, 2, 3

_TIED = 1e-12  # bounds this near are tied, and the fastest of them, the safest pivot, wins
_REFRESH_EVERY = 128  # pivots, and 8 more for each coefficient, since a refresh costs as much as k of them
_MOST_STALLS = 100_000


class Columns(NamedTuple):
    """For each column: the t that is wanted, the t down to which its path is known, and how it has ended."""

    targets: Floats
    reach: Floats
    status: Ints


class Breakpoints(NamedTuple):
    times: Floats
    changes: Ints  # for each, two of `change`, and its column


class Solutions(NamedTuple):
    """The nonzero entries of a p × p solution, at `positions` of column × p + row."""

    positions: Ints
    values: Floats


class Workspace(NamedTuple):
    primal: Side
    dual: Side
    signs: Floats  # of each slot of `change`
    counting: Ints  # 0, 1, 2, ...
    ones: Floats
    slope: Floats
    tied: Floats
    scratch: Floats


@inline
def change(slot: int, sign: float) -> int:
    """Encode that a coefficient (slot u) or a constraint (slot p + u) takes a sign; 0 is out of the basis."""
    return 4 * slot + int(sign) + 1


@inline
def load_basis(signs: Floats, offset: int, side: Side) -> int:
    k = 0
    for u in range(len(signs) // 2):
        if signs[offset + u] != 0:
            place(side, k, u, signs[offset + u])
            k += 1
    return k


@step
def make_workspace(p: int, width: int) -> Workspace:
    floats, integers = aligned_zeros(11, width + WIDE), np.empty((3, p + 1), np.uint32)
    primal = Side(integers[0], floats[0], floats[1], floats[2], floats[3, :width])
    dual = Side(integers[1], floats[4], floats[5], floats[6], floats[7, :width])
    for u in range(p + 1):
        integers[2, u] = u
    for u in range(width):
        floats[8, u] = 1.0
    vectors = integers[2], floats[8, :width], floats[9, :width], floats[10]
    return Workspace(primal, dual, np.empty(2 * p), *vectors, aligned_zeros(2, width + WIDE))


@inline
def apply_changes(path: Breakpoints, index: int, signs: Floats) -> None:
    for code in (path.changes[index, 0], path.changes[index, 1]):
        signs[code // 4] = code % 4 - 1


@inline
def pivot(
    program: Program, space: Workspace, inverse: Floats, k: int, freed: int, index: int, noise: float
) -> tuple[int, int, int]:
    """Change the basis where `primal_step` ended. Return its new size, or −1 if none, and the two changes."""
    primal, dual, p = space.primal, space.dual, len(program.sigma)
    if freed >= 0:
        first = change(primal.members[freed], 0.0)
    else:
        sign = 1.0 - 2 * (index % 2)
        first = change(p + index // 2, sign)
        place(dual, k, index // 2, sign)
        place(primal, k, len(space.ones), sign)  # the slack, as a variable past the last
        grow_basis(program, primal, dual, k, inverse, space.counting, space.scratch)
        freed, k = k, k + 1
    released, index = dual_step(
        program, primal, dual, k, inverse, freed, space.ones, noise, space.tied, space.slope
    )
    if index < 0:
        return -1, 0, 0
    if released >= 0:
        second = change(p + dual.members[released], 0.0)
        shrink_basis(primal, dual, k, inverse, freed, released, space.scratch)
        return k - 1, first, second
    sign = 1.0 - 2 * (index % 2)
    replace_coefficient(program, primal, dual, k, inverse, freed, index // 2, space.scratch)
    place(primal, freed, index // 2, sign)
    return k, first, change(index // 2, sign)


@inline
def write_solution(primal: Side, k: int, offset: int, out: Solutions, n_entries: int) -> int:
    largest = 0.0
    for j in range(k):
        largest = max(largest, abs(primal.value[j]))
    for j in range(k):
        if primal.sign[j] * primal.value[j] > _TIED * largest:  # a tie can leave a zero in the basis
            out.positions[n_entries], out.values[n_entries] = offset + primal.members[j], primal.value[j]
            n_entries += 1
    return n_entries


@step
def follow_column(
    program: Program, columns: Columns, space: Workspace, new: Breakpoints, n_new: int
) -> tuple[int, int]:
    """Pivot from the basis in `space.signs` towards the target. Return `n_new` and the size of the basis."""
    v, primal, dual, tied, status = program.column, space.primal, space.dual, space.tied, columns.status
    target, inverse = columns.targets[v], aligned_zeros(0, 0)
    t, k, stalls = max(columns.reach[v], target), 0, 0
    while status[v] == PENDING and (t == target or n_new < len(new.times)):
        k = load_basis(space.signs, 0, primal)
        load_basis(space.signs, len(program.sigma), dual)
        if len(inverse) < k + 2 * NARROW:
            inverse = aligned_zeros(k + 2 * WIDE, (k + 2 * WIDE | 15) + 9)
        is_optimal = refresh(program, primal, dual, k, inverse, t, space.counting, space.scratch)
        if t == target or stalls > _MOST_STALLS:
            status[v] = SOLVED if is_optimal and t == target else NOT_OPTIMAL
            break
        for u in range(len(space.ones) + 1):  # a path that stalls breaks its ties afresh, so it cannot cycle
            tied[u] = _TIED * (1 + (((u + 1) * stalls * 2654435761 >> 12) & 255) * (stalls > 32))

        for n_pivots in range(len(new.times) - n_new):
            if k == len(inverse) or n_pivots >= _REFRESH_EVERY + 8 * k:
                break
            noise = rounding_noise(program, primal, k)
            fall, freed, index = primal_step(program, primal, dual, k, t, noise, tied, space.slope)
            if t - fall <= target:
                t = target
                break
            stalls = 0 if fall > _TIED * t else stalls + 1
            t -= fall
            k, new.changes[n_new, 0], new.changes[n_new, 1] = pivot(
                program, space, inverse, k, freed, index, noise
            )
            if k < 0:
                status[v] = INFEASIBLE
                break
            new.times[n_new], new.changes[n_new, 2] = t, v
            apply_changes(new, n_new, space.signs)
            n_new += 1
            if noise > 10 * SMALLEST_RATE:  # the update has lost digits
                break
        columns.reach[v] = t
    return n_new, k


@kernel
def follow_columns(
    first: Program,
    stop: int,
    columns: Columns,
    offsets: Ints,
    known: Breakpoints,
    new: Breakpoints,
    out: Solutions,
) -> tuple[int, int]:
    """Solve the pending columns from `first` up to `stop`, and count the new breakpoints and entries.

    Column v's `known` breakpoints are `offsets[v]:offsets[v + 1]`. Columns stay pending once `new` is full.
    """
    p, space, n_new, n_entries = len(first.sigma), make_workspace(*first.sigma.shape), 0, 0
    for v in range(first.column, stop):
        if columns.status[v] != PENDING:
            continue
        for slot in range(2 * p):
            space.signs[slot] = 0.0
        for index in range(offsets[v], offsets[v + 1]):
            if known.times[index] > columns.targets[v]:
                apply_changes(known, index, space.signs)
        n_new, k = follow_column(Program(first.sigma, first.widths, first.tau, v), columns, space, new, n_new)
        if columns.status[v] == SOLVED:
            n_entries = write_solution(space.primal, k, v * p, out, n_entries)
    return n_new, n_entries
