"""The basis of one column's linear program, and how a pivot changes it.

Both stages of ACLIME are, for column v,

    minimise ‖ω‖₁  subject to  |Σω − e_v|_u ≤ t·w_u + τ·ω_v  for every u:

(6) has t = 0 and (8) has τ = 0. A basis is k nonzero coefficients and k tight constraints, each with a sign.
docs/methods.md derives the pivots.
"""

from typing import NamedTuple

from robcov.estimators.aclime.simplex.simd import NARROW, WIDE, add_product, lane_sum, load, repeat, store
from robcov.estimators.arrays import Floats, Ints
from robcov.kernels import inline

_SHORT_ROW = 512


class Program(NamedTuple):
    sigma: Floats
    widths: Floats  # w
    tau: float
    column: int  # v


class Side(NamedTuple):
    """The primal or the dual half of a basis. All but `image` follow the basis's order."""

    members: Ints  # the active coefficients, or the tight constraints; unsigned, which indexes faster
    sign: Floats
    value: Floats  # ω, or the multipliers, whose signs are opposite to their constraints'
    direction: Floats  # how `value` moves in a step
    image: Floats  # the residual Σω − e_v, or the subgradient of ‖ω‖₁


@inline
def stream_rows(matrix: Floats, rows: Ints, weights: Floats, k: int, out: Floats, size: int) -> None:
    """As `combine_rows`, four rows at a time and from end to end: faster once they outgrow the cache."""
    for u in range(0, size, WIDE):
        store(out, u, repeat(0.0, WIDE))
    store(weights, k, repeat(0.0, NARROW))
    for i in range(0, k, 4):
        four = (rows[i], rows[min(i + 1, k - 1)], rows[min(i + 2, k - 1)], rows[min(i + 3, k - 1)])
        factors = (weights[i], weights[i + 1], weights[i + 2], weights[i + 3])
        for u in range(0, size, NARROW):
            part = load(out, u, NARROW)
            for j in range(4):
                part = add_product(part, repeat(factors[j], NARROW), load(matrix, (four[j], u), NARROW))
            store(out, u, part)


@inline
def combine_rows(
    matrix: Floats, rows: Ints, weights: Floats, k: int, out: Floats, size: int, backwards: bool = False
) -> None:
    """out[:size] = Σ weights[i] · matrix[rows[i], :size]. `backwards` starts on what is still cached."""
    if size > _SHORT_ROW:
        stream_rows(matrix, rows, weights, k, out, size)
        return
    for done in range(0, size, WIDE):
        u, total = size - WIDE - done if backwards else done, repeat(0.0, WIDE)
        for i in range(k):
            total = add_product(total, repeat(weights[i], WIDE), load(matrix, (rows[i], u), WIDE))
        store(out, u, total)


@inline
def multiply(inverse: Floats, vector: Floats, k: int, out: Floats) -> None:
    store(vector, k, repeat(0.0, NARROW))
    for j in range(k):
        total = repeat(0.0, NARROW)
        for i in range(0, k, NARROW):
            total = add_product(total, load(inverse, (j, i), NARROW), load(vector, i, NARROW))
        out[j] = lane_sum(total)


@inline
def entry(program: Program, constraint: int, sign: float, coefficient: int) -> float:
    """An entry of the basis matrix: Σ's, with τ·ω_v moved to the left."""
    return program.sigma[constraint, coefficient] - sign * program.tau * (coefficient == program.column)


@inline
def eliminate(inverse: Floats, k: int, pivot: int, column: Floats) -> None:
    """The row operations that turn `column` into the unit vector at `pivot`."""
    zeros, scale = repeat(0.0, NARROW), 1.0 / column[pivot]
    store(inverse, (pivot, k), zeros)
    for i in range(0, k, NARROW):
        scaled = add_product(zeros, repeat(-scale, NARROW), load(inverse, (pivot, i), NARROW))
        for j in range(k):
            store(
                inverse, (j, i), add_product(load(inverse, (j, i), NARROW), repeat(column[j], NARROW), scaled)
            )
        store(inverse, (pivot, i), add_product(zeros, repeat(-1.0, NARROW), scaled))


