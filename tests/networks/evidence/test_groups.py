import numpy as np
import pytest

import robcov
from robcov import RobcovError
from robcov.export.bundle import Bundle
from robcov.networks import evidence
from robcov.plots.groups import COLOURS, group_panels
from tests.networks.simulated import analysis_of


def noise(*shape):
    return np.random.default_rng(shape).normal(size=shape)


@pytest.fixture(scope="module")
def comparison():
    """From control to case, genes 0 and 1 reverse, 2 and 3 part, 4 and 5 join, and 20 and 21 stay."""
    X, is_case = noise(160, 30), np.arange(160) < 70
    for gene, (before, after) in {0: (1, -1), 2: (1, 0), 4: (0, 1), 20: (1, 1)}.items():
        X[:, gene + 1] += 1.5 * np.where(is_case, after, before) * X[:, gene]
    X[is_case] = 2 * X[is_case] + 3 * noise(30)
    samples, chosen = {"state": np.where(is_case, "case", "control")}, {"group": "State", "permutations": 199}
    return evidence.compare_groups(analysis_of(X, samples=samples, evidence=chosen), "stable")


def test_planted_changes_are_found_and_named(comparison):
    assert (comparison.levels, comparison.sizes) == (("control", "case"), (90, 70))
    assert comparison.test.p_value == 0.005
    assert "3 pairs (1 gained, 1 lost, 1 reversed in case)" in comparison.sentence
    changes = comparison.differing.set_index("gene_a")["change"].to_dict()
    assert changes == {"G000": "reversed", "G002": "lost", "G004": "gained"}
    assert set(comparison.genes.query("q_value <= 0.05")["gene"]) == {f"G00{i}" for i in range(6)}
    assert comparison.pathways.query("q_value <= 0.05")["pathway"].tolist() == ["P0"]


def test_every_pair_is_estimated_in_both_groups(comparison):
    pairs = comparison.pairs.set_index(["gene_a", "gene_b"])
    assert len(pairs) == pairs.index.nunique() == 435
    kept = pairs.loc["G020", "G021"]
    assert [kept["correlation in control"], kept["correlation in case"]] == pytest.approx([0.83] * 2, abs=0.1)
    assert (kept["change"], kept["in_network"]) == ("none shown", True)
    assert pairs["in_network"].sum() == 20
    assert comparison.pair_sentence("G001", "G000").startswith("G001–G000: r = +0.")


def test_only_what_differs_is_drawn_on_request(comparison):
    (panel,) = group_panels(comparison, only_differing=True)
    colours = dict(zip(panel.network.rows.tolist(), panel.colours, strict=True))
    assert colours == {0: COLOURS["reversed"], 2: COLOURS["lost"], 4: COLOURS["gained"]}
    assert [each.title for each in group_panels(comparison, only_differing=False)] == ["control", "case"]


def test_the_three_changes_of_the_example_table_are_found(public_data):
    table = public_data / "tables" / "two_groups.csv"
    analysis = robcov.analyze(
        table, table.with_suffix(".sheet.csv"), genes={"most_variable": 60}, evidence={"group": "status"}
    )
    assert sorted(evidence.compare_groups(analysis, "stable").differing["gene_a"]) == ["A11", "B11", "C11"]


def test_groups_are_offered_by_subjects_and_in_the_order_of_numbers():
    samples = {
        "subject": np.repeat(np.arange(6), 4),
        "hours": np.tile(["12", "5", "-24", "108"], 6),
        "visit": np.tile(["day 10", "day 2"], 12),
        "sex": np.repeat(["f", "m"], 12),
    }
    offered = evidence.comparable_groups(analysis_of(noise(24, 30), samples=samples))
    assert offered == {"hours": ["-24", "5", "12", "108"], "visit": ["day 2", "day 10"]}


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({}, "No groups are chosen"),
        ({"group": "age"}, "no characteristic 'age'"),
        ({"group": "state", "levels": ("a", "c")}, "at least 5 samples each"),
        ({"group": "state", "levels": ("a", "a")}, "two values"),
    ],
)
def test_impossible_groups_are_named(choice, message):
    analysis = analysis_of(noise(22, 30), samples={"state": list("ab" * 10 + "cc")}, evidence=choice)
    with pytest.raises(RobcovError, match=message):
        evidence.compare_groups(analysis, "stable")


def test_a_comparison_that_no_longer_applies_does_not_stop_the_exports():
    choices = {"evidence": {"group": "gender"}, "preparation": {"keep": [("gender", "male")]}}
    makers = Bundle(analysis_of(noise(40, 30), samples={"gender": ["male", "female"] * 20}, **choices)).makers
    assert "group_test.csv" not in makers
    assert b"No groups were compared" in makers["report.html"]()
