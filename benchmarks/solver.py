"""ACLIME's linear programs beside HiGHS, on one thread."""

from collections.abc import Iterator

import numpy as np

from benchmarks.peers import Highs
from benchmarks.timing import Comparison, best_time
from robcov import ACLIMEPath, Analysis
from robcov.estimators.pilots.named import aclime_input
from robcov.parallel import serial_blas, using_cores
from robcov.simulation import draw, make_model

PEER_SECONDS = 2.0  # HiGHS solves columns in random order for this long, and its time is scaled to all p


def simulated(n: int, p: int, model: str = "banded") -> np.ndarray:
    return draw(make_model(model, p, seed=11), n, "t", 12)


def bladder() -> np.ndarray:
    return Analysis().replace(source={"study": "bladder"}).values


def compare(work: str, X: np.ndarray, lams: list[float], target: float) -> Comparison:
    n, p = X.shape
    sigma = aclime_input("sample", X).matrix

    def solve() -> ACLIMEPath:
        path = ACLIMEPath(sigma, n)
        for lam in lams:
            path.precision(lam)
        return path

    solve()
    with using_cores(1), serial_blas():
        ours, path = best_time(solve)
    expected = np.array([path.second_stage(lam) for lam in lams])
    estimates = []
    for fresh in (False, True):  # whichever start suits HiGHS better
        highs, times = Highs(sigma, n, path.first_stage), []
        highs.column(0, lams[:1])
        for v in np.random.default_rng(0).permutation(p):
            seconds, solutions = best_time(lambda: highs.column(v, lams, fresh=fresh), budget=0)  # noqa: B023
            np.testing.assert_allclose(solutions, expected[:, :, v], atol=1e-5)
            times.append(seconds)
            if sum(times) > PEER_SECONDS and len(times) >= 10:
                break
        estimates.append((p * float(np.mean(times)), len(times)))
    peer, n_columns = min(estimates)
    note = "" if n_columns == p else f"peer scaled from {n_columns} columns"
    return Comparison(f"{work}, {n} × {p}", "highspy, second stage only", ours, peer, target, note=note)


def run() -> Iterator[Comparison]:
    small, medium = simulated(48, 157), simulated(200, 400)
    for X in (small, medium, simulated(200, 1000)):
        yield compare("ACLIME, λ = 1", X, [1.0], 50)
    yield compare("ACLIME, λ = 1, bladder", bladder(), [1.0], 50)
    for X in (small, medium):
        yield compare("20 values of λ from 2 to 1", X, list(np.linspace(2, 1, 20)), 200)
    for X in (small, medium):
        yield compare("ACLIME, λ = 0.5", X, [0.5], 15)
