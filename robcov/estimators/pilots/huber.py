"""The adaptive Huber pilot of section 4.2."""

import numpy as np

from robcov.estimators.arrays import Floats, check_number
from robcov.estimators.pilots.base import NamedPilot, PilotCovariance
from robcov.estimators.scaling import column_medians, rate
from robcov.kernels import kernel, step
from robcov.parallel import run_slices

_SLICE_WORK = 4_000_000  # products in a slice


def huber_threshold(n_samples: int, n_features: int, k: float, epsilon: float = 2.0) -> float:
    """H = K (n / log p)^(2 / (2 + ε)), which is K √(n / log p) under fourth moments."""
    check_number("k", k)
    return float(k / rate(n_samples, n_features, epsilon) ** (2 / epsilon))


@step
def solve_huber(left: Floats, right: Floats, h: float) -> float:
    """The μ of (10) for the products left · right. The sum is piecewise linear, so Newton's method ends."""
    mu, low, high = 0.0, -np.inf, np.inf
    while True:
        total = size = unclipped = 0.0
        for i in range(len(left)):
            residual = left[i] * right[i] - mu
            clipped = min(h, max(-h, residual))
            total += clipped
            size += abs(clipped)
            unclipped += 1.0 if clipped == residual else 0.0
        if not abs(total) > 1e-14 * size:
            return mu
        low, high = (mu, high) if total > 0 else (low, mu)
        proposal = mu + total / unclipped
        if proposal == mu:
            return mu
        if not low < proposal < high:
            proposal = (low + high) / 2 if high - low < np.inf else 2 * mu + (h if total > 0 else -h)
            if not low < proposal < high:
                return mu
        mu = proposal


@kernel
def huber_products(left: Floats, right: Floats, h: float, start: int, stop: int, out: Floats) -> None:
    """Fill rows `start:stop` of the lower triangle with the Huber means of left[u] · right[v]."""
    for u in range(start, stop):
        for v in range(min(u + 1, len(right))):
            out[u, v] = solve_huber(left[u], right[v], h)


def huber_location(X: Floats, h: float) -> Floats:
    """The solution of (10) for each column."""
    medians = column_medians(X)
    shifts = np.empty((X.shape[1], 1))
    huber_products(
        np.ascontiguousarray((X - medians).T), np.ones((1, len(X))), float(h), 0, len(shifts), shifts
    )
    return medians + shifts[:, 0]


def huber_moments(X: Floats, h: float) -> Floats:
    """The solution of (10) for the products of each pair of columns."""
    n, p = X.shape
    variables, moments = np.ascontiguousarray(X.T), np.zeros((p, p))
    run_slices(
        lambda start, stop: huber_products(variables, variables, h, start, stop, moments),
        p,
        max(_SLICE_WORK // (n * p), 1),
        "Estimating the Huber pilot",
    )
    moments += np.tril(moments, -1).T
    return moments


class HuberPilot(PilotCovariance):
    def __init__(self, k: float = 1.0, *, epsilon: float = 2.0, standardize: bool = True) -> None:
        self.k = k
        self.epsilon = epsilon
        self.standardize = standardize

    def _estimate(self, X: Floats) -> Floats:
        h = huber_threshold(len(X), X.shape[1], self.k, self.epsilon)
        means = huber_location(X, h)
        if self.standardize:  # centred first, a variance is a Huber mean of squares, and so is never negative
            return huber_moments(X - means, h)
        return huber_moments(X, h) - np.outer(means, means)


HUBER = NamedPilot("Huber pilot", HuberPilot, "the adaptive Huber pilot (K = {k:g})", ("k",))
