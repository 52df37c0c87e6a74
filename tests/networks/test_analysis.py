import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest

from robcov import ACLIME, AdaptiveThresholding, Analysis, RobcovError, Settings
from robcov.networks.cache import StageCache
from robcov.networks.counts import Membership
from robcov.networks.tuning import count_curve
from robcov.settings import File


@pytest.fixture(scope="module")
def demo():
    return Analysis()


def test_the_networks_are_those_of_the_estimator(demo):
    for network in demo.networks:
        fitted = ACLIME(network.method, n_edges=100).fit(demo.table.expression)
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
    assert Membership(("a", "b", "c"), matrix).chance_share == pytest.approx(expected)


def test_only_what_a_setting_affects_is_computed_again(demo):
    assert demo.replace(tuning={"edges": 40, "delta": 1.0}).fit("huber") is demo.fit("huber")
    other_k = demo.replace(pilot={"k": 0.5})
    assert other_k.network("sample") is demo.network("sample")
    assert other_k.fit("huber") is not demo.fit("huber")
    assert demo.replace(genes={"pathways": ("WP75", "WP254")}).prepared is demo.prepared


def test_a_cached_upload_is_closed_to_one_who_only_knows_its_checksum(demo):
    content = demo.table.expression.T.to_csv().encode()
    upload = File.of("mine.csv", content)
    owner = Analysis(Settings().replace(source={"study": upload}), {upload: content})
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


def test_no_number_of_edges_means_cross_validation(demo):
    tuned = demo.replace(source={"study": "bladder"}, tuning={"edges": 0})
    assert tuned.network("sample").lam == ACLIME("sample", refit=True).fit(tuned.values).lam_


def test_threads_that_want_one_result_compute_it_once():
    cache, callers = StageCache(), []

    def compute():
        callers.append(threading.get_ident())
        time.sleep(0.05)
        return object()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: cache.get("key", compute), range(4)))) == len(callers) == 1


def test_the_cache_forgets_the_oldest_past_its_bound():
    cache = StageCache(max_bytes=10_000_000)
    results = [cache.get(key, lambda: np.zeros(200_000)) for key in range(10)]
    assert cache.get(9, list) is results[9]
    assert cache.get(0, list) == []
