import numpy as np
import pandas as pd
import pytest

import robcov
from benchmarks.cohorts import two_studies
from robcov import RobcovError
from robcov.networks import evidence
from robcov.networks.cohorts import second_cohort
from robcov.settings import Cohort, Preparation


def cohort(n, seed, sign=1):
    """A chain 0–1–2, a pair 3–4 with this sign, and a pair 18–19."""
    X = np.random.default_rng(seed).normal(size=(n, 20))
    for gene, parent, slope in ((1, 0, 1), (2, 1, 1), (4, 3, sign), (19, 18, 1)):
        X[:, gene] += slope * X[:, parent]
    return X


def test_each_edge_is_confirmed_contradicted_inconclusive_or_not_measurable():
    analysis = two_studies(cohort(150, 0), cohort(120, 1, -1)[:, :19], "confirm_in", tuning={"edges": 12})
    edges = analysis.edges.set_index(["gene_a", "gene_b"])
    assert set(edges.index[edges["confirmed"]]) == {("G000", "G001"), ("G001", "G002")}
    assert edges["replication"]["G003", "G004"] == "contradicted"
    assert edges["replication"]["G018", "G019"] == "not measurable"
    confirmation = evidence.confirm(analysis, "stable")
    assert confirmation.counts["inconclusive"] >= 6
    assert confirmation.chance.expected < 0.5
    assert "confirms 2 of the" in confirmation.sentence


def test_an_indirect_edge_recurs_as_a_correlation_and_is_not_confirmed():
    analysis = two_studies(cohort(150, 0), cohort(150, 1), "confirm_in", tuning={"edges": 190})
    ends = evidence.confirm(analysis, "stable").edges.set_index(["gene_a", "gene_b"]).loc["G000", "G002"]
    assert ends["replication"] == "inconclusive"
    assert ends["second_correlation_q_value"] < 1e-6


def test_an_unrelated_cohort_confirms_nothing():
    unrelated = np.random.default_rng(2).normal(size=(100, 20))
    analysis = two_studies(cohort(100, 0), unrelated, "confirm_in", tuning={"edges": 12})
    assert "confirms 0 of the 12" in evidence.confirm(analysis, "stable").sentence
    assert evidence.confirm(analysis, "stable").chance.p_value == 1


def test_pooling_adds_no_edge_for_a_shift_and_marks_where_studies_disagree():
    analysis = two_studies(cohort(200, 0), cohort(60, 1, -1), "pool_with", tuning={"edges": 0})
    edges = analysis.edges.set_index("gene_a")
    assert len(analysis.values) == 260
    assert edges["disputed"].to_dict() == {"G000": False, "G001": False, "G003": True, "G018": False}
    first = evidence.agreement(analysis, "stable").edges.iloc[0]
    assert first["in first.csv"] > 0.5 > -0.5 > first["in second.csv"]
    assert (
        evidence.evidence_tables(analysis.replace(evidence={"subsamples": 10}))["pooled_edges.csv"].shape[0]
        == 4
    )


@pytest.fixture(scope="module")
def synovium():
    return robcov.analyze("synovium", methods=["stable"], cohorts={"confirm_in": "synovium_jena"})


def test_the_synovium_demo_confirms_its_chemokines(synovium):
    assert synovium.edges.set_index(["gene_a", "gene_b"])["confirmed"]["CXCL10", "CXCL9"]
    assert evidence.confirm(synovium, "stable").chance.p_value < 0.05


def test_choices_carry_over_where_they_apply_and_the_rest_is_said(synovium):
    kept = [("disease state", "rheumatoid arthritis")]
    jena = synovium.replace(
        source={"study": "synovium_jena"},
        preparation={"keep": kept, "adjust": ["gender"]},
        cohorts={"confirm_in": "synovium"},
    )
    assert second_cohort(jena).settings.preparation == Preparation(keep=kept)
    assert evidence.confirm(jena, "stable").sentence.endswith("synovium was not adjusted for gender.")


def test_each_pooled_study_keeps_its_own_adjustment(synovium):
    own = Cohort(study="synovium_jena", preparation=Preparation(adjust=("gender",)))
    table = synovium.replace(cohorts={"confirm_in": None, "pool_with": [own]}).table
    by_gender = table.expression.groupby(table.samples["gender"]).mean()
    before = second_cohort(synovium).prepared
    unadjusted = before.unadjusted[by_gender.columns].groupby(before.samples["gender"]).mean()
    assert (
        by_gender.diff().abs().median(axis=1)["male"] < 0.3 * unadjusted.diff().abs().median(axis=1)["male"]
    )
    assert table.coverage["listed"].equals(table.coverage.drop(columns="listed").sum(axis=1))


@pytest.mark.parametrize("cohorts", [{"confirm_in": "synovium"}, {"pool_with": ["synovium_jena"]}])
def test_samples_cannot_confirm_what_they_helped_to_find(synovium, cohorts):
    with pytest.raises(RobcovError, match=r"shares 3\d samples"):
        _ = synovium.replace(cohorts=cohorts).edges


def test_the_first_studys_platform_serves_and_other_genes_are_refused(tmp_path):
    probes, genes = (
        [f"{1000 + i}_at" for i in range(20)],
        [f"TLR{i}" for i in range(1, 11)] + [f"CXCL{i}" for i in range(1, 11)],
    )
    pd.DataFrame({"ID": probes, "Gene Symbol": genes}).to_csv(tmp_path / "platform.csv", index=False)
    for seed, (name, rows) in enumerate(
        {"a": probes, "b": probes, "c": [f"CCL{i}" for i in range(1, 21)]}.items()
    ):
        pd.DataFrame(cohort(60, seed).T + 8, rows).add_prefix("S").to_csv(
            tmp_path / f"{name}.csv", index_label="ID_REF"
        )
    choices = {
        "source": {"platform": tmp_path / "platform.csv"},
        "genes": {"most_variable": 20},
        "tuning": {"edges": 4},
    }
    same = robcov.analyze(tmp_path / "a.csv", cohorts={"confirm_in": tmp_path / "b.csv"}, **choices)
    assert evidence.confirm(same, "stable").counts["confirmed"] == 4
    with pytest.raises(RobcovError, match=r"c\.csv has none of the network's genes"):
        evidence.confirm(
            robcov.analyze(tmp_path / "a.csv", cohorts={"confirm_in": tmp_path / "c.csv"}, **choices),
            "stable",
        )
