import pickle

import numpy as np
import pytest

import robcov
from robcov.estimators.inference.sentences import support_sentence
from robcov.networks.evidence import replication
from robcov.simulation import draw, edge_recovery, make_model

NOISE = np.random.default_rng(0).normal(size=(250, 150))
BANDED = make_model("banded", 157)
TUNED = [robcov.ACLIME(), robcov.ACLIME("sample", refit=True), robcov.StableNetwork()]


@pytest.mark.parametrize("estimator", TUNED)
def test_noise_gives_no_edge_and_says_why(estimator):
    network = estimator.fit(NOISE).network_
    assert not len(network)
    assert "beyond about ±0.29. Try fewer genes" in network.notes[0]
    assert np.count_nonzero(estimator.precision_) == 150


@pytest.mark.parametrize("estimator", TUNED)
def test_a_weak_graph_gives_its_supported_edges(estimator):
    found = edge_recovery(estimator.fit(draw(BANDED, 48, seed=2)).adjacency_, BANDED.adjacency)
    assert found.true > 70
    assert found.precision > 0.9
    assert estimator.network_.supported().all()


def test_the_class_and_an_analysis_follow_one_rule_at_any_rate():
    X, sizes = draw(make_model("hub", 40), 100), []
    for fdr in (0.01, 0.3):
        fitted, analysis = robcov.ACLIME(fdr=fdr).fit(X), robcov.analyze(X, tuning={"edges": 0, "fdr": fdr})
        expected = analysis.network("huber").edges["q_value"]
        np.testing.assert_allclose(fitted.network_.edges["q_value"], expected, rtol=1e-3)
        sizes.append(len(expected))
    assert 0 < sizes[0] < sizes[1]


def test_the_curve_can_be_read_after_pickling():
    fitted = robcov.ACLIME().fit(NOISE[:40, :8])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fitted)).curve_.losses, fitted.curve_.losses)


def test_a_penalty_that_leaves_nothing_says_so():
    assert "Try a smaller" in robcov.ACLIME(lam=50).fit(NOISE[:, :5]).network_.notes[0]


def test_soft_thresholding_keeps_nothing_in_noise():
    tables = np.random.default_rng(1).normal(size=(10, 20, 60))
    assert sum(robcov.AdaptiveThresholding(rule="soft").fit(X).adjacency_.any() for X in tables) <= 1


def chain(n):
    return np.random.default_rng(0).normal(size=(n, 4)).cumsum(axis=1)


def test_a_covariance_network_tells_its_direct_edges():
    network = robcov.AdaptiveThresholding().fit(chain(2000)).network_
    np.testing.assert_array_equal(network.supported(), network.columns - network.rows == 1)
    assert (network.weights > 0.4).all()
    assert support_sentence(network, 0.05).startswith("The data support 3 of the 6 connections")


@pytest.mark.parametrize(
    ("X", "n_edges", "verdict"),
    [
        (chain(2000), 3, "Most connections repeat."),
        (chain(2000), 6, "says nothing"),
        (NOISE[:, :4], 3, "near chance"),
        (NOISE[:, :20], 150, "says nothing"),
        (draw(make_model("banded", 20), 600), 90, "or do so by chance"),
    ],
)
def test_the_replication_verdict_is_right_for_small_and_dense_networks(X, n_edges, verdict):
    assert verdict in replication(robcov.analyze(X, tuning={"edges": n_edges}), "stable").sentence
