"""What each lesson tells the class to notice is there for most seeds, not only for the first."""

import math
from dataclasses import replace

import numpy as np
import pytest

from robcov.lessons import (
    bad_sample,
    chain,
    heavy_tails,
    hidden_factor,
    laboratory,
    spoilt_study,
    steps,
    worst_entry,
)
from robcov.networks.analysis import Analysis
from robcov.settings import RULES
from robcov.simulation import edge_recovery


def draws(lesson, *controls, seeds=10):
    return [lesson(*controls, seed=seed) for seed in range(seeds)]


def assert_mostly(claim, results):
    """The claim holds for the seed that a lesson opens with, and for four in five."""
    holds = [bool(claim(result)) for result in results]
    assert holds[0], holds
    assert np.mean(holds) >= 0.8, holds


def test_one_bad_sample_ruins_only_the_sample_correlation():
    results = [result.correlations for result in draws(bad_sample.bad_sample, seeds=20)]
    assert_mostly(lambda r: r["sample"] < 0.3, results)
    assert_mostly(lambda r: min(r["huber"], r["kendall"], r["trimmed"]) > 0.5, results)


def test_going_further_out_moves_only_the_sample_correlation():
    near, far = (bad_sample.bad_sample(reach, -reach).correlations for reach in (5, 8))
    assert near["sample"] - far["sample"] > 0.3
    for pilot in ("huber", "kendall", "trimmed"):
        assert far[pilot] == pytest.approx(near[pilot], abs=0.01)


def test_only_the_sample_mean_breaks_the_bound_and_a_middling_h_is_best():
    results = draws(heavy_tails.mean_errors)

    def above_bound(result):
        return {name for name, errors in result.quantiles.items() if (errors > result.bound).any()}

    assert_mostly(lambda r: above_bound(r) == {"sample"}, results)
    assert_mostly(lambda r: r.huber_bias[0] > 10 * r.huber_bias[-1], results)
    assert_mostly(lambda r: r.huber_rare_error[[0, -1]].min() > 1.2 * r.huber_rare_error.min(), results)


def test_the_sample_mean_keeps_the_bound_on_normal_data_and_suffers_most_from_wild_values():
    normal = heavy_tails.mean_errors(math.inf)
    assert (normal.quantiles["sample"] < normal.bound).all()
    typical = {name: errors[0] for name, errors in heavy_tails.mean_errors(n_wild=3).quantiles.items()}
    assert max(typical, key=typical.get) == "sample"


def test_only_the_sample_covariance_leaves_the_line():
    def over_line(result, pilot):
        return result.errors[pilot] / (result.slope * result.rates)

    results = draws(worst_entry.worst_entries)
    assert_mostly(lambda r: over_line(r, "sample")[-1] > 2, results)
    assert_mostly(lambda r: np.abs(over_line(r, "huber") - 1).max() < 0.25, results)
    assert_mostly(lambda r: over_line(r, "median-of-means")[-1] < 1.3, results)
    assert over_line(worst_entry.worst_entries(math.inf), "sample").max() < 1.25


def test_the_precision_matrix_finds_the_chain_and_no_threshold_can():
    results = draws(chain.chain, seeds=40)
    assert_mostly(lambda r: edge_recovery(r.thresholded, r.adjacency).false >= 8, results)
    assert_mostly(lambda r: edge_recovery(r.partial_correlation, r.adjacency).f1 == 1, results)
    assert_mostly(lambda r: r.correlation[3, 4] < np.triu(r.correlation, 2).max(), results)


def test_the_rules_keep_the_same_pairs_and_shrink_them_differently():
    matrices = np.array([chain.chain(rule=rule).thresholded for rule in RULES])
    assert len(np.unique(matrices != 0, axis=0)) == 1
    assert len(np.unique(matrices, axis=0)) == len(RULES)


