import numpy as np
import pytest

from robcov import analyze
from tests.services import expression
from tests.studies.examples import prepared

LOGS = expression([f"G{at:04}" for at in range(1200)], 30)
NOISE = np.random.default_rng(1).normal(size=LOGS.shape)


def spoilt(n_samples, size=2.0):
    return LOGS + size * NOISE * (np.arange(30) < n_samples)


@pytest.mark.parametrize(
    "table", [spoilt(1), LOGS.assign(GSM1=LOGS["GSM1"] + 3), LOGS.assign(GSM1=LOGS["GSM1"] / 3 + 5.7)]
)
def test_a_noisy_bright_or_flat_array_is_named_and_stays(table):
    study = prepared(table)
    assert study.bad_samples == ["GSM1"]
    assert any("1 bad sample" in note and "GSM1" in note for note in study.notes)
    assert study.expression.loc["GSM1"].tolist() == table["GSM1"].tolist()
    assert prepared(table, {"correct": False}).bad_samples == []


def test_a_small_group_of_another_tissue_is_not_bad():
    assert prepared(LOGS).bad_samples == []
    assert prepared(LOGS + 2 * NOISE[:, :1] * (np.arange(30) < 4)).bad_samples == []
    assert len(prepared(spoilt(5)).bad_samples) == 5
    assert prepared(spoilt(5), tissue=["tumour"] * 5 + ["normal"] * 25).bad_samples == []


def test_the_extreme_of_a_factor_is_not_bad():
    factor = np.r_[5, np.linspace(-1.5, 1.5, 29)]
    assert prepared(LOGS + NOISE[:, :1] * factor).bad_samples == []


def test_bad_arrays_do_not_choose_the_genes():
    without = prepared(LOGS.iloc[:, 4:]).by_variability
    assert prepared(spoilt(4)).by_variability == without
    assert prepared(spoilt(4), {"correct": False}).by_variability[:50] != without[:50]


def test_four_odd_libraries_of_a_real_study_are_named_and_choose_no_genes(public_data):
    path = next(public_data.rglob("GSE201926_raw_counts*"))
    analysis = analyze(path, genes={"pathways": (), "most_variable": 2000})
    bad = analysis.prepared.bad_samples
    assert bad == ["GSM6081175", "GSM6081176", "GSM6081177", "GSM6081179"]
    assert len(analysis.genes.intersection(analysis.replace(preparation={"exclude": bad}).genes)) > 1800
