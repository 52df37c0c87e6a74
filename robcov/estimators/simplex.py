"""The parametric simplex method: follow each column's solution as t falls, one breakpoint a pivot."""

import numpy as np

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.kernels import inline, kernel, step
from robcov.estimators.lanes import NARROW, WIDE
from robcov.estimators.simplex_basis import (
    Program,
    Side,
    combine_rows,
    grow_basis,
    invert,
    multiply,
    place,
    replace_coefficient,
    shrink_basis,
)

PENDING, SOLVED, INFEASIBLE, NOT_OPTIMAL = 0, 1, 2, 3

TOLERANCE = 1e-9  # on the optimality conditions, relative to the size of the solution
_SMALLEST_RATE = 1e-9  # anything slower is rounding error, and would be a ruinous pivot
_TIED = 1e-12  # bounds this near are tied, and the fastest of them, the safest pivot, wins
_REFRESH_EVERY = 128
_MOST_STALLS = 100_000
_INDEX_BITS = (1 << 17) - 1


@inline
def change(slot: int, sign: float) -> int:
    """Encode that a coefficient (slot u) or a constraint (slot p + u) takes a sign; 0 is out of the basis."""
    return 4 * slot + int(sign) + 1


@inline
def urgency(rate: float, room: float, tied: float, index: int) -> int:
    """rate / room with the index in its last bits: the largest integer, which vectorises, is the argmax."""
    ratio = np.float64((rate - _SMALLEST_RATE) / max(room, tied))
    return (int(ratio.view(np.int64)) & ~_INDEX_BITS) | index


@inline
def first_to_vanish(side: Side, k: int, tied: Floats, orientation: float) -> int:
    best = 0
    for i in range(k):
        sign = orientation * side.sign[i]
        best = max(best, urgency(-sign * side.direction[i], sign * side.value[i], tied[i], i))
    return best


@inline
def first_to_bind(
    image: Floats,
    slope: Floats,
    widths: Floats,
    t: float,
    dt: float,
    extra: float,
    dextra: float,
    tied: Floats,
) -> int:
    """Which |image[u]| first meets its bound t·widths[u] + extra: index 2u from below, 2u + 1 from above."""
    best = 0
    for u in range(len(image)):
        bound, closing = t * widths[u] + extra, -(dt * widths[u] + dextra)
        upper = urgency(closing + slope[u], bound - image[u], tied[u], 2 * u)
        lower = urgency(closing - slope[u], bound + image[u], tied[u], 2 * u + 1)
        best = max(best, max(upper, lower))
    return best


@inline
def advance(side: Side, slope: Floats, k: int, length: float) -> None:
    for i in range(k):
        side.value[i] += length * side.direction[i]
    for u in range(len(slope)):
        side.image[u] += length * slope[u]


@inline
def own_entry(program: Program, primal: Side, values: Floats, k: int) -> float:
    """τ times the entry of `values` that belongs to ω_v."""
    total = 0.0
    for j in range(k if program.tau else 0):
        total += values[j] * (primal.members[j] == program.column)
    return program.tau * total


@inline
def subgradient(program: Program, dual: Side, multipliers: Floats, k: int, out: Floats) -> None:
    combine_rows(program.sigma, dual.members, multipliers, k, out, len(out))
    for i in range(k if program.tau else 0):
        out[program.column] -= program.tau * dual.sign[i] * multipliers[i]


@inline
def refresh(
    program: Program,
    primal: Side,
    dual: Side,
    k: int,
    inverse: Floats,
    t: float,
    counting: Ints,
    work: Floats,
) -> bool:
    """Solve the basis at t from scratch, and tell whether every optimality condition holds."""
    invert(program, primal, dual, k, inverse, work)
    bounds = work[0]
    for i in range(k):
        bounds[i] = -dual.sign[i] * program.widths[dual.members[i]]
    multiply(inverse, bounds, k, primal.direction)
    for i in range(k):
        bounds[i] = (dual.members[i] == program.column) - t * bounds[i]
    multiply(inverse, bounds, k, primal.value)
    combine_rows(program.sigma, primal.members, primal.value, k, primal.image, len(primal.image))
    primal.image[program.column] -= 1.0
    combine_rows(inverse, counting, primal.sign, k, dual.value, k)
    subgradient(program, dual, dual.value, k, dual.image)

    extra = own_entry(program, primal, primal.value, k)
    primal_slack = dual_slack = TOLERANCE
    for i in range(k):
        primal_slack += TOLERANCE * abs(primal.value[i])
        dual_slack += TOLERANCE * abs(dual.value[i])
    held = 0
    for u in range(len(primal.image)):
        held += abs(primal.image[u]) <= t * program.widths[u] + extra + primal_slack
        held += abs(dual.image[u]) <= 1 + dual_slack
    for i in range(k):
        u = dual.members[i]
        held += dual.sign[i] * primal.image[u] >= t * program.widths[u] + extra - primal_slack
        held += primal.sign[i] * dual.image[primal.members[i]] >= 1 - dual_slack
        held += primal.sign[i] * primal.value[i] >= -primal_slack
        held += dual.sign[i] * dual.value[i] <= dual_slack
    return held == 2 * len(primal.image) + 4 * k