def test_the_chain_has_a_tridiagonal_precision_matrix():
    model = chain.chain_model(chain.LINKS)
    np.testing.assert_allclose(np.diag(model.covariance, 1), chain.LINKS)
    np.testing.assert_allclose(np.triu(model.precision, 2), 0, atol=1e-12)


def test_every_step_of_aclime_has_something_to_do():
    results, lam = draws(steps.steps, seeds=40), steps.DEFAULT_LAM

    def distance(matrix, result):
        return np.linalg.norm(matrix - result.model.covariance)

    assert_mostly(lambda r: distance(r.source.pilot, r) < distance(r.sample, r), results)
    assert_mostly(lambda r: np.linalg.eigvalsh(r.source.pilot)[0] < 0 < r.projection_distance, results)
    assert_mostly(lambda r: (r.path.first_stage < r.model.precision.diagonal()).all(), results)
    assert_mostly(
        lambda r: r.path.second_stage(lam)[r.model.adjacency[steps.COLUMN], steps.COLUMN].any(), results
    )
    assert_mostly(lambda r: ((r.path.second_stage(lam) != 0) & (r.path.precision(lam) == 0)).any(), results)


@pytest.mark.parametrize(("seed", "lam"), [(0, steps.DEFAULT_LAM), (1, steps.LAMS[0]), (2, steps.MAX_LAM)])
def test_cvxpy_agrees(reference, seed, lam):
    assert steps.check_with_cvxpy(steps.steps(seed=seed), lam).holds


def test_cvxpy_would_notice_another_answer(reference):
    ours, other = steps.steps(seed=0), steps.steps(seed=1)
    assert not steps.check_with_cvxpy(replace(ours, path=other.path), steps.DEFAULT_LAM).holds


def true_edges(design, seeds):
    results = draws(laboratory.experiment, design, seeds=seeds)
    return [{method: each.recovery.true for method, each in result.attempts.items()} for result in results]


def test_robust_methods_find_more_of_the_graph_under_heavy_tails():
    results = true_edges(laboratory.Design(), 20)
    assert_mostly(lambda r: r["sample"] < min(r["huber"], r["kendall"], r["stable"]), results)


def test_the_sample_covariance_holds_its_own_on_normal_data():
    results = true_edges(laboratory.Design(distribution="normal"), 5)
    assert_mostly(lambda r: r["sample"] >= 0.9 * max(r["huber"], r["kendall"]), results)


@pytest.mark.parametrize("table", [1, 2])
def test_a_small_table_stands_beside_the_printed_one_and_favours_huber_in_max_norm(table):
    finding = laboratory.paper_table(table, *vars(laboratory.Design()).values(), seed=0)
    cells = {
        (error, source): [float(cell.split()[0]) for cell in row] for error, source, *row in finding.rows
    }
    assert (finding.header[2:4], len(cells)) == (["Sample", "Huber"], 4)
    assert cells["max", "robcov"][1] < cells["max", "robcov"][0]


@pytest.fixture(scope="module")
def demo():
    return Analysis().replace(preparation={"correct": False})


def test_bad_arrays_cost_the_sample_covariance_most(demo):
    results = [result.kept for result in draws(spoilt_study.spoilt_study, demo)]
    assert_mostly(lambda kept: kept["sample"] < min(50, kept["huber"], kept["kendall"]), results)
    assert_mostly(lambda kept: kept["stable"] >= 85, results)


def test_an_untouched_study_keeps_every_edge(demo):
    result = spoilt_study.spoilt_study(demo, 0)
    assert not result.spoilt.any()
    assert result.kept == result.before


def test_every_method_is_misled_by_a_hidden_factor_until_it_is_removed():
    results = draws(hidden_factor.hidden_factor, seeds=5)
    assert_mostly(lambda r: max(map(r.true_share, r.before.values())) < 0.65, results)
    assert_mostly(lambda r: min(map(r.true_share, r.after.values())) > 0.7, results)
