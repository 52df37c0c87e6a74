import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from robcov.errors import RobcovError
from robcov.simulation import MODELS, make_model


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("p", [2, 11, 60])
def test_the_two_matrices_are_positive_definite_inverses(name, p):
    model = make_model(name, p)
    assert np.linalg.eigvalsh(model.covariance)[0] > 0
    assert_allclose(model.covariance @ model.precision, np.eye(p), atol=1e-9)
    assert_allclose(model.root @ model.root, model.covariance, atol=1e-9)
    assert_array_equal(model.adjacency, model.adjacency.T)
    assert not model.adjacency.diagonal().any()


def test_model_i_is_as_printed():
    covariance = make_model("sparse-covariance", 200).covariance
    assert_array_equal(covariance[100:], 4 * np.eye(200)[100:])
    entries = covariance[np.triu_indices(100, 1)]
    assert (entries > 0).mean() == pytest.approx(0.2, abs=0.02)
    assert 0.3 <= entries[entries != 0].min() < entries.max() <= 0.8
    assert np.linalg.eigvalsh(covariance)[0] == pytest.approx(0.01)


def test_model_ii_is_as_printed():
    assert_array_equal(make_model("banded", 8).precision[3], [0, 0.3, 0.6, 1, 0.6, 0.3, 0, 0])


def test_hubs_and_scale_free_trees_have_their_degrees():
    assert sorted(make_model("hub", 30).adjacency.sum(axis=0)) == [1] * 27 + [9] * 3
    tree = make_model("scale-free", 400)
    degrees = tree.adjacency.sum(axis=0)
    assert tree.n_edges == 399
    assert (degrees == 1).mean() == pytest.approx(2 / 3, abs=0.06)
    assert degrees.max() > 15


def test_the_seed_decides_the_model():
    first, again, other = (make_model("scale-free", 30, seed).precision for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert (first != other).any()


@pytest.mark.parametrize(("name", "p", "cause"), [("ring", 10, "model must be"), ("hub", 1, "p must be")])
def test_an_impossible_model_is_named(name, p, cause):
    with pytest.raises(RobcovError, match=cause):
        make_model(name, p)
