"""The benchmark's peers are what their authors' packages compute."""

import shutil
import subprocess

import numpy as np
import pytest

from benchmarks.biology_peers import shrunk_partial_correlation, topological_overlap
from robcov.simulation import draw, make_model

SCRIPT = """
X <- as.matrix(read.table("x.txt"))
overlap <- WGCNA::TOMsimilarity(((1 + WGCNA::bicor(X)) / 2)^12, verbose = 0)
write(c(corpcor::pcor.shrink(X, verbose = FALSE), overlap), "peers.txt", 1)
"""


def test_the_formulas_agree_with_corpcor_and_wgcna(tmp_path):
    installed = 'quit(status = !all(nzchar(c(system.file(package="WGCNA"), system.file(package="corpcor")))))'
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", installed]).returncode:
        pytest.skip("needs R with WGCNA and corpcor")
    X = draw(make_model("hub", 20), 30, "t")
    np.savetxt(tmp_path / "x.txt", X)
    (tmp_path / "peers.R").write_text(SCRIPT)
    subprocess.run(["Rscript", "peers.R"], cwd=tmp_path, check=True, capture_output=True)
    theirs, apart = np.loadtxt(tmp_path / "peers.txt").reshape(2, 20, 20), ~np.eye(20, dtype=bool)
    np.testing.assert_allclose(shrunk_partial_correlation(X)[apart], theirs[0][apart], atol=1e-6)
    np.testing.assert_allclose(topological_overlap(X)[apart], theirs[1][apart], atol=1e-6)
