"""The benchmark's peers are what their authors' packages compute. The answers are first rows from R:

X <- outer(1:12, 1:6, function(i, j) sin(i * j) + 2 * cos(i) + (i == j) * j)
pcor <- corpcor::pcor.shrink(X, verbose = FALSE)
overlap <- WGCNA::TOMsimilarity(((1 + WGCNA::bicor(X)) / 2)^12, verbose = 0)
"""

import numpy as np
import pytest

from benchmarks.biology_peers import shrunk_partial_correlation, topological_overlap

i, j = np.ogrid[1:13, 1:7]
X = np.sin(i * j) + 2 * np.cos(i) + (i == j) * j


@pytest.mark.parametrize(
    ("peer", "answer"),
    [
        (shrunk_partial_correlation, [0.4535581, 0.2062695, -0.0831549, 0.0730483, 0.2393795]),
        (topological_overlap, [0.3488581, 0.0385703, 0.0732007, 0.0811762, 0.2991008]),
    ],
)
def test_the_formulas_agree_with_corpcor_and_wgcna(peer, answer):
    assert peer(X)[0, 1:] == pytest.approx(answer, abs=1e-6)
