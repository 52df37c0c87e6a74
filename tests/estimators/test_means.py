import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import brentq
from scipy.stats import median_abs_deviation, ortho_group

from robcov.errors import RobcovError
from robcov.estimators.means import (
    catoni_mean,
    effective_rank,
    geometric_median_of_means,
    huber_mean,
    median_of_means,
    trimmed_mean,
)
from robcov.estimators.pilots.median_of_means import pilot_blocks

COLUMN_MEANS = [trimmed_mean, median_of_means, catoni_mean, huber_mean]
MEANS = [*COLUMN_MEANS, geometric_median_of_means]
X = np.random.default_rng(0).lognormal(size=(200, 3))
x = X[:, 0]


def test_the_trimmed_mean_drops_the_slides_k_from_each_end():
    k = 58 + math.ceil(8 * math.log(10))  # 0.29 × 200 falls just short of 58 in binary
    assert trimmed_mean(x, delta=0.1, contamination=0.29) == pytest.approx(np.mean(sorted(x)[k:-k]))
    assert trimmed_mean(x, k=0) == pytest.approx(x.mean())
    assert trimmed_mean(x[:20]) == pytest.approx(np.median(x[:20]))


def test_the_median_of_means_is_its_definition():
    expected = np.median([X[block].mean(axis=0) for block in pilot_blocks(X, 24)], axis=0)
    assert_allclose(median_of_means(X), expected)
    assert_allclose(median_of_means(X, n_blocks=200), np.median(X, axis=0))


@pytest.mark.parametrize("variance", [None, 4.0])
def test_catonis_mean_is_the_root_of_his_equation(variance):
    a = math.sqrt(2 * math.log(2 / 0.01) / 200 / (variance or median_abs_deviation(x, scale="normal") ** 2))

    def total(y):
        z = a * (x - y)
        return np.sum(np.sign(z) * np.log(1 + np.abs(z) + z**2 / 2))

    assert catoni_mean(x, delta=0.01, variance=variance) == pytest.approx(brentq(total, 0, 9), abs=1e-10)


@pytest.mark.parametrize("epsilon", [0.3, 1.0])
def test_hubers_mean_uses_the_h_of_proposition_6(epsilon):
    h = (0.4 * 200 / math.log(2 / 0.01)) ** (1 / (1 + epsilon))
    root = brentq(lambda y: np.clip(x - y, -h, h).sum(), 0, 9)
    assert huber_mean(x, delta=0.01, epsilon=epsilon, moment=0.4) == pytest.approx(root, abs=1e-9)


@given(st.integers(0, 10**6), st.integers(2, 12), st.integers(1, 15), st.sampled_from([1, 1e9]))
def test_the_geometric_median_meets_its_optimality_condition(seed, n, p, outlier):
    points = np.random.default_rng(seed).standard_t(2, (n, p))
    points[0] *= outlier
    offsets = points - geometric_median_of_means(points, n_blocks=n)
    distances = np.linalg.norm(offsets, axis=1)
    apart = distances > 1e-12
    assert np.linalg.norm((offsets[apart] / distances[apart, None]).sum(axis=0)) <= (~apart).sum() + 1e-5


def test_the_geometric_median_turns_with_the_data_and_is_the_median_on_a_line():
    rotation = ortho_group.rvs(3, random_state=0)
    turned = geometric_median_of_means(X[:20] @ rotation)
    assert_allclose(turned, geometric_median_of_means(X[:20]) @ rotation, atol=1e-6)
    assert geometric_median_of_means(x) == pytest.approx(median_of_means(x))


@pytest.mark.parametrize("mean", MEANS)
@given(seed=st.integers(0, 10**6), factor=st.sampled_from([1e-8, 3.0, 1e8]))
def test_a_mean_follows_units_and_offsets_and_ignores_order(mean, seed, factor):
    rng = np.random.default_rng(seed)
    data = rng.standard_t(2, (61, 5))
    moved = factor * (rng.permutation(data)[:, ::-1] + 7)
    assert_allclose(mean(moved)[::-1] / factor - 7, mean(data), atol=1e-6)


@pytest.mark.parametrize("mean", MEANS)
def test_a_mean_resists_one_huge_value_and_accepts_constants(mean):
    assert mean(np.r_[np.random.default_rng(0).normal(size=999), 1e9]) == pytest.approx(0, abs=0.6)
    assert mean([2.0, 2.0, 2.0]) == mean([2.0]) == 2


@pytest.mark.parametrize("mean", COLUMN_MEANS)
def test_a_mean_errs_less_than_the_average_in_its_worst_cases(mean):
    replications = np.random.default_rng(0).standard_t(1.8, (300, 400))
    assert np.quantile(np.abs(mean(replications)), 0.99) < np.quantile(
        np.abs(replications.mean(axis=0)), 0.99
    )


def test_the_effective_rank_counts_directions_by_their_variance():
    assert effective_rank(np.eye(7)) == 7
    assert effective_rank([[2, 1], [1, 2]]) == pytest.approx(4 / 3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: trimmed_mean([1, np.inf]), "infinity"),
        (lambda: catoni_mean([]), "shape"),
        (lambda: trimmed_mean(x, k=100), "k must be"),
        (lambda: trimmed_mean(x, contamination=0.5), "contamination must be"),
        (lambda: median_of_means(x, delta=0), "delta must be"),
        (lambda: catoni_mean(x, variance=-1), "variance must be"),
        (lambda: huber_mean(x, epsilon=2), "epsilon must be"),
        (lambda: effective_rank(np.zeros((2, 2))), "zero"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(RobcovError, match=cause):
        call()
