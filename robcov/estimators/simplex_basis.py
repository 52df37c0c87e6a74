"""The basis of one column's linear program, and how a pivot changes it.

Both stages of ACLIME are, for column v,

    minimise ‖ω‖₁  subject to  |Σω − e_v|_u ≤ t·w_u + τ·ω_v  for every u:

(6) has t = 0 and (8) has τ = 0. A basis is k nonzero coefficients and k tight constraints, each with a sign.
docs/methods.md derives the pivots.
"""

from typing import NamedTuple

import numpy as np

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.kernels import step


class Program(NamedTuple):
    sigma: Floats
    widths: Floats  # w
    tau: float
    column: int  # v


class Side(NamedTuple):
    """The primal or the dual half of a basis. The first three arrays follow the basis's order."""

    index: Ints  # the active coefficients, or the tight constraints
    sign: Floats
    value: Floats  # ω, or the multipliers, whose signs are opposite to their constraints'
    image: Floats  # the residual Σω − e_v, or the subgradient of ‖ω‖₁


@step
def combine_rows(matrix: Floats, rows: Ints, weights: Floats, k: int, out: Floats, size: int) -> None:
    """out = Σ weights[i] · matrix[rows[i]]. Four rows a pass, since stores limit this hottest loop."""
    for u in range(size):
        out[u] = 0.0
    for i in range(0, k, 4):
        second, third, fourth = min(i + 1, k - 1), min(i + 2, k - 1), min(i + 3, k - 1)
        a, b, c, d = rows[i], rows[second], rows[third], rows[fourth]
        wa, wb = weights[i], weights[second] * (i + 1 < k)
        wc, wd = weights[third] * (i + 2 < k), weights[fourth] * (i + 3 < k)
        for u in range(size):
            out[u] += wa * matrix[a, u] + wb * matrix[b, u] + wc * matrix[c, u] + wd * matrix[d, u]


@step
def multiply(inverse: Floats, vector: Floats, k: int, out: Floats) -> None:
    for j in range(k):
        total = 0.0
        for i in range(k):
            total += inverse[j, i] * vector[i]
        out[j] = total


@step
def entry(program: Program, constraint: int, sign: float, coefficient: int) -> float:
    """An entry of the basis matrix: Σ's, with τ·ω_v moved to the left."""
    return program.sigma[constraint, coefficient] - sign * program.tau * (coefficient == program.column)


@step
def eliminate(inverse: Floats, k: int, pivot: int, column: Floats, scratch: Floats) -> None:
    """The row operations that turn `column` into the unit vector at `pivot`."""
    scale = 1.0 / column[pivot]
    for i in range(k):
        scratch[i] = inverse[pivot, i] * scale
    for j in range(k):
        factor = column[j]
        for i in range(k):
            inverse[j, i] -= factor * scratch[i]
    for i in range(k):
        inverse[pivot, i] = scratch[i]


@step
def invert(program: Program, primal: Side, dual: Side, k: int, inverse: Floats, work: Floats) -> None:
    """Invert the basis matrix afresh by Gauss-Jordan elimination, reordering the constraints to pivot."""
    column, scratch = work[0], work[1]
    for i in range(k):
        for j in range(k):
            inverse[i, j] = entry(program, dual.index[i], dual.sign[i], primal.index[j])
    for j in range(k):
        largest = j
        for i in range(j + 1, k):
            if abs(inverse[i, j]) > abs(inverse[largest, j]):
                largest = i
        for i in range(k):
            inverse[j, i], inverse[largest, i] = inverse[largest, i], inverse[j, i]
        dual.index[j], dual.index[largest] = dual.index[largest], dual.index[j]
        dual.sign[j], dual.sign[largest] = dual.sign[largest], dual.sign[j]
        for i in range(k):
            column[i] = inverse[i, j]
            inverse[i, j] = i == j
        eliminate(inverse, k, j, column, scratch)


@step
def remove(side: Side, position: int, last: int) -> None:
    side.index[position] = side.index[last]
    side.sign[position] = side.sign[last]
    side.value[position] = side.value[last]


@step
def place(side: Side, position: int, index: int, sign: float) -> None:
    side.index[position] = index
    side.sign[position] = sign
    side.value[position] = 0.0


@step
def shrink_basis(
    primal: Side, dual: Side, k: int, inverse: Floats, coefficient: int, constraint: int, work: Floats
) -> None:
    """Drop one coefficient and one constraint, given by their positions."""
    column, last = work[0], k - 1
    for j in range(k):
        column[j] = inverse[j, constraint]
    eliminate(inverse, k, coefficient, column, work[1])
    for i in range(k):
        inverse[coefficient, i] = inverse[last, i]
    for j in range(k):
        inverse[j, constraint] = inverse[j, last]
    remove(primal, coefficient, last)
    remove(dual, constraint, last)


@step
def replace_coefficient(
    program: Program, dual: Side, k: int, inverse: Floats, position: int, coefficient: int, work: Floats
) -> None:
    column, entries = work[0], work[1]
    for i in range(k):
        entries[i] = entry(program, dual.index[i], dual.sign[i], coefficient)
    multiply(inverse, entries, k, column)
    eliminate(inverse, k, position, column, entries)


@step
def grow_basis(
    program: Program, primal: Side, dual: Side, k: int, inverse: Floats, counting: Ints, work: Floats
) -> None:
    """Border the inverse with the constraint at position k, and with its slack as a stand-in coefficient."""
    entries, row = work[0], work[1]
    for j in range(k):
        entries[j] = -entry(program, dual.index[k], dual.sign[k], primal.index[j])
    combine_rows(inverse, counting, entries, k, row, k)
    for i in range(k):
        inverse[k, i] = row[i]
        inverse[i, k] = 0.0
    inverse[k, k] = 1.0
