"""The two ratio tests of a pivot, and the check of the optimality conditions."""

import numpy as np

from robcov.estimators.aclime.simplex.basis import Program, Side, combine_rows, invert, multiply
from robcov.estimators.arrays import Floats, Ints
from robcov.kernels import inline

TOLERANCE = 1e-9  # on the optimality conditions, relative to the size of the solution
SMALLEST_RATE = 1e-9  # anything slower is rounding error, and would be a ruinous pivot
_INDEX_BITS = (1 << 17) - 1


@inline
def rounding_noise(program: Program, primal: Side, k: int) -> float:
    """The error in a rate. It is large in a nearly singular basis, as nearly tied variables give."""
    speed = 0.0
    for i in range(k):
        u = primal.members[i]
        speed += abs(primal.direction[i]) * program.sigma[u, u]  # so that a small unit is no sign of it
    return SMALLEST_RATE + 1e-14 * speed


@inline
def urgency(rate: float, room: float, tied: float, index: int) -> int:
    """rate / room with the index in its last bits: the largest integer, which vectorises, is the argmax."""
    ratio = np.float64(rate / max(room, tied))
    return (int(ratio.view(np.int64)) & ~_INDEX_BITS) | index


@inline
def first_to_vanish(side: Side, k: int, noise: float, tied: Floats, orientation: float) -> int:
    best = 0
    for i in range(k):
        sign = orientation * side.sign[i]
        rate, room = -sign * side.direction[i] - noise, sign * side.value[i]
        # Ties go by the variable, since its position depends on where earlier requests ended.
        best = max(best, urgency(rate, room, tied[i], side.members[i]))
    return best


@inline
def position_of(side: Side, k: int, index: int) -> int:
    position = 0
    for i in range(k):
        position += i * (side.members[i] == index)
    return position


@inline
def first_to_bind(
    image: Floats,
    slope: Floats,
    widths: Floats,
    t: float,
    dt: float,
    extra: float,
    dextra: float,
    noise: float,
    tied: Floats,
) -> int:
    """Which |image[u]| first meets its bound t·widths[u] + extra: index 2u from below, 2u + 1 from above."""
    best = 0
    for u in range(len(image)):
        bound, closing = t * widths[u] + extra, -(dt * widths[u] + dextra)
        from_above = closing * image[u] + bound * slope[u] < 0  # which of its two bounds comes first
        sign = -1.0 if from_above else 1.0
        rate, room = closing + sign * slope[u] - noise, bound - sign * image[u]
        best = max(best, urgency(rate, room, tied[u], 2 * u + from_above))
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
    combine_rows(program.sigma, dual.members, multipliers, k, out, len(out), backwards=True)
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
    noise: float,
    tied: Floats,
    slope: Floats,
) -> tuple[float, int, int]:
    """Lower t until a coefficient vanishes or a constraint binds: (fall in t, its position or −1, index)."""
    direction = primal.direction
    combine_rows(program.sigma, primal.members, direction, k, slope, len(slope))
    extra, dextra = own_entry(program, primal, primal.value, k), own_entry(program, primal, direction, k)
    for i in range(k):  # exactly, so that rounding cannot make a tight constraint bind again
        slope[dual.members[i]] = dual.sign[i] * (dextra - program.widths[dual.members[i]])
    vanishing = first_to_vanish(primal, k, noise, tied, 1.0)
    binding = first_to_bind(primal.image, slope, program.widths, t, -1.0, extra, dextra, noise, tied)
    if max(vanishing, binding) == 0:
        return np.inf, -1, -1
    index, position = max(vanishing, binding) & _INDEX_BITS, -1
    if vanishing >= binding:
        position = position_of(primal, k, index)
        fall = -primal.value[position] / direction[position]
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
    noise: float,
    tied: Floats,
    slope: Floats,
) -> tuple[int, int]:
    """Free one coefficient until a multiplier vanishes or a coefficient enters: (position or −1, index)."""
    direction = dual.direction
    for i in range(k):
        direction[i] = -primal.sign[freed] * inverse[freed, i]
    subgradient(program, dual, direction, k, slope)
    for j in range(k):
        slope[primal.members[j]] = -primal.sign[j] * (j == freed)
    vanishing = first_to_vanish(dual, k, noise, tied, -1.0)
    entering = first_to_bind(dual.image, slope, ones, 1.0, 0.0, 0.0, 0.0, noise, tied)
    if max(vanishing, entering) == 0:
        return -1, -1
    index, position = max(vanishing, entering) & _INDEX_BITS, -1
    if vanishing >= entering:
        position = position_of(dual, k, index)
        length = -dual.value[position] / direction[position]
    else:
        length = (1.0 - 2 * (index % 2) - dual.image[index // 2]) / slope[index // 2]
    advance(dual, slope, k, max(length, 0.0))
    return position, index
