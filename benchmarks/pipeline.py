"""The pilot, the projection and the whole way from data to networks, beside their peers."""

import os
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.peers import numpy_huber_moments
from benchmarks.solver import bladder, simulated
from benchmarks.timing import Comparison, best_time
from robcov import ACLIME, Analysis, aclime
from robcov.estimators.huber import huber_moments, huber_threshold
from robcov.estimators.pilots import aclime_input
from robcov.estimators.projection import GAP, certified_projection
from robcov.estimators.reference import projection_as_printed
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


def large_network(n: int, p: int) -> Comparison:
    X = simulated(n, p)
    ours, fitted = best_time(lambda: ACLIME(n_edges=p).fit(X))
    assert fitted.adjacency_.sum() >= 2 * p
    peer, _ = best_time(partial(np.linalg.eigh, np.cov(X.T) + np.eye(p)), budget=3)
    work = f"data to a Huber network of p edges, {n} × {p}"
    return Comparison(work, "one numpy.linalg.eigh", ours, peer, 1 / 50, note=f"gap {fitted.gap_:.1%}")


def second_core(work: str, job: Callable[[], object]) -> Comparison:
    times = []
    for count in (2, 1):
        with using_cores(count), serial_blas:
            times.append(best_time(job, budget=3)[0])
    return Comparison(f"two cores: {work}", "one core", *times, 1.7)


def growth(n: int, p: int) -> Iterator[Comparison]:
    """Ten times n may take ten times as long; ten times p, 1,000 times as long and 100 times the memory."""

    def measure(X: np.ndarray) -> tuple[float, float]:
        seconds, _ = best_time(lambda: ACLIME(n_edges=X.shape[1]).fit(X))
        tracemalloc.start()
        ACLIME(n_edges=X.shape[1]).fit(X)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return seconds, peak / 2**20

    seconds, memory = measure(simulated(n, p))
    for shape, time_factor, memory_factor in (((10 * n, p), 10, 10), ((n, 10 * p), 1000, 100)):
        more_seconds, more_memory = measure(simulated(*shape))
        work, peer = f"Huber network, {shape[0]} × {shape[1]}", f"itself at {n} × {p}"
        yield Comparison(work, peer, more_seconds, seconds, 1 / time_factor)
        yield Comparison(work, peer, more_memory, memory, 1 / memory_factor, unit="MB")


def command(*arguments: str, **environment: str) -> float:
    run = partial(subprocess.run, [sys.executable, *arguments], capture_output=True, check=True)
    return best_time(lambda: run(env=os.environ | environment), budget=0 if environment else 4)[0]


def commands() -> Iterator[Comparison]:
    imports = command("-c", "import numba, pandas, pyarrow, scipy.stats, sklearn.base")
    yield Comparison(
        "`robcov network`", "importing its libraries", command("-m", "robcov", "network"), imports
    )
    yield Comparison("`robcov --help`", "importing its libraries", command("-m", "robcov", "--help"), imports)
    with tempfile.TemporaryDirectory() as empty:
        methods = [f"--method={name}" for name in ("sample", "huber", "kendall", "stable")]
        first = command("-m", "robcov", "network", *methods, NUMBA_CACHE_DIR=empty)
    yield Comparison("first run of four methods, with compilation", "a limit", first, 20, 1)


def run() -> Iterator[Comparison]:
    small, medium = simulated(48, 157), simulated(200, 400)
    with using_cores(1), serial_blas:
        yield from (huber(X) for X in (small, medium, simulated(200, 1000)))
        yield projection("48 × 157", small)
        yield projection("bladder, 57 × 156", bladder())
    both, _ = best_time(lambda: [ACLIME(pilot, n_edges=100).fit(small) for pilot in ("sample", "huber")])
    yield Comparison("both networks, 48 × 157", "a limit", both, 0.5, 1)
    yield large_network(200, 2000)
    sigma = aclime_input("sample", medium).matrix
    yield second_core("ACLIME, λ = 1, 200 × 400", lambda: aclime(sigma, 200, lam=1))
    study = {"study": "bladder"}
    yield second_core(
        "100 subsamples, bladder", lambda: selection_frequency(Analysis().replace(source=study), "huber")
    )
    yield from growth(48, 157)
    yield from commands()
