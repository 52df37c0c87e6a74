import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from robcov import RobcovError, StableNetwork
from robcov.estimators.observations import Observations
from robcov.estimators.stable import ranking
from robcov.estimators.stable.ranking import rank_pairs
from robcov.simulation import contaminate_cells, contaminate_samples, draw, edge_recovery, make_model
from tests.estimators.awkward import CASES, awkward

SUBJECTS = np.repeat(np.arange(16), 8)


@parametrize_with_checks([StableNetwork()])
def test_follows_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize("graph", ["banded", "hub", "scale-free"])
def test_recovers_a_known_graph_whatever_spoils_the_data(graph):
    model = make_model(graph, 60)
    X = draw(model, 200)
    spoilt = [
        draw(model, 200, "t"),
        contaminate_samples(X, 0.05, 1).values,
        contaminate_cells(X, 0.02, 1).values,
    ]
    for values in [X, *spoilt]:
        found = StableNetwork(model.n_edges).fit(values).adjacency_
        assert found.sum() == 2 * model.n_edges
        assert edge_recovery(found, model.adjacency).recall > 0.8
        chosen = edge_recovery(StableNetwork().fit(values).adjacency_, model.adjacency)
        assert chosen.precision > 0.85
        assert chosen.recall > 0.55


def test_partial_correlations_are_not_shrunk():
    fitted = StableNetwork().fit(draw(make_model("banded", 30), 2000))
    assert np.diag(fitted.partial_correlation_, 1).mean() == pytest.approx(-0.6, abs=0.04)
    assert np.array_equal(fitted.partial_correlation_ != 0, fitted.adjacency_ | np.eye(30, dtype=bool))


@pytest.mark.parametrize(
    "noise",
    [
        lambda rng: rng.normal(size=(48, 100)),
        lambda rng: rng.standard_t(2, (48, 100)),
        lambda rng: rng.lognormal(size=(20, 100)),
        lambda rng: rng.poisson(0.1, (48, 100)),
    ],
    ids=["normal", "heavy", "skewed", "mostly zero"],
)
def test_chooses_nearly_nothing_in_independent_noise(noise):
    rng = np.random.default_rng(0)
    assert np.mean([len(StableNetwork().fit(noise(rng)).network_) for _ in range(20)]) < 0.5


def test_repeated_subjects_are_not_taken_for_evidence():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(128, 80)) + rng.normal(size=(16, 80))[SUBJECTS] * rng.uniform(0, 3, 80)
    assert StableNetwork().fit(X, groups=SUBJECTS).adjacency_.sum() == 0
    assert StableNetwork().fit(X).adjacency_.sum() > 100


@pytest.mark.parametrize("n_edges", [None, 40])
@pytest.mark.parametrize("graph", ["banded", "scale-free"])
def test_units_offsets_and_order_change_no_edge(graph, n_edges):
    rng = np.random.default_rng(0)
    X = draw(make_model(graph, 50), 128, "t")
    samples, genes = rng.permutation(128), rng.permutation(50)
    changed = ((X + 8) * 10 ** rng.uniform(-8, 8, 50) * rng.choice([-1, 1], 50))[samples][:, genes]
    expected = StableNetwork(n_edges).fit(X, groups=SUBJECTS).adjacency_[np.ix_(genes, genes)]
    assert expected.any()
    assert np.array_equal(StableNetwork(n_edges).fit(changed, groups=SUBJECTS[samples]).adjacency_, expected)


@pytest.mark.parametrize("n_edges", [None, 10])
def test_awkward_data_give_a_result(n_edges):
    for seed in range(CASES // 2):
        X = awkward(seed)
        fitted = StableNetwork(n_edges).fit(X)
        assert (np.abs(fitted.partial_correlation_) <= 1).all()
        assert not fitted.adjacency_[np.ptp(X, axis=0) == 0].any()
        assert not fitted.adjacency_.diagonal().any()


def test_a_long_ranking_keeps_its_best_pairs(monkeypatch):
    X = draw(make_model("hub", 300), 200)
    complete = set(zip(*rank_pairs(Observations(X)).top(150), strict=True))
    monkeypatch.setattr(ranking, "MAX_RANKED", 3000)
    cut = rank_pairs(Observations(X))
    assert len(cut.top(10_000)[0]) == 3000
    assert len(complete & set(zip(*cut.top(150), strict=True))) > 145


@pytest.mark.parametrize("n_edges", [-1, 2.5, "many"])
def test_refuses_an_impossible_number_of_edges(n_edges):
    with pytest.raises(RobcovError, match="n_edges"):
        StableNetwork(n_edges).fit(np.eye(5))
