import pickle

import numpy as np
import pytest

from robcov import progress
from robcov.estimators.observations import Observations
from robcov.networks import evidence
from robcov.networks.evidence.resampling import Rerun
from robcov.parallel import using_cores
from robcov.simulation import draw, make_model
from tests.networks.simulated import analysis_of

HUBS = make_model("hub", 30)
SUBJECTS = np.repeat(np.arange(12), 5)


def noise(*shape):
    return np.random.default_rng(shape).normal(size=shape)


@pytest.mark.parametrize("method", ["stable", "sample", "huber"])
def test_a_real_network_repeats_and_noise_is_called_near_chance(method):
    real = evidence.replication(analysis_of(draw(HUBS, 400), tuning={"edges": 27}), method)
    assert real.shared > 20
    assert real.sentence.endswith("Most connections repeat.")
    nothing = evidence.replication(analysis_of(noise(60, 30)), method)
    assert nothing.chance == pytest.approx(20 * 20 / 435, rel=0.15)
    assert "near chance" in nothing.sentence


def test_halves_keep_subjects_whole():
    X = 0.3 * noise(60, 30) + noise(12, 30)[SUBJECTS]
    assert not evidence.replication(analysis_of(X, preparation={"subject": ""}), "stable").near_chance
    honest = evidence.replication(analysis_of(X, samples={"subject": SUBJECTS}), "stable")
    assert honest.near_chance
    assert "halves of the subjects" in honest.sentence


def test_too_few_samples_to_split_is_said_and_not_an_error():
    analysis = analysis_of(noise(5, 30))
    assert "too few samples" in evidence.replication(analysis, "stable").sentence
    assert np.isnan(evidence.selection_frequency(analysis, "stable")).all()


def test_true_edges_are_selected_more_often_than_false_ones():
    analysis = analysis_of(draw(HUBS, 300), tuning={"edges": 40})
    network, frequency = analysis.network("stable"), evidence.selection_frequency(analysis, "stable")
    true = HUBS.adjacency[network.rows, network.columns]
    assert frequency[true].mean() > 0.9 > 0.6 > frequency[~true].mean()


def test_frequencies_follow_the_seed_and_not_the_cores_or_the_order_of_samples():
    X = draw(HUBS, 60)
    expected = evidence.selection_frequency(analysis_of(X), "stable")
    with using_cores(1):
        assert np.array_equal(evidence.selection_frequency(analysis_of(X[::-1]), "stable"), expected)
    assert not np.array_equal(
        evidence.selection_frequency(analysis_of(X, evidence={"seed": 1}), "stable"), expected
    )


def test_resampling_reports_progress_once_and_is_then_cached():
    analysis, first, second = analysis_of(draw(HUBS, 60)), [], []
    for reports in (first, second):
        with progress.listening(lambda task, fraction, reports=reports: reports.append((task, fraction))):
            evidence.replication(analysis, "stable")
    assert [fraction for task, fraction in first if "halves" in task][-1] == 1
    assert not second


def test_a_rerun_can_be_sent_to_another_machine():
    X = draw(HUBS, 60)
    rerun = pickle.loads(pickle.dumps(Rerun.of(analysis_of(X), "stable")))
    assert len(rerun.codes(Observations(X))) == 20


def test_pathways_that_match_the_network_stand_out():
    analysis = analysis_of(draw(HUBS, 200), 3)
    test, curve = evidence.pathway_test(analysis, "stable"), evidence.pathway_curve(analysis, "stable")
    assert (test.observed, test.p_value) == (20, 0.0005)
    assert curve["edges"].max() == 40
    assert curve.set_index("edges").loc[20].to_dict() == vars(test)
    pairs = evidence.pathway_pairs(analysis, "stable")
    assert (pairs["observed"] > pairs["expected"]).equals(pairs["pathway_a"] == pairs["pathway_b"])


def test_linked_pathways_are_named_first():
    X = noise(100, 30)
    X[:, 20:] += X[:, :10]
    sentence = evidence.evidence_summary(analysis_of(X, 3, tuning={"edges": 10}))["stable"][1]
    assert sentence.startswith("Linked beyond chance: P0 with P2 (10 connections, 2.3 expected).")


@pytest.mark.parametrize("robust", ["huber", "stable"])
def test_a_planted_sample_is_blamed_for_its_edge_and_discounted_most(robust):
    X = draw(HUBS, 80)
    X[7, [3, 14]] = 25
    analysis = analysis_of(X, methods=("sample", robust))
    table = evidence.disagreement(analysis, "sample", robust)
    first = table.iloc[0]
    assert tuple(first[["gene_a", "gene_b", "found_by", "samples"]]) == ("G003", "G014", "sample", "S007")
    assert first["correlation_without_them"] == pytest.approx(np.corrcoef(np.delete(X, 7, 0).T)[3, 14])
    assert evidence.sample_ranking(analysis)["sample"][0] == "S007"


def test_tables_and_sentences_cover_every_method():
    methods, samples = ("sample", "stable"), {"state": list("ab" * 30)}
    analysis = analysis_of(draw(HUBS, 60), 3, samples=samples, methods=methods, evidence={"group": "state"})
    edges = evidence.edges_with_frequency(analysis)
    assert edges.drop(columns="frequency").equals(analysis.edges)
    assert edges["frequency"].between(0, 1).all()
    tables = evidence.evidence_tables(analysis)
    assert len(tables.pop("sample_ranking.csv")) == 60
    assert [len(tables.pop(f"group_{kind}.csv")) for kind in ("pathways", "genes")] == [3, 30]
    assert set(tables.pop("disagreement.csv")["found_by"]) == set(methods)
    assert [tuple(table["method"].unique()) for table in tables.values()] == [methods] * 6
    assert [len(sentences) for sentences in evidence.evidence_summary(analysis).values()] == [3, 3]


def test_an_empty_network_has_evidence_too():
    samples = {"state": list("ab" * 30)}
    analysis = analysis_of(
        noise(60, 30), 3, samples=samples, tuning={"edges": 0}, evidence={"group": "state"}
    )
    assert evidence.evidence_summary(analysis)["stable"][0] == "There are no connections to check."
    assert evidence.evidence_tables(analysis)["group_test.csv"]["p_value"].item() > 0.05
    assert evidence.disagreement(analysis, "stable", "stable").empty
