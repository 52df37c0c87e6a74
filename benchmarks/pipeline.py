"""The pilot, the projection and the use of a second core."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.peers import numpy_huber_moments
from benchmarks.solver import bladder, simulated
from benchmarks.timing import Comparison, best_time
from robcov import ACLIME, Analysis, aclime
from robcov.estimators.aclime.reference import projection_as_printed
from robcov.estimators.pilots.huber import huber_moments, huber_threshold
from robcov.estimators.pilots.named import aclime_input
from robcov.estimators.projection.max_norm import GAP, certified_projection
from robcov.networks.evidence import selection_frequency
from robcov.parallel import serial_blas, using_cores


def huber(X: np.ndarray) -> Comparison:
    Z, h = (X - X.mean(axis=0)) / X.std(axis=0), huber_threshold(*X.shape, 1.0)
    ours, moments = best_time(lambda: huber_moments(Z, h))
    peer, expected = best_time(lambda: numpy_huber_moments(Z, h))
    np.testing.assert_allclose(moments, expected, atol=1e-9)
    return Comparison(f"Huber pilot, {len(X)} × {X.shape[1]}", "vectorised NumPy", ours, peer, 5)


def projection(name: str, X: np.ndarray) -> Comparison:
    """SCS gets the loosest of a ladder of tolerances at which its answer, made feasible, is within 1%."""
    pilot, eps = aclime_input("huber", X).pilot, 1 / len(X)
    ours, _ = best_time(lambda: certified_projection(pilot, eps))
    best = certified_projection(pilot, eps, 1e-3).distance
    for accuracy in (1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5, 3e-6):
        peer, matrix = best_time(partial(projection_as_printed, pilot, eps, accuracy), budget=0)
        matrix += max(eps - np.linalg.eigvalsh(matrix)[0], 0) * np.eye(len(pilot))
        if np.abs(matrix - pilot).max() * (1 - GAP) <= best:
            return Comparison(
                f"projection, {name}", "cvxpy with SCS", ours, peer, 200, note=f"eps {accuracy:g}"
            )
    raise AssertionError("SCS did not reach the gap")


def second_core(work: str, job: Callable[[], object]) -> Comparison:
    times = []
    for count in (2, 1):
        with using_cores(count), serial_blas():
            times.append(best_time(job, budget=3)[0])
    return Comparison(f"two cores: {work}", "one core", *times, 1.7)


def held_out_curve(X: np.ndarray) -> object:
    return ACLIME().fit(X).curve_


def run() -> Iterator[Comparison]:
    small, medium = simulated(48, 157), simulated(200, 400)
    with using_cores(1), serial_blas():
        yield from (huber(X) for X in (small, medium, simulated(200, 1000)))
        yield projection("48 × 157", small)
        yield projection("bladder, 57 × 156", bladder())
    both, _ = best_time(lambda: [ACLIME(pilot, n_edges=100).fit(small) for pilot in ("sample", "huber")])
    yield Comparison("both networks, 48 × 157", "a limit", both, 0.5, 1)
    sigma = aclime_input("sample", medium).matrix
    yield second_core("ACLIME, λ = 1, 200 × 400", lambda: aclime(sigma, 200, lam=1))
    loaded, seeds = Analysis().replace(source={"study": "bladder"}), itertools.count()
    loaded.network("huber")
    yield second_core(
        "100 subsamples, bladder",
        lambda: selection_frequency(loaded.replace(evidence={"seed": next(seeds)}), "huber"),
    )
    for X in (small, medium):
        yield second_core(f"cross-validation, {len(X)} × {X.shape[1]}", partial(held_out_curve, X))
