"""The covariance from Kendall's τ, for all pairs of columns.

Whether one sample exceeds another is one bit, so an exclusive or and a bit count compare two variables on
64 pairs of samples at once.
"""

import math
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import scipy
from numba import types
from numba.extending import intrinsic

from robcov import progress
from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.kernels import kernel, step
from robcov.parallel import run_slices

BITS = 64
HALF = BITS // 2
SORTING_WINS = 30_000  # samples, from which n log n steps a pair beat n² / 128
TASK = "Comparing ranks"
# The series of sin(πτ / 2), exact to rounding for |τ| ≤ 1. With few samples, calls of sin took half the time.
SINE = tuple((-1) ** k * (math.pi / 2) ** (2 * k + 1) / math.factorial(2 * k + 1) for k in range(11))


def kendall_covariance(X: Floats, deviations: Floats) -> Floats:
    """sin(πτ_b / 2) between standard deviations; τ_b allows for ties, and is 0 for a constant column."""
    n, p = X.shape
    ranks = _dense_ranks(X)
    highest = ranks.max(axis=1)
    if n >= SORTING_WINS:
        matrix = _tau_by_sorting(ranks, np.flatnonzero(highest))
    else:
        matrix = np.zeros((p, p))
        run_slices(partial(_sum_sign_products, ranks, highest < n - 1, matrix), p, 256, TASK)
    _to_covariance(matrix, 1 / np.sqrt(np.maximum(matrix.diagonal(), 1)), deviations)
    return matrix


def _dense_ranks(X: Floats) -> Ints:
    """A row a variable: 0 for its lowest value, 1 for the next, and so on."""
    columns = np.ascontiguousarray(X.T)
    order = np.argsort(columns) + np.arange(0, X.size, len(X))[:, None]
    ordered = columns.ravel()[order]
    ranks = np.zeros(X.size, dtype=np.int64)
    ranks[order[:, 1:]] = np.cumsum(ordered[:, 1:] > ordered[:, :-1], axis=1)
    return ranks.reshape(columns.shape)


def _tau_by_sorting(ranks: Ints, varying: Ints) -> Floats:
    tau = np.eye(len(ranks))
    for u, v in combinations(varying, 2):
        progress.report(TASK, u / len(ranks))
        tau[u, v] = scipy.stats.kendalltau(ranks[u], ranks[v]).statistic
    return tau


def _count_instruction(_: Any, word: Any) -> Any:
    return types.int64(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_bit_count: Any = intrinsic(_count_instruction)


@step
def _pack_signs(ranks: Ints, first: int, below: Ints, greater: Ints, unequal: Ints) -> None:
    """Compare each sample with those of the `BITS` samples from `first` that precede it."""
    n = len(ranks)
    for rank in range(n + 1):
        below[rank] = 0
    for bit in range(min(BITS, n - first)):
        below[ranks[first + bit] + 1] |= 1 << bit
    for rank in range(n):
        below[rank + 1] |= below[rank]
    for word in range(len(greater)):
        greater[word] = unequal[word] = 0
    for i in range(n - first):
        earlier = (1 << i) - 1 if i < BITS else -1
        # The first samples have few predecessors, which fit into the spare bits of the next ones' words.
        word, shift = (HALF - 1 - i, BITS - 1 - i) if i < HALF else (i - HALF, 0)
        rank = ranks[first + i]
        greater[word] |= (below[rank] & earlier) << shift
        unequal[word] |= ((below[rank] | ~below[rank + 1]) & earlier) << shift


@kernel
def _sum_sign_products(ranks: Ints, tied: Mask, sums: Floats, start: int, stop: int) -> None:
    """Concordant less discordant pairs of samples, for variables `start` to `stop` and all later ones."""
    p, n = ranks.shape
    below = np.empty(n + 1, np.int64)
    for first in range(0, n, BITS):
        words = max((n - first - 1) // HALF, 1) * HALF  # padded, so that vector loops leave no remainder
        greater, unequal = np.empty((p, words), np.int64), np.empty((p, words), np.int64)
        for u in range(start, p):
            _pack_signs(ranks[u], first, below, greater[u], unequal[u])
        width = min(BITS, n - first)
        pairs = width * (width - 1) // 2 + width * (n - first - width)
        for u in range(start, stop):
            for v in range(u, p):
                compared, discordant = 0, 0
                if tied[u] or tied[v]:
                    for i in range(words):
                        both = unequal[u, i] & unequal[v, i]
                        compared += _bit_count(both)
                        discordant += _bit_count(both & (greater[u, i] ^ greater[v, i]))
                else:
                    compared = pairs
                    for i in range(words):
                        discordant += _bit_count(greater[u, i] ^ greater[v, i])
                sums[u, v] += compared - 2 * discordant


@kernel
def _to_covariance(sums: Floats, scale: Floats, deviations: Floats) -> None:
    """In place, from the upper triangle; `scale` on both sides turns the sums into τ."""
    for u in range(len(sums)):
        row, scales, others = sums[u, u:], scale[u:], deviations[u:]
        for v in range(len(row)):
            tau = row[v] * scales[0] * scales[v]
            series = 0.0
            for k in range(len(SINE)):
                series = series * tau * tau + SINE[len(SINE) - 1 - k]
            row[v] = min(max(tau * series, -1.0), 1.0) * others[0] * others[v]
        row[0] = others[0] ** 2
        for v in range(u):
            sums[u, v] = sums[v, u]
