import itertools

import numpy as np
import pytest

from robcov.networks.evidence.pathway_null import pair_tests, within_test

GENES = np.arange(30)
MEMBERSHIP = np.column_stack([GENES < 12, (GENES >= 8) & (GENES < 20), GENES >= 20])
PAIRS = np.array(list(itertools.combinations(GENES, 2)))
WITHIN = (MEMBERSHIP[PAIRS[:, 0]] & MEMBERSHIP[PAIRS[:, 1]]).any(axis=1)


def test_expects_the_share_of_all_pairs_and_sees_an_excess():
    test = within_test(MEMBERSHIP, *PAIRS[WITHIN][::4].T, seed=0)
    assert test.observed == len(PAIRS[WITHIN][::4])
    assert test.expected == pytest.approx(test.observed * WITHIN.mean(), rel=0.03)
    assert test.low < test.expected < test.high < test.observed
    assert test.p_value == 1 / 2000


def test_is_calibrated_for_a_network_with_hubs():
    rng = np.random.default_rng(0)
    hubs, spokes = np.repeat([0, 1, 2], 9), np.arange(3, 30)
    p_values = np.array(
        [within_test(rng.permutation(MEMBERSHIP), hubs, spokes, seed).p_value for seed in range(200)]
    )
    assert 0.005 < (p_values <= 0.05).mean() < 0.08


def test_no_edges_are_no_evidence():
    assert within_test(MEMBERSHIP, *PAIRS[:0].T, seed=0).p_value == 1
    assert (pair_tests(MEMBERSHIP, "abc", *PAIRS[:0].T, seed=0)["p_value"] == 1).all()


def test_pathway_pairs_count_each_edge_once_where_pathways_overlap():
    edges = PAIRS[::3]
    table = pair_tests(MEMBERSHIP, "abc", *edges.T, seed=0)
    assert len(table) == 6
    for row in table.itertuples():
        a, b = (MEMBERSHIP[:, "abc".index(name)] for name in (row.pathway_a, row.pathway_b))
        links = np.array([(a[u] and b[v]) or (a[v] and b[u]) for u, v in PAIRS])
        assert row.observed == links[::3].sum()
        assert row.expected == pytest.approx(len(edges) * links.mean(), rel=0.03)
