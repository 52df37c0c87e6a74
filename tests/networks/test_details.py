import networkx as nx
import numpy as np
import pytest

from robcov.estimators.pilots.huber import huber_location, huber_threshold
from robcov.estimators.scaling import robust_location_scale
from robcov.networks.genes.centrality import gene_roles
from robcov.networks.genes.details import describe_pair, difference, neighbours
from robcov.networks.tuning import tuning_map
from robcov.simulation import draw, make_model
from tests.networks.simulated import analysis_of


@pytest.fixture(scope="module")
def analysis():
    X = draw(make_model("banded", 16), 80, "t", 0)
    X[7, :2] = 60, -60
    return analysis_of(X, 2, methods=("sample", "huber"), tuning={"edges": 12})


def pairs(network):
    return set(zip(network.rows.tolist(), network.columns.tolist(), strict=True))


def test_the_clipped_samples_are_those_that_the_pilots_own_equation_clips(analysis):
    pair = describe_pair(analysis, 0, 1)
    assert pair.excess.argmax() == 7
    assert analysis.fit("sample").correlation[0, 1] == pytest.approx(
        np.corrcoef(analysis.values[:, :2].T)[0, 1]
    )
    location, scale = robust_location_scale(analysis.values)
    Z, h = (analysis.values - location) / scale, huber_threshold(80, 16, 1.0)
    Z -= huber_location(Z, h)
    moments = [huber_location(Z[:, [gene]] ** 2, h)[0] for gene in (0, 1)]
    residuals = Z[:, 0] * Z[:, 1] - analysis.fit("huber").correlation[0, 1] * np.sqrt(np.prod(moments))
    np.testing.assert_array_equal(pair.clipped, np.abs(residuals) > h)


def test_neighbours_and_roles_agree_with_the_graph(analysis):
    network = analysis.networks[1]
    graph, hub = nx.empty_graph(16), int(network.degrees.argmax())
    graph.add_edges_from(pairs(network))
    assert set(neighbours([analysis.network("huber")], hub).index) == set(analysis.genes[list(graph[hub])])
    roles = gene_roles(network)
    np.testing.assert_allclose(roles["betweenness"], list(nx.betweenness_centrality(graph).values()))
    assert roles["community"].isna().tolist() == [degree == 0 for _, degree in graph.degree]


def test_an_empty_network_has_no_roles(analysis):
    roles = gene_roles(analysis.replace(tuning={"lam": 90}).networks[0])
    assert not roles[["degree", "betweenness"]].any(axis=None)
    assert roles["community"].isna().all()


def test_the_difference_splits_the_edges_in_three(analysis):
    first, second = map(pairs, analysis.networks)
    parts = difference(*analysis.networks)
    assert list(map(pairs, parts)) == [first - second, first & second, second - first]


def test_a_cell_of_the_map_is_the_analysis_at_its_tuning(analysis):
    grid = tuning_map(analysis)
    there = analysis.replace(tuning={"lam": grid.lams[2]}, pilot={"k": grid.ks[1]})
    sample, huber = map(pairs, there.networks)
    assert grid.agreement[1, 2] == len(sample & huber) / len(sample | huber)
    assert grid.within_share[1, 2] == there.counts["within_share"][1]
