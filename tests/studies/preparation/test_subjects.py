from dataclasses import replace

import pytest

import robcov
from benchmarks.null_studies import MICE, Design
from robcov.studies.demos import DEMOS


def with_subject(analysis, **preparation):
    return analysis.replace(preparation=preparation).prepared


@pytest.mark.parametrize(
    ("column", "taken"),
    [("mouse_id", "mouse_id"), ("cell_line", "cell_line"), ("name", "stem of name"), ("", "alike samples")],
)
def test_repeats_are_recognised_said_and_can_be_overridden(column, taken):
    analysis = replace(MICE, column=column, effect=1.5).analysis(0)
    assert analysis.prepared.subjects.value_counts().tolist() == [4] * 10
    assert any(note.startswith(f"Took '{taken}' for the subject") for note in analysis.prepared.notes)
    assert with_subject(analysis, subject="").subjects is None
    assert with_subject(analysis, subject=taken, adjust=[taken]).covariates[0].freedom == 9


@pytest.mark.parametrize("design", [Design((10,) * 4, 2, "tissue"), Design((4,) * 10, 0, "cage")])
def test_conditions_and_groups_that_are_not_alike_are_no_subjects(design):
    assert design.analysis(0).prepared.subjects is None


def test_names_are_offered_where_the_samples_are_not_alike():
    analysis = Design((2,) * 12, 0, "name").analysis(0)
    assert analysis.prepared.subjects is None
    assert "choose 'stem of name' as the subject" in " ".join(analysis.prepared.notes)
    assert with_subject(analysis, subject="stem of name").subjects.nunique() == 12


def test_no_characteristic_of_bladder_is_a_subject():
    assert DEMOS["bladder"].subject is None
    assert robcov.analyze("bladder").prepared.subjects is None


def test_the_pairs_of_gse14520_are_read_from_its_names(public_data):
    analysis = robcov.analyze(
        public_data / "geo/series_matrix/GSE14520-GPL571_series_matrix.txt.gz",
        source={"platform": public_data / "geo/platforms/GPL571_probe2symbol.tsv.gz"},
    )
    assert analysis.prepared.subjects[["GSM362950", "GSM362951"]].tolist() == ["LCS-039"] * 2