@inline
def exchange(primal: Side, k: int, inverse: Floats, pivot: int, column: Floats) -> None:
    """Eliminate in the inverse, and alike in ω's direction, which is the inverse times a fixed vector."""
    eliminate(inverse, k, pivot, column)
    moved = primal.direction[pivot] / column[pivot]
    for j in range(k):
        primal.direction[j] -= moved * column[j]
    primal.direction[pivot] = moved


@inline
def invert(program: Program, primal: Side, dual: Side, k: int, inverse: Floats, work: Floats) -> None:
    """Invert the basis matrix afresh by Gauss-Jordan elimination, reordering the constraints to pivot."""
    column = work[0]
    for i in range(k):
        for j in range(k):
            inverse[i, j] = entry(program, dual.members[i], dual.sign[i], primal.members[j])
    for j in range(k):
        largest = j
        for i in range(j + 1, k):
            if abs(inverse[i, j]) > abs(inverse[largest, j]):
                largest = i
        for i in range(0, k, NARROW):
            displaced = load(inverse, (j, i), NARROW)
            store(inverse, (j, i), load(inverse, (largest, i), NARROW))
            store(inverse, (largest, i), displaced)
        dual.members[j], dual.members[largest] = dual.members[largest], dual.members[j]
        dual.sign[j], dual.sign[largest] = dual.sign[largest], dual.sign[j]
        for i in range(k):
            column[i] = inverse[i, j]
            inverse[i, j] = i == j
        eliminate(inverse, k, j, column)


@inline
def remove(side: Side, position: int, last: int) -> None:
    side.members[position] = side.members[last]
    side.sign[position] = side.sign[last]
    side.value[position] = side.value[last]
    side.direction[position] = side.direction[last]


@inline
def place(side: Side, position: int, index: int, sign: float) -> None:
    side.members[position] = index
    side.sign[position] = sign
    side.value[position] = 0.0


@inline
def shrink_basis(
    primal: Side, dual: Side, k: int, inverse: Floats, coefficient: int, constraint: int, work: Floats
) -> None:
    """Drop one coefficient and one constraint, given by their positions."""
    column, last = work[0], k - 1
    for j in range(k):
        column[j] = inverse[j, constraint]
    exchange(primal, k, inverse, coefficient, column)
    for i in range(k):
        inverse[coefficient, i] = inverse[last, i]
    for j in range(k):
        inverse[j, constraint] = inverse[j, last]
    remove(primal, coefficient, last)
    remove(dual, constraint, last)


@inline
def replace_coefficient(
    program: Program,
    primal: Side,
    dual: Side,
    k: int,
    inverse: Floats,
    position: int,
    coefficient: int,
    work: Floats,
) -> None:
    column, entries = work[0], work[1]
    for i in range(k):
        entries[i] = entry(program, dual.members[i], dual.sign[i], coefficient)
    multiply(inverse, entries, k, column)
    exchange(primal, k, inverse, position, column)


@inline
def grow_basis(
    program: Program, primal: Side, dual: Side, k: int, inverse: Floats, counting: Ints, work: Floats
) -> None:
    """Border the inverse with the constraint at position k, and with its slack as a stand-in coefficient."""
    entries, row = work[0], work[1]
    slack_direction = -dual.sign[k] * program.widths[dual.members[k]]
    for j in range(k):
        entries[j] = -entry(program, dual.members[k], dual.sign[k], primal.members[j])
        slack_direction += entries[j] * primal.direction[j]
    primal.direction[k] = slack_direction
    combine_rows(inverse, counting, entries, k, row, k)
    for i in range(k):
        inverse[k, i] = row[i]
        inverse[i, k] = 0.0
    inverse[k, k] = 1.0