@inline
def primal_step(
    program: Program,
    primal: Side,
    dual: Side,
    k: int,
    t: float,
    tied: Floats,
    slope: Floats,
) -> tuple[float, int, int]:
    """Lower t until a coefficient vanishes or a constraint binds: (fall in t, its position or −1, index)."""
    direction = primal.direction
    combine_rows(program.sigma, primal.members, direction, k, slope, len(slope))
    extra, dextra = own_entry(program, primal, primal.value, k), own_entry(program, primal, direction, k)
    for i in range(k):  # exactly, so that rounding cannot make a tight constraint bind again
        slope[dual.members[i]] = dual.sign[i] * (dextra - program.widths[dual.members[i]])
    vanishing = first_to_vanish(primal, k, tied, 1.0)
    binding = first_to_bind(primal.image, slope, program.widths, t, -1.0, extra, dextra, tied)
    if max(vanishing, binding) == 0:
        return np.inf, -1, -1
    index, position = max(vanishing, binding) & _INDEX_BITS, -1
    if vanishing >= binding:
        position, fall = index, -primal.value[index] / direction[index]
    else:
        u, sign = index // 2, 1.0 - 2 * (index % 2)
        room = t * program.widths[u] + extra - sign * primal.image[u]
        fall = room / (program.widths[u] - dextra + sign * slope[u])
    fall = max(fall, 0.0)
    advance(primal, slope, k, fall)
    return fall, position, index


