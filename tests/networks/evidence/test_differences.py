import numpy as np
import pytest

from benchmarks.groups import CHANGES, NULLS
from robcov.networks.evidence.differences import difference_test
from robcov.parallel import using_cores


def p_values(design, repeats):
    with using_cores(1):
        tests = [difference_test(*design(np.random.default_rng(seed)), 19, seed) for seed in range(repeats)]
    return np.array([test.p_value for test in tests])


@pytest.mark.parametrize("design", ["10 and 60", "15 with t₃ tails and 45 normal", "15 pairs"])
def test_one_network_with_other_means_and_variances_is_rarely_rejected(design):
    found = p_values(NULLS[design], 40)
    assert np.mean(found <= 0.05) <= 0.125
    assert 0.4 < found.mean() < 0.7


def test_a_destroyed_network_of_real_arrays_is_found():
    assert p_values(CHANGES["20 of 40 bladder arrays, genes shuffled"], 5).max() == 0.05


def test_the_order_of_samples_and_the_cores_change_nothing():
    rng = np.random.default_rng(0)
    data, order = NULLS["15 pairs"](rng), rng.permutation(30)
    first = difference_test(*data, 39, 0)
    with using_cores(1):
        second = difference_test(*(array[order] for array in data), 39, 0)
    assert first.p_value == second.p_value
    assert np.array_equal(first.pair_p_values, second.pair_p_values)


def test_a_gene_that_is_constant_in_a_group_or_repeated_gives_finite_results():
    X, subjects, in_first = NULLS["30 and 30"](np.random.default_rng(0))
    X[in_first, 0], X[:, 1], X[:, 2] = 3, 5, 2 * X[:, 3]
    test = difference_test(X, subjects, in_first, 39, 0, np.eye(60, 2, dtype=bool))
    assert all(np.isfinite(values).all() for values in vars(test).values())
    assert test.pathway_p_values.tolist() == [1, 1]
