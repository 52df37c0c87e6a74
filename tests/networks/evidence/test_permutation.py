import numpy as np
import pytest
from scipy import sparse

from benchmarks.calibration import DESIGNS, study
from robcov.networks.evidence.permutation import difference_test, shuffled_labels
from robcov.parallel import using_cores


def strong_correlations(X, subjects):
    """A stand-in for a network that is quick enough to run thousands of times."""
    correlation = np.triu(np.corrcoef(X.T), 1)
    return sparse.csr_array(
        correlation * (np.abs(correlation) >= np.sort(np.abs(correlation), axis=None)[-25])
    )


def test_a_shuffle_keeps_subjects_whole_and_mixed_subjects_mixed():
    rng = np.random.default_rng(0)
    subjects = rng.permutation(np.repeat(np.arange(8), 4))
    labels = (subjects < 2) | ((subjects >= 6) & (np.arange(32) % 2 == 0))
    before = np.bincount(subjects, labels)
    shuffles = np.array([shuffled_labels(labels, subjects, rng) for _ in range(50)])
    for shuffled in shuffles:
        after = np.bincount(subjects, shuffled)
        assert sorted(after[:6]) == [0, 0, 0, 0, 4, 4]
        assert np.array_equal(after[6:], before[6:])
    assert (shuffles != labels).any(axis=0).all()


@pytest.mark.parametrize("design", DESIGNS)
def test_one_network_with_shifted_means_is_rarely_rejected(design):
    with using_cores(1):
        p_values = [
            difference_test(
                strong_correlations, *study(design, 2, np.random.default_rng(seed)), 19, seed
            ).p_value
            for seed in range(50)
        ]
    assert np.mean(np.array(p_values) <= 0.05) <= 0.12
    assert 0.4 < np.mean(p_values) < 0.8


def test_the_order_of_samples_changes_nothing():
    rng = np.random.default_rng(0)
    data, order = study("16 subjects × 6", 1, rng), rng.permutation(96)
    first = difference_test(strong_correlations, *data, 19, 0)
    second = difference_test(strong_correlations, *(array[order] for array in data), 19, 0)
    assert np.array_equal(first.shuffled_distances, second.shuffled_distances)