@inline
def dual_step(
    program: Program,
    primal: Side,
    dual: Side,
    k: int,
    inverse: Floats,
    freed: int,
    ones: Floats,
    tied: Floats,
    slope: Floats,
) -> tuple[int, int]:
    """Free one coefficient until a multiplier vanishes or a coefficient enters: (position or −1, index)."""
    direction = dual.direction
    for i in range(k):
        direction[i] = -primal.sign[freed] * inverse[freed, i]
    subgradient(program, dual, direction, k, slope)
    for j in range(k):
        if primal.members[j] >= 0:
            slope[primal.members[j]] = -primal.sign[j] * (j == freed)
    vanishing = first_to_vanish(dual, k, tied, -1.0)
    entering = first_to_bind(dual.image, slope, ones, 1.0, 0.0, 0.0, 0.0, tied)
    if max(vanishing, entering) == 0:
        return -1, -1
    index, position = max(vanishing, entering) & _INDEX_BITS, -1
    if vanishing >= entering:
        position, length = index, -dual.value[index] / direction[index]
    else:
        length = (1.0 - 2 * (index % 2) - dual.image[index // 2]) / slope[index // 2]
    advance(dual, slope, k, max(length, 0.0))
    return position, index


@inline
def load_basis(signs: Floats, offset: int, side: Side) -> int:
    k = 0
    for u in range(len(signs) // 2):
        if signs[offset + u] != 0:
            place(side, k, u, signs[offset + u])
            k += 1
    return k


@step
def aligned_zeros(rows: int, columns: int) -> Floats:
    """Zeros that start on a cache line, with room to read a run of lanes past the end."""
    memory = np.zeros(rows * columns + 2 * WIDE)
    start = -np.int64(memory.ctypes.data) % 64 // 8
    return memory[start : start + rows * columns].reshape((rows, columns))


@kernel
def follow_columns(
    sigma: Floats,
    widths: Floats,
    tau: float,
    targets: Floats,
    reach: Floats,
    status: Ints,
    offsets: Ints,
    times: Floats,
    changes: Ints,
    start: int,
    stop: int,
    new_times: Floats,
    new_changes: Ints,
    entries: Ints,
    values: Floats,
) -> tuple[int, int]:
    """Solve the pending columns of `range(start, stop)` at their `targets`, extending their paths as needed.

    Column v's known breakpoints are `offsets[v]:offsets[v + 1]`, and its path is known down to `reach[v]`.
    Updates `reach` and `status`, and returns how many new breakpoints (t; column and two changes) and
    nonzero entries (column × p + row; value) it wrote. Columns stay pending once `new_times` is full.
    """
    p, width = sigma.shape
    floats, work = aligned_zeros(11, width + WIDE), aligned_zeros(2, width + WIDE)
    integers, signs, inverse = np.empty((3, p + 1), np.int64), np.empty(2 * p), aligned_zeros(0, 0)
    primal = Side(integers[0], floats[0], floats[1], floats[2], floats[3, :width])
    dual = Side(integers[1], floats[4], floats[5], floats[6], floats[7, :width])
    counting, ones, slope, tied = integers[2], floats[8, :width], floats[9, :width], floats[10]
    for u in range(p + 1):
        counting[u] = u
    for u in range(width):
        ones[u] = 1.0
    n_breakpoints = n_entries = 0

    for v in range(start, stop):
        if status[v] != PENDING:
            continue
        program, target = Program(sigma, widths, tau, v), targets[v]
        for u in range(p):
            signs[u], signs[p + u] = 0.0, 0.0
        for i in range(offsets[v], offsets[v + 1]):
            if times[i] > target:
                for code in (changes[i, 0], changes[i, 1]):
                    signs[code // 4] = code % 4 - 1
        t, stalls = max(reach[v], target), 0

        while status[v] == PENDING and (t == target or n_breakpoints < len(new_times)):
            k = load_basis(signs, 0, primal)
            load_basis(signs, p, dual)
            if len(inverse) < k + 2 * NARROW:
                inverse = aligned_zeros(k + 2 * WIDE, (k + 2 * WIDE | 15) + 9)
            is_optimal = refresh(program, primal, dual, k, inverse, t, counting, work)
            if t == target or stalls > _MOST_STALLS:
                status[v] = SOLVED if is_optimal and t == target else NOT_OPTIMAL
                break
            for u in range(width + 1):  # a path that stalls breaks its ties afresh, so that it cannot cycle
                tied[u] = _TIED * (1 + (((u + 1) * stalls * 2654435761 >> 12) & 255) * (stalls > 32))

            for _ in range(min(_REFRESH_EVERY, len(new_times) - n_breakpoints)):
                if k == len(inverse):
                    break
                fall, freed, index = primal_step(program, primal, dual, k, t, tied, slope)
                if t - fall <= target:
                    t = target
                    break
                stalls = 0 if fall > _TIED * t else stalls + 1
                t -= fall
                if freed >= 0:
                    first = change(primal.members[freed], 0.0)
                else:
                    sign = 1.0 - 2 * (index % 2)
                    first = change(p + index // 2, sign)
                    place(dual, k, index // 2, sign)
                    place(primal, k, -1, sign)
                    grow_basis(program, primal, dual, k, inverse, counting, work)
                    freed, k = k, k + 1

                released, index = dual_step(program, primal, dual, k, inverse, freed, ones, tied, slope)
                if index < 0:
                    status[v] = INFEASIBLE
                    break
                if released >= 0:
                    second = change(p + dual.members[released], 0.0)
                    shrink_basis(primal, dual, k, inverse, freed, released, work)
                    k -= 1
                else:
                    sign = 1.0 - 2 * (index % 2)
                    second = change(index // 2, sign)
                    replace_coefficient(program, primal, dual, k, inverse, freed, index // 2, work)
                    place(primal, freed, index // 2, sign)

                signs[first // 4] = first % 4 - 1
                signs[second // 4] = second % 4 - 1
                new_times[n_breakpoints], new_changes[n_breakpoints, 2] = t, v
                new_changes[n_breakpoints, 0], new_changes[n_breakpoints, 1] = first, second
                n_breakpoints += 1
            reach[v] = t

        if status[v] == SOLVED:
            largest = 0.0
            for j in range(k):
                largest = max(largest, abs(primal.value[j]))
            for j in range(k):
                if primal.sign[j] * primal.value[j] > _TIED * largest:  # a tie can leave a zero in the basis
                    entries[n_entries], values[n_entries] = v * p + primal.members[j], primal.value[j]
                    n_entries += 1
    return n_breakpoints, n_entries
