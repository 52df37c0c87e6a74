import numpy as np
import pytest
from scipy import stats

import robcov
from benchmarks.peers import partial_correlation
from robcov.estimators.inference import Residuals, edge_evidence, p_values, q_values, supported_pairs
from robcov.estimators.inference.double_selection import DoubleSelection
from robcov.estimators.observations import Observations
from robcov.simulation import contaminate_cells, contaminate_samples, draw, make_model

SUBJECTS = np.arange(80) // 8
PAIRS = np.eye(20)[np.arange(40) // 2]


def centred_pairs(X):
    return Observations(X - PAIRS @ PAIRS.T @ X / 2, np.arange(40) // 2, PAIRS, spent=19)


NOISE = {
    "normal": lambda rng: Observations(rng.normal(size=(30, 50))),
    "skewed": lambda rng: Observations(rng.lognormal(size=(60, 50))),
    "mostly zero": lambda rng: Observations(np.log1p(rng.poisson(0.3, (20, 50)))),
    "single counts": lambda rng: Observations(1.0 * rng.poisson(0.1, (48, 100))),
    "two values": lambda rng: Observations(1.0 * rng.integers(2, size=(10, 50))),
    "adjusted pairs": lambda rng: centred_pairs(rng.normal(size=(40, 50))),
    "subjects": lambda rng: Observations(
        rng.normal(size=(80, 50)) + (rng.normal(size=(10, 50)) * rng.uniform(0, 3, 50))[SUBJECTS], SUBJECTS
    ),
}


@pytest.mark.parametrize("kind", NOISE)
def test_noise_seldom_gives_an_edge(kind):
    rng = np.random.default_rng(0)
    assert sum(len(supported_pairs(NOISE[kind](rng))[0]) > 0 for _ in range(30)) <= 3


@pytest.mark.parametrize("demo", ["flu_blood", "bladder"])
def test_a_pairs_result_does_not_depend_on_the_pairs_beside_it(demo):
    selection = DoubleSelection.of(Residuals.of(robcov.analyze(demo).observations))
    rows, columns = (ends[::9] for ends in np.triu_indices(selection.neighbours.shape[0], 1))
    alone = [selection.test(rows[[at]], columns[[at]]) for at in range(len(rows))]
    assert np.array_equal(np.hstack(alone), selection.test(rows, columns))


def under_a_factor(model, rng):
    factor = rng.normal(size=(120, 1))
    return Observations(draw(model, 120, seed=rng) + factor * rng.normal(size=60), None, factor, spent=1)


SPOILT = {
    "t": lambda model, rng: Observations(draw(model, 120, "t", rng)),
    "samples": lambda model, rng: Observations(contaminate_samples(draw(model, 120, seed=rng), 0.1).values),
    "cells": lambda model, rng: Observations(contaminate_cells(draw(model, 120, seed=rng), 0.02).values),
    "covariate": under_a_factor,
    "subjects": lambda model, rng: Observations(
        draw(model, 120, seed=rng) + 2 * draw(model, 12, seed=rng).repeat(10, axis=0), np.arange(120) // 10
    ),
}


@pytest.mark.parametrize("kind", SPOILT)
def test_supported_edges_are_many_and_true_and_their_intervals_cover(kind):
    rng, true, covered = np.random.default_rng(1), [], []
    for _ in range(8):
        data = SPOILT[kind](model := make_model("scale-free", 60, rng), rng)
        pairs = supported_pairs(data)
        found, truth = edge_evidence(data, *pairs), partial_correlation(model.precision)[pairs]
        true.extend(model.adjacency[pairs])
        covered.extend((found.ci_low <= truth) & (truth <= found.ci_high))
    assert sum(true) > 8 * 59 / 2
    assert np.mean(true) >= 0.93
    assert np.mean(covered) >= 0.9


def test_a_dense_graph_in_few_samples_gets_more_neighbours_and_keeps_the_rate():
    rng, model = np.random.default_rng(0), make_model("banded", 80)
    found = [model.adjacency[supported_pairs(Observations(draw(model, 30, seed=rng)))] for _ in range(30)]
    assert np.mean([each.sum() for each in found]) > 12
    assert np.mean([np.mean(~each) for each in found]) <= 0.07


def test_intervals_cover_where_the_ridge_shrinks_the_estimates():
    model, covered = make_model("banded", 100), []
    for seed in range(4):
        pairs = supported_pairs(data := Observations(draw(model, 80, seed=seed)))
        found, truth = edge_evidence(data, *pairs), partial_correlation(model.precision)[pairs]
        covered.extend((found.ci_low <= truth) & (truth <= found.ci_high))
    assert np.mean(covered) >= 0.94


def test_any_pair_gets_a_p_value_and_indirect_ones_keep_its_level():
    model = make_model("scale-free", 100)
    steps = model.adjacency.astype(int)
    rows, columns = np.nonzero(np.triu(steps @ steps, 1))
    found = edge_evidence(Observations(draw(model, 300)), columns, rows)
    assert np.mean(p_values(found.correlation, found.df) < 0.05) > 0.2
    assert 0.02 < np.mean(found.p_value < 0.05) < 0.08


def test_estimate_interval_and_p_value_agree():
    data = Observations(draw(make_model("hub", 30), 150))
    found = edge_evidence(data, *np.triu_indices(30, 1))
    assert ((found.ci_low < found.partial_correlation) & (found.partial_correlation < found.ci_high)).all()
    assert (found.p_value <= found.q_value).all()
    assert (found.q_value <= 0.05).sum() > 15
    np.testing.assert_array_equal(found.ci_low * found.ci_high > 0, found.q_value <= 0.05)


def test_p_and_q_values_are_scipys():
    X = np.random.default_rng(0).normal(size=(2, 20, 40))
    expected = stats.pearsonr(*X, axis=1)
    np.testing.assert_allclose(p_values(expected.statistic, np.full(20, 38)), expected.pvalue)
    padded = stats.false_discovery_control(np.r_[expected.pvalue**4, np.ones(80)])
    np.testing.assert_allclose(q_values(expected.pvalue**4, 100), padded[:20])


def test_technical_repeats_count_as_their_subjects():
    rng = np.random.default_rng(0)
    once = draw(make_model("banded", 60), 50)
    data = Observations(once.repeat(4, axis=0) + 0.1 * rng.normal(size=(200, 60)), np.arange(200) // 4)
    assert np.median(Residuals.of(data).against_all(0)[1]) == pytest.approx(48, abs=2)
    expected = len(supported_pairs(Observations(once))[0])
    assert len(supported_pairs(data)[0]) == pytest.approx(expected, rel=0.2)


def test_all_methods_and_sparsities_share_one_set_of_tests(monkeypatch):
    made, make = [], DoubleSelection.of
    monkeypatch.setattr(DoubleSelection, "of", lambda residuals: made.append(1) or make(residuals))
    analysis = robcov.analyze(draw(make_model("hub", 20), 100))
    for tuning in ({"edges": 5}, {"edges": 30}, {"edges": 0, "fdr": 0.2}):
        for network in analysis.replace(tuning=tuning).networks:
            assert network.edges["q_value"].is_monotonic_increasing
    assert made == [1]
