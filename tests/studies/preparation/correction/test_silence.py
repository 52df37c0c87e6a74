import numpy as np
import pandas as pd
import pytest

from robcov import Analysis, RobcovError
from tests.services import expression
from tests.studies.examples import losses, prepared, selected

NAMES = [f"G{at:04}" for at in range(1500)]
BRIGHT = expression(NAMES, 30)
SILENT = NAMES[:500]


def with_background():
    rng, table = np.random.default_rng(0), BRIGHT.copy()
    table.loc[SILENT] = rng.normal(4, 0.1, (500, 1)) + rng.normal(0, 0.15, (500, 30))
    table.iloc[0, :4] += 3  # on in one small group
    table.iloc[1, 0] += 6  # one wild cell
    return table


def test_genes_at_the_background_are_left_out_unless_a_group_expresses_them():
    study = prepared(with_background())
    assert set(study.dropped) <= set(SILENT[1:])
    assert len(study.dropped) >= 490
    table = selected(study, [*NAMES[:3], *NAMES[-2:]])
    assert losses(table) == {"G0001": "not expressed", "G0002": "not expressed"}
    assert "Left out 2 chosen genes as not expressed: G0001, G0002." in table.notes
    with pytest.raises(RobcovError, match="not expressed"):
        selected(study, NAMES[1:4])


def test_a_probe_that_only_follows_the_background_is_left_out_whatever_its_level():
    table, glow = with_background(), np.random.default_rng(1).normal(0, 0.3, 30)
    table.loc[SILENT] += glow
    table.loc["G0002"] += 3.5
    table.loc["G0003"] += 3.5 + 10 * glow  # the background cannot move a gene so far
    dropped = prepared(table).dropped
    assert "G0002" in dropped
    assert set(dropped) <= set(SILENT) - {"G0003"}


@pytest.mark.filterwarnings("error")
def test_a_background_that_never_moves_has_no_followers():
    table = BRIGHT.copy()
    table.loc[SILENT] = 4 + 0.3 * np.eye(30)[np.arange(500) % 30]
    assert set(prepared(table).dropped) == set(SILENT)


@pytest.mark.parametrize(
    ("preparation", "drops"),
    [
        ({"correct": False}, False),
        ({"background": "keep"}, False),
        ({"correct": False, "background": "drop"}, True),
    ],
)
def test_the_setting_for_silent_genes_overrides_the_switch(preparation, drops):
    assert bool(prepared(with_background(), preparation).dropped) == drops


@pytest.mark.parametrize(
    "table",
    [
        BRIGHT.sub(BRIGHT.mean(axis=1), axis=0),
        BRIGHT - 8.5,
        pd.DataFrame(np.random.default_rng(0).normal(8, 1, BRIGHT.shape), BRIGHT.index, BRIGHT.columns),
    ],
    ids=["centred", "ratios", "simulated"],
)
def test_values_without_a_level_are_not_judged_by_it(table):
    study = prepared(table, assay="array")
    assert (study.dropped, study.reliability) == ({}, None)


def test_a_table_that_was_already_filtered_loses_nothing():
    assert prepared(BRIGHT).dropped == {}


def test_blood_expresses_its_own_genes_and_not_those_of_fat_or_liver():
    demo = Analysis()
    assert {"PLIN1", "APOA1", "RXRG", "IFNB1", "ADIPOQ", "ANGPTL4"} <= set(demo.table.silent)
    assert {"TLR4", "CD14", "ACSL1", "CXCL10"} <= set(demo.genes)  # CXCL10 rises only in those who fall ill
