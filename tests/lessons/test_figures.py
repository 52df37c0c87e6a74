"""No position of a lesson's controls gives an error or an empty panel."""

from itertools import product

import numpy as np
import pytest

from robcov.lessons import bad_sample, chain, heavy_tails, laboratory, spoilt_study, steps, worst_entry
from robcov.lessons.bad_sample import RADIUS, bad_sample_figure, ellipse
from robcov.lessons.chain import chain_figure
from robcov.lessons.heavy_tails import heavy_tails_figure
from robcov.lessons.laboratory import laboratory_figure
from robcov.lessons.spoilt_study import spoilt_study_figure
from robcov.lessons.worst_entry import worst_entry_figure
from robcov.networks.analysis import Analysis
from robcov.settings import RULES
from robcov.simulation import DISTRIBUTIONS


def ends(choices):
    return choices[0], choices[-1]


def assert_drawn(figure):
    """Every panel holds numbers, and only a line may have gaps."""
    filled = set()
    for trace in figure.data:
        field = {"heatmap": "z", "bar": "x" if getattr(trace, "orientation", "") == "h" else "y"}
        finite = np.isfinite(np.array(trace[field.get(trace.type, "y")], dtype=float))
        assert finite.all() or trace.mode == "lines"
        if finite.any():
            filled.add(trace.xaxis or "x")
    assert len(filled) == len(list(figure.select_xaxes()))


@pytest.mark.parametrize("outlier", list(product((-bad_sample.REACH, 0, bad_sample.REACH), repeat=2)))
def test_the_outlier_can_go_anywhere(outlier):
    assert_drawn(bad_sample_figure(bad_sample.bad_sample(*outlier)))


def test_an_ellipse_lies_at_one_mahalanobis_distance():
    covariance = np.array([[2.0, -0.7], [-0.7, 0.5]])
    points = ellipse(covariance)
    np.testing.assert_allclose((points * np.linalg.solve(covariance, points)).sum(axis=0), RADIUS**2)


@pytest.mark.parametrize("df", heavy_tails.DEGREES_OF_FREEDOM)
@pytest.mark.parametrize("n_wild", [0, heavy_tails.MAX_WILD])
def test_means_take_any_tails(df, n_wild):
    assert_drawn(heavy_tails_figure(heavy_tails.mean_errors(df, n_wild)))


@pytest.mark.parametrize("df", ends(worst_entry.DEGREES_OF_FREEDOM))
@pytest.mark.parametrize("n", ends(worst_entry.SAMPLE_SIZES))
def test_worst_entries_take_any_tails(df, n):
    assert_drawn(worst_entry_figure(worst_entry.worst_entries(df, n)))


@pytest.mark.parametrize("lam", [0.0, chain.MAX_LAM])
@pytest.mark.parametrize("rule", RULES)
def test_the_chain_keeps_arcs_at_any_threshold(lam, rule):
    result = chain.chain(lam, rule)
    assert np.triu(result.thresholded, 1).any()
    assert_drawn(chain_figure(result))


@pytest.mark.parametrize("seed", range(3))
def test_every_step_is_drawn(seed):
    result = steps.steps(seed=seed)
    for draw in (steps.pilot_figure, steps.projection_figure, steps.first_stage_figure):
        assert_drawn(draw(result))
    for lam in (steps.LAMS[0], steps.MAX_LAM):
        assert np.triu(result.path.precision(lam), 1).any()
        assert_drawn(steps.column_figure(result, lam))
        assert_drawn(steps.symmetrisation_figure(result, lam))


@pytest.mark.parametrize("graph", laboratory.GRAPHS)
def test_the_laboratory_takes_every_corner(graph):
    corners = product(ends(laboratory.SAMPLE_SIZES), ends(laboratory.GENE_COUNTS))
    for distribution, (n, p) in zip(np.roll(DISTRIBUTIONS, len(graph)).tolist(), corners, strict=True):
        result = laboratory.experiment(laboratory.Design(graph, distribution, n, p))
        assert all(attempt.adjacency.any() for attempt in result.attempts.values())
        assert_drawn(laboratory_figure(result))


def test_the_study_can_be_spoilt_to_any_degree():
    demo = Analysis()
    for n_spoilt, noise in product((0, 1, spoilt_study.MAX_SPOILT), ends(spoilt_study.NOISE_SIZES)):
        result = spoilt_study.spoilt_study(demo, n_spoilt, noise)
        assert result.spoilt.sum() == n_spoilt
        assert_drawn(spoilt_study_figure(result))
