from dataclasses import replace

import numpy as np
import pytest

import robcov
from robcov.estimators.inference import edge_evidence, supported_pairs
from robcov.estimators.inference.weights import prior_weights
from robcov.estimators.observations import Observations

P = 300
LOADINGS = np.random.default_rng(0).normal(size=(P, 6))
PAIRS = np.triu_indices(P, 1)


@pytest.mark.parametrize("n_factors", [0, 6])
def test_the_weights_of_all_pairs_and_signs_have_a_mean_of_one(n_factors):
    rows, columns = np.tile(PAIRS, 2)
    signs = np.repeat([1, -1], len(PAIRS[0]))
    weights = prior_weights(LOADINGS[:, :n_factors], rows, columns, signs, np.ones(len(rows)))
    assert weights.mean() == pytest.approx(1, abs=1e-3)
    assert weights[signs > 0].mean() > 1.2


def test_a_pair_cannot_raise_its_own_weight_but_the_others_decide_how_far_the_prior_holds():
    alike = np.argsort(-np.corrcoef(LOADINGS)[PAIRS])[:20]
    ends, sure = (PAIRS[0][alike], PAIRS[1][alike]), np.full(20, 1e-12)

    def first_weight(signs, p):
        return prior_weights(LOADINGS, *ends, np.array(signs), p)[0]

    borne_out = first_weight([1] * 20, sure)
    assert first_weight([1] * 20, np.r_[0.5, sure[1:]]) == pytest.approx(borne_out)
    assert borne_out > 5 * first_weight([1] + [-1] * 19, sure)


def test_noise_seldom_gives_an_edge_however_alike_its_loadings():
    rng, loadings = np.random.default_rng(0), np.repeat(LOADINGS[:25], 2, axis=0)
    studies = (Observations(rng.normal(size=(40, 50)), loadings=loadings, n_strong=6) for _ in range(60))
    assert sum(len(supported_pairs(data)[0]) > 0 for data in studies) <= 6


def test_a_real_study_supports_more_edges_with_the_weights_and_their_intervals_agree():
    data = robcov.Analysis().observations
    assert len(supported_pairs(data)[0]) >= len(supported_pairs(replace(data, loadings=None))[0]) + 5
    found = edge_evidence(data, *np.triu_indices(data.values.shape[1], 1))
    assert (found.p_value <= found.q_value).all()
    assert (found.ci_low * found.ci_high > 0)[found.q_value <= 0.05].all()
