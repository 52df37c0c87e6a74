import numpy as np
import pandas as pd
import pytest

from robcov import RobcovError
from tests.services import expression
from tests.studies.examples import BY_GENE, GENES, prepared

NAMES = [f"G{at:04}" for at in range(1200)]
LOGS = expression(NAMES, 20)
READS = (4**LOGS // 500 * 2 + LOGS.round() % 2).mask(LOGS < 6.5, 0)
TPM = (1e6 * READS / READS.sum()).round(3)


@pytest.mark.parametrize(
    ("table", "assay", "scale"),
    [
        (LOGS, "array", "log"),
        (LOGS - 8, "array", "log"),  # two-colour ratios
        (LOGS + 25, "unknown", "log"),  # PCR cycles
        (LOGS.assign(GSM1=2 ** LOGS["GSM1"]), "array", "log"),
        (BY_GENE.mask(BY_GENE.max(axis=None) == BY_GENE, 1e9), "unknown", "log"),
        (2**LOGS, "array", "linear"),
        ((2**LOGS).round(), "array", "linear"),
        ((2**LOGS).round(), "unknown", "counts"),
        (2 ** (LOGS - 8.5), "array", "linear"),  # unlogged ratios
        (2 ** (LOGS - 15), "unknown", "linear"),  # relative to a housekeeping gene
        (READS.where(READS % 2 == 0, READS + 0.37), "unknown", "counts"),  # estimated counts
        (READS * 3.1234, "unknown", "counts"),  # scaled counts
        (READS // 2000, "unknown", "counts"),  # shallow counts
        (TPM, "unknown", "linear"),
        (np.log2(TPM + 1), "unknown", "log"),
        (np.log2(TPM / 300 + 1), "unknown", "log"),
        (np.log10(TPM[TPM.min(axis=1) > 0] / 20 + 1), "unknown", "log"),
        (LOGS.round(), "unknown", "log"),
    ],
)
def test_the_scale_is_recognised(table, assay, scale):
    assert prepared(table, assay=assay).scale == scale


def test_unlogged_values_are_logged_unless_the_user_says_otherwise():
    np.testing.assert_allclose(prepared(2**BY_GENE).expression, BY_GENE.T)
    np.testing.assert_allclose(prepared(2**BY_GENE, {"scale": "log"}).expression, 2**BY_GENE.T)


@pytest.mark.parametrize("floor", [0, -np.inf])
def test_zeros_and_negatives_keep_their_order_and_large_values_their_log(floor):
    table = (2**LOGS - 100).clip(lower=floor)
    logs = prepared(table).expression
    assert logs.rank().equals(table.T[logs.columns].rank().set_axis(logs.columns, axis=1))
    assert logs.max(axis=None) == pytest.approx(np.log2(table.max(axis=None)), abs=0.01)


def test_counts_lose_depth_composition_and_faint_genes():
    rng = np.random.default_rng(0)
    means = np.outer(np.r_[np.full(100, 0.5), np.full(1100, 2000.0)], np.geomspace(0.3, 3, 20))
    means[-20:, ::2] *= 100  # these take most of the reads in half of the samples
    counts = pd.DataFrame(rng.poisson(means), NAMES, LOGS.columns)
    study = prepared(counts)
    assert study.dropped == dict.fromkeys(NAMES[:100], "low counts")
    assert np.ptp(study.expression[NAMES[100:-20]].mean(axis=1)) < 0.02
    assert prepared(counts, {"min_count": 0}).dropped == {}
    estimated = prepared(counts * 1.0123).expression
    assert np.ptp(estimated[NAMES[100:-20]].mean(axis=1)) < 0.02
    with pytest.raises(RobcovError, match="not counts"):
        prepared(-counts, {"scale": "counts"})


def test_quantile_normalisation_equalises_samples_and_keeps_ranks_and_ties():
    table = LOGS * np.linspace(1, 1.5, 20) + np.random.default_rng(0).normal(0, 1e-6, LOGS.shape)
    values = prepared(table, {"quantile": True}).expression
    assert np.ptp(np.sort(values, axis=1), axis=0).max() < 1e-9
    tied = prepared(table.round(1), {"quantile": True}).expression
    groups = tied.loc["GSM3"].groupby(table["GSM3"].round(1))
    assert groups.nunique().max() == 1
    assert groups.first().is_monotonic_increasing


@pytest.mark.parametrize("rule", ["highest-mean", "highest-variance", "mean", "median"])
def test_each_rule_for_several_probes_matches_its_definition(rule):
    probes = BY_GENE.iloc[:3]
    expected = {
        "highest-mean": probes.loc[probes.mean(axis=1).idxmax()],
        "highest-variance": probes.loc[probes.var(axis=1).idxmax()],
        "mean": probes.mean(),
        "median": probes.median(),
    }
    study = prepared(BY_GENE, {"probes": rule}, symbols=["TP53", "tp53", "TP53", *GENES[3:]])
    np.testing.assert_allclose(study.expression["TP53"], expected[rule])


def test_a_few_gaps_are_filled_and_many_lose_the_gene():
    table = BY_GENE.copy()
    table.iloc[0, :2], table.iloc[1, 0], table.iloc[2, 1], table.iloc[3] = np.nan, np.nan, np.inf, 5.0
    study = prepared(table)
    assert study.dropped == {"CD36": "too many gaps", "LPL": "constant"}
    assert np.isfinite(study.expression).all(axis=None)
    assert "Estimated 2 missing values from the observed values of related genes." in study.notes
    assert "CD36" in prepared(table, {"max_missing": 0.5}).expression


def test_empty_and_repeated_samples_are_left_out_by_name():
    table = BY_GENE.assign(copy=BY_GENE["GSM2"], blank=np.nan)
    study = prepared(table)
    assert study.samples.index.tolist() == list(BY_GENE)
    assert "Left out 1 sample equal to another: copy." in study.notes
    assert "copy" in prepared(table, {"duplicates": "keep"}).samples.index


GROUPS = {"Sex": ["f", "m"] * 10, "site": list("abcd") * 5}


def test_values_of_one_characteristic_add_up_and_characteristics_narrow():
    choice = {"keep": [("sex", "F"), ("site", "a"), ("site", "b"), ("site", "c")], "exclude": ["GSM1"]}
    assert prepared(LOGS, choice, **GROUPS).samples.index.tolist() == [f"GSM{at}" for at in range(3, 20, 2)]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"keep": [("age", "3")]}, "no characteristic 'age'. Choose from: Sex, site"),
        ({"keep": [("sex", "x")]}, "No sample has Sex 'x'. Choose from: f, m"),
        ({"keep": [("site", "a")], "exclude": ["GSM1"]}, "Too few samples: test has 4"),
        ({"exclude": ["GSM99"]}, "no sample 'GSM99'"),
        ({"subject": "donor"}, "no characteristic 'donor'"),
        ({"adjust": ["title"]}, "Too few samples share a value of 'title'"),
    ],
)
def test_an_impossible_choice_is_named(choice, message):
    with pytest.raises(RobcovError, match=message):
        prepared(LOGS, choice, **GROUPS, title=list(LOGS))


def test_subjects_are_found_by_name_unless_the_user_decides():
    columns = {"Patient ID": [*"aabbccddeeffgghhii", None, None], **GROUPS}
    assert "20 samples come from 11 subjects." in prepared(LOGS, **columns).notes
    assert prepared(LOGS, {"subject": "site"}, **columns).subjects.nunique() == 4
    assert prepared(LOGS, {"subject": ""}, **columns).subjects is None
    assert prepared(LOGS, patient=["yes", "no"] * 10).subjects is None


def test_the_study_is_not_changed_by_preparing_it():
    table = 2**BY_GENE
    table.iloc[0, 0] = np.inf
    np.testing.assert_array_equal(prepared(table).study.expression, table.T)
