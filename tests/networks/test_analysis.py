import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from robcov import ACLIME, AdaptiveThresholding, Analysis, RobcovError
from robcov.networks.counts import Membership
from robcov.networks.tuning import count_curve
from robcov.settings import File


@pytest.fixture(scope="module")
def demo():
    """The estimator classes see only the table, so nothing else may enter here."""
    return Analysis().replace(preparation={"correct": False}, methods=["sample", "huber"])


def test_the_networks_are_those_of_the_estimator(demo):
    for network in demo.networks:
        fitted = ACLIME(network.method, n_edges=100).fit(demo.table.expression, groups=demo.table.subjects)
        assert fitted.adjacency_.sum() == 2 * len(network) == 200
        np.testing.assert_allclose(
            network.weights, fitted.partial_correlation_[network.rows, network.columns]
        )


def test_counts_follow_the_pathways(demo):
    sets = [set(genes) for genes in demo.table.pathways.values()]
    for row in demo.counts.itertuples():
        edges = demo.edges[demo.edges.method == row.method]
        shared = [
            any({a, b} <= genes for genes in sets) for a, b in zip(edges.gene_a, edges.gene_b, strict=True)
        ]
        assert (row.within, row.between) == (sum(shared), 100 - sum(shared))
    assert list(demo.counts_equal_lambda.lam) == [demo.counts.lam[0]] * 2


def test_chance_counts_a_pair_once_where_pathways_overlap():
    matrix = np.random.default_rng(0).random((30, 3)) < 0.4
    expected = np.mean([(a & b).any() for a, b in combinations(matrix, 2)])
    assert Membership(
        pd.RangeIndex(30), dict(zip("abc", map(np.flatnonzero, matrix.T), strict=True))
    ).chance_share == pytest.approx(expected)


def test_only_what_a_setting_affects_is_computed_again(demo):
    assert demo.replace(tuning={"edges": 40, "delta": 1.0}).fit("huber") is demo.fit("huber")
    other_k = demo.replace(pilot={"k": 0.5})
    assert other_k.estimate("sample") is demo.estimate("sample")
    assert other_k.fit("huber") is not demo.fit("huber")
    assert demo.replace(genes={"pathways": ("WP75", "WP254")}).prepared is demo.prepared


def test_a_cached_upload_is_closed_to_one_who_only_knows_its_checksum(demo):
    content = demo.table.expression.T.to_csv().encode()
    upload = File.of("mine.csv", content)
    owner = Analysis(demo.settings.replace(source={"study": upload}), {upload: content})
    assert owner.counts.within.tolist() == demo.counts.within.tolist()
    with pytest.raises(RobcovError, match=r"needs the file mine\.csv"):
        Analysis(owner.settings, {}, owner.cache)


def test_an_unreachable_count_is_stated(demo):
    pairs = [{"name": name, "genes": tuple(demo.genes[i : i + 3])} for name, i in (("a", 0), ("b", 3))]
    network = demo.replace(genes={"pathways": pairs}).network("huber")
    assert len(network) <= 15
    assert "100 connections cannot be reached" in network.notes[0]


def test_the_count_curve_passes_through_the_network(demo):
    curve, network = count_curve(demo, "huber"), demo.network("huber")
    point = curve[curve.lam > network.lam].iloc[-1]
    assert (point.within, point.total) == (network.within.sum(), 100)


def test_the_covariance_network_is_the_thresholded_pilot(demo):
    network = demo.covariance_network("huber")
    fitted = AdaptiveThresholding(lam=network.lam).fit(demo.values)
    assert fitted.adjacency_[network.rows, network.columns].all()
    assert fitted.adjacency_.sum() == 2 * len(network) == 200


def test_no_number_of_edges_means_the_estimators_automatic_rule(demo):
    tuned = demo.replace(source={"study": "bladder"}, tuning={"edges": 0})
    assert tuned.network("sample").lam == ACLIME("sample").fit(tuned.values).lam_


def test_the_seed_reaches_the_blocks_of_the_median_of_means(demo):
    first, second = (demo.replace(evidence={"seed": seed}).fit("median-of-means") for seed in (0, 1))
    assert not np.allclose(first.correlation, second.correlation)


def test_an_analysis_can_be_pickled(demo):
    assert pickle.loads(pickle.dumps(demo)).edges.equals(demo.edges)


def test_a_demo_is_the_same_in_any_letter_case():
    assert Analysis().replace(source={"study": " Bladder"}).settings.source.study == "bladder"
