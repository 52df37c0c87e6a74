import numpy as np
import pytest

from robcov.estimators.inference.residuals import Residuals
from robcov.estimators.observations import Observations
from robcov.estimators.scaling import unit_rows
from robcov.networks.modules.communities import nearest_neighbours
from robcov.networks.modules.detection import find_modules


def modules_of(X, groups=None):
    return find_modules(Residuals.of(Observations(X, groups)))


@pytest.mark.parametrize("n_genes", [16, 33, 700])
def test_the_nearest_neighbours_are_those_of_the_whole_matrix(n_genes):
    unit = unit_rows(np.random.default_rng(0).normal(size=(n_genes, 12)))
    whole = unit @ unit.T - 3 * np.eye(n_genes)
    neighbours, correlations = nearest_neighbours(unit, 15)
    np.testing.assert_allclose(np.sort(correlations), np.sort(whole)[:, -15:], atol=1e-6)
    np.testing.assert_allclose(np.take_along_axis(whole, neighbours, 1), correlations, atol=1e-6)


@pytest.mark.parametrize(("sizes", "n_noise"), [([400, 60, 20], 1000), ([60, 40], 0), ([80], 0)])
def test_planted_modules_come_out_whole_and_a_bad_array_does_not_join_them(sizes, n_noise):
    rng = np.random.default_rng(1)
    truth = np.repeat([*range(1, len(sizes) + 1), 0], [*sizes, n_noise])
    X = 1.3 * (truth > 0) * rng.normal(size=(60, len(sizes) + 1))[:, truth] + rng.normal(
        size=(60, len(truth))
    )
    X[0] += 30
    labels = modules_of(X)
    assert labels.max() == len(sizes)
    assert np.mean(labels == truth) > 0.97


NOISE = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "heavy tails": lambda rng, shape: rng.standard_t(2, size=shape),
    "mostly zero": lambda rng, shape: np.log1p(rng.poisson(0.15, size=shape)),
    "on or off": lambda rng, shape: 8.0 * (rng.random(shape) < 0.15) + rng.normal(size=shape),
}


@pytest.mark.parametrize("n_samples", [8, 16, 50])
@pytest.mark.parametrize("noise", NOISE)
def test_unrelated_genes_have_no_module(noise, n_samples):
    assert not modules_of(NOISE[noise](np.random.default_rng(2), (n_samples, 2000))).any()


def test_genes_that_only_differ_by_subject_have_no_module():
    rng, subjects = np.random.default_rng(3), np.repeat(np.arange(10), 8)
    assert not modules_of(
        2 * rng.normal(size=(10, 1500))[subjects] + rng.normal(size=(80, 1500)), subjects
    ).any()
