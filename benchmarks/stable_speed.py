"""The correction's cost, and StableNetwork on many genes beside the graphical lasso of R's huge."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Comparison, best_time, peak_megabytes
from robcov import StableNetwork
from robcov.estimators.arrays import Floats, Mask
from robcov.networks.observing import observe_table
from robcov.parallel import serial_blas, using_cores
from robcov.settings import GeneSet, Preparation
from robcov.simulation import edge_recovery
from robcov.studies import Study, prepare, select_genes
from robcov.studies.genes.annotation import named_by

PATIENCE = 20  # seconds; huge is stopped once it has also lost, which makes the ratio a lower bound
START_UP = 5  # further seconds for R to load, which are not counted

HUGE = """
given <- commandArgs(TRUE)
x <- matrix(readBin(given[1], "double", file.size(given[1]) / 8), as.integer(given[2]))
invisible(loadNamespace("huge"))
time <- system.time(fit <- huge::huge(x, lambda = as.double(given[3]), method = "glasso", verbose = FALSE))
cat(time[["elapsed"]], which(as.matrix(fit$path[[1]]) != 0) - 1)
"""


def run() -> Iterator[Comparison]:
    yield preparation()
    StableNetwork(20).fit(random_tree(20, 20))
    small = random_tree(200, 150)
    seconds, _ = best_time(lambda: StableNetwork().fit(small))
    yield Comparison("StableNetwork, n = 200, p = 150", "the limit", seconds, 2.0, target=1)
    yield from beside_huge(random_tree(200, 1500))
    X = random_tree(200, 5000)
    yield from beside_huge(X)

    peak = peak_megabytes(lambda: StableNetwork(5000).fit(X))[0] / 1000
    yield Comparison(
        "StableNetwork's arrays, n = 200, p = 5,000", "the limit", peak, 2.0, target=1, unit="GB"
    )


def preparation() -> Comparison:
    rng, genes = np.random.default_rng(0), [f"G{at}" for at in range(20_000)]
    values = rng.uniform(4, 12, 20_000) + 0.4 * rng.normal(size=(500, 20_000))
    values += 0.2 * rng.normal(size=(500, 10)) @ rng.normal(size=(10, 20_000))
    table = pd.DataFrame(values, columns=genes).rename(index=str)
    study = named_by(Study("study", table, table[[]], assay="array"), genes, None)

    def observed(correct: bool) -> float:
        chosen = [GeneSet(name="set", genes=tuple(genes[:200]))]
        return best_time(
            lambda: observe_table(select_genes(prepare(study, Preparation(correct=correct)), chosen)),
            budget=4,  # the first run also loads the genes' names
        )[0]

    return Comparison(
        "Preparing 20,000 genes × 500", "without the correction", observed(True), observed(False), 0.5
    )


def random_tree(n: int, p: int) -> Floats:
    """Each variable leans on an earlier one."""
    rng = np.random.default_rng(p)
    X = rng.standard_normal((p, n))
    for child in range(1, p):
        X[child] = 0.8 * X[child] + 0.6 * X[rng.integers(child)]
    return X.T


def beside_huge(X: Floats) -> Iterator[Comparison]:
    n, p = X.shape
    rscript = shutil.which(os.environ.get("RSCRIPT", "Rscript"))
    if not rscript or subprocess.run([rscript, "-e", "library(huge)"], capture_output=True).returncode:
        return
    # While it is sparse, the graphical lasso has about one edge for each correlation above its penalty.
    penalty = np.partition(np.abs(np.corrcoef(X.T)), -3 * p, axis=None)[-3 * p]
    with using_cores(1), serial_blas():
        ours, fitted = best_time(lambda: StableNetwork(p).fit(X))
        peer, theirs = huge(rscript, X, penalty, max(PATIENCE, 2.5 * ours))
        if theirs is not None:
            ours, fitted = best_time(lambda: StableNetwork(theirs.sum() // 2).fit(X))
    note = "huge was stopped unfinished"
    if theirs is not None:
        common = edge_recovery(fitted.adjacency_, theirs).recall
        assert common > 0.9, f"only {common:.0%} of the edges agree"
        note = f"{common:.0%} of the edges agree"
    yield Comparison(f"StableNetwork, n = {n}, p = {p:,}", "huge's glasso", ours, peer, target=2, note=note)


def huge(rscript: str, X: Floats, penalty: float, patience: float) -> tuple[float, Mask | None]:
    """Its time, and its edges if it finished."""
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder, "x.bin"), Path(folder, "huge.R")
        X.T.tofile(data)
        script.write_text(HUGE, encoding="utf-8")
        command = [rscript, script, data, str(len(X)), str(penalty)]
        serial = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        try:
            done = subprocess.run(
                command, env=serial, stdout=subprocess.PIPE, check=True, timeout=patience + START_UP
            )
        except subprocess.TimeoutExpired:
            return patience, None
    seconds, *positions = done.stdout.split()
    edges = np.zeros((X.shape[1],) * 2, dtype=bool)
    edges.flat[list(map(int, positions))] = True
    return float(seconds), edges
