"""Two other tests for direct edges. Each gives a q-value for every pair, in the order of `triu_indices`."""

import math
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from scipy.special import ndtr
from scipy.stats import false_discovery_control
from sklearn.linear_model import lasso_path

from robcov.estimators.arrays import Floats

# GeneNet's ggm.estimate.pcor and network.test.edges are these two calls.
_GENENET = """
files <- commandArgs(TRUE)
for (file in files[-1]) {
  X <- matrix(readBin(file, "double", file.size(file) / 8), ncol = as.integer(files[1]), byrow = TRUE)
  partial <- corpcor::pcor.shrink(X, verbose = FALSE)
  test <- fdrtool::fdrtool(partial[lower.tri(partial)], "correlation", plot = FALSE, verbose = FALSE)
  writeBin(test$qval, file)
}
"""


def genenet(tables: list[Floats]) -> list[Floats] | None:
    """Schäfer and Strimmer (2005), for tables of one width. None without R, corpcor and fdrtool."""
    if not (rscript := shutil.which(os.environ.get("RSCRIPT", "Rscript"))):
        return None
    with tempfile.TemporaryDirectory() as folder:
        script, files = Path(folder, "genenet.R"), [Path(folder, str(i)) for i in range(len(tables))]
        script.write_text(_GENENET, encoding="utf-8")
        for table, file in zip(tables, files, strict=True):
            table.tofile(file)
        done = subprocess.run([rscript, script, str(tables[0].shape[1]), *files], capture_output=True)
        return None if done.returncode else [np.fromfile(file) for file in files]


def debiased_lasso(X: Floats) -> Floats:
    """Janková and van de Geer (2017), on scaled lassos at √(2 log(p / √n) / n), with Benjamini-Hochberg."""
    n, p = X.shape
    Z = np.asfortranarray((X - X.mean(axis=0)) / X.std(axis=0))
    gram, theta, level = Z.T @ Z, np.eye(p), math.sqrt(2 * math.log(p / math.sqrt(n)) / n)
    for v in range(p):
        others, sd, slopes = np.arange(p) != v, 1.0, np.zeros(p - 1)
        rest, known = Z[:, others], {"precompute": gram[np.ix_(others, others)], "Xy": gram[others, v]}
        for _ in range(5):
            slopes = lasso_path(
                rest, Z[:, v], alphas=[level * sd], coef_init=slopes, check_input=False, tol=1e-3, **known
            )[1][:, 0]
            residual = Z[:, v] - rest @ slopes
            sd = residual.std()
        theta[v, others] = -slopes
        theta[v] /= residual @ Z[:, v] / n
    debiased = theta + theta.T - theta @ gram @ theta.T / n
    variance = np.outer(theta.diagonal(), theta.diagonal()) + ((theta + theta.T) / 2) ** 2
    return false_discovery_control(2 * ndtr(-np.abs(debiased / np.sqrt(variance / n))[np.triu_indices(p, 1)]))
