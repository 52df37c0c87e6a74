import numpy as np
import pytest

from robcov.networks.evidence import permutation
from robcov.networks.evidence.permutation import chance_spread, shuffled_labels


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


def test_the_spread_of_independent_samples_is_fishers():
    spread = chance_spread((np.arange(30) < 10)[None], np.arange(30), 0, np.empty((30, 0)), np.ones(30))
    assert spread == pytest.approx([np.sqrt(1 / 7 + 1 / 17)])


@pytest.mark.parametrize("subjects", [np.tile(np.arange(40), 2), np.repeat(np.arange(20), 4)])
def test_the_spread_is_that_of_simulated_genes_under_true_and_shuffled_labels(subjects, monkeypatch):
    rng, labels = np.random.default_rng(0), np.arange(80) < 40
    X = rng.normal(size=(80, 300)) + rng.normal(size=(40, 300))[subjects]
    X -= np.where(labels[:, None], X[labels].mean(axis=0), X[~labels].mean(axis=0))
    labellings, upper = np.array([labels, shuffled_labels(labels, subjects, rng)]), np.triu_indices(300, 1)
    z = np.arctanh([[np.corrcoef(X[group].T)[upper] for group in (each, ~each)] for each in labellings])
    simulated = (z[:, 0] - z[:, 1]).std(axis=1)
    assert chance_spread(labellings, subjects, 0.5, np.empty((80, 0)), np.ones(80)) == pytest.approx(
        simulated, rel=0.04
    )
    monkeypatch.setattr(permutation, "_MANY_SAMPLES", 0)
    assert chance_spread(labellings, subjects, 0.5, np.empty((80, 0)), np.ones(80)) == pytest.approx(
        simulated, rel=0.08
    )
