import numpy as np
import pytest
from numpy.testing import assert_array_equal

from robcov.simulation import (
    EdgeRecovery,
    edge_recovery,
    inverse_error,
    make_model,
    max_error,
    spectral_error,
    strongest_edges,
)

MODEL = make_model("banded", 6)


def test_errors_are_the_papers_norms():
    identity = np.eye(6)
    assert spectral_error(identity, MODEL.precision) == pytest.approx(
        np.linalg.norm(identity - MODEL.precision, 2)
    )
    assert max_error(identity, MODEL.precision) == 0.6
    assert inverse_error(1.5 * MODEL.covariance, MODEL.precision) == pytest.approx(0.5)


def test_each_edge_is_counted_once():
    estimate = np.eye(6) + np.eye(6, k=1) + np.eye(6, k=5)
    recovery = edge_recovery(estimate + estimate.T, MODEL.adjacency)
    assert recovery == EdgeRecovery(true=5, false=1, missed=4)
    assert (recovery.precision, recovery.recall, recovery.f1) == (5 / 6, 5 / 9, 10 / 15)


def test_an_empty_network_makes_no_false_claim_and_finds_nothing():
    recovery = edge_recovery(np.eye(6), MODEL.adjacency)
    assert (recovery.precision, recovery.recall, recovery.f1) == (1, 0, 0)


def test_the_strongest_edges_go_by_magnitude_and_are_never_zero():
    assert_array_equal(strongest_edges(-MODEL.precision, 5), MODEL.precision == 0.6)
    assert_array_equal(strongest_edges(MODEL.precision, 100), MODEL.adjacency)
