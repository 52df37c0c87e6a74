"""Which columns are samples, under headings that no list would hold."""

import pickle

import numpy as np
import pandas as pd
import pytest

from robcov import RobcovError, read_study
from robcov.settings import File, Source
from robcov.studies.preview import preview_table
from robcov.studies.study import UnclearColumns
from tests.services import expression, pathway_symbols

RNG = np.random.default_rng(0)
SAMPLES = [f"{arm}_{at}" for arm in ("wt", "ko") for at in (1, 2, 3)]
LOG = expression(pathway_symbols()[:120], 6).set_axis(SAMPLES, axis=1).rename_axis("gene")
COUNTS = (2**LOG).round().astype(int)
CHANCE = pd.DataFrame(RNG.random(LOG.shape).round(4), LOG.index, SAMPLES)


def beside(*tables):
    return pd.concat(tables, axis=1)


def taken(saved, table, **options):
    return read_study(saved(table.to_csv()), **options).samples.index.tolist()


CLEAR = {
    "an id": COUNTS.assign(registry=RNG.integers(1e5, 1e6, 120)),
    "a length of the same size": COUNTS.assign(span=RNG.permutation(COUNTS["wt_1"])),
    "a chromosome with X far down": LOG.assign(where=[*RNG.integers(1, 23, 115), *"XXXYY"]),
    "statistics": LOG.assign(z=RNG.normal(size=120), chance=CHANCE["wt_1"], GroupMean=LOG.mean(axis=1)),
    "repeated p-values": beside(LOG, CHANCE.set_axis(["Detection"] * 6, axis=1)),
    "errors": beside(LOG, (CHANCE * 3).add_suffix(" spread")),
    "scaled counts": beside(COUNTS, (COUNTS / 1.13).add_prefix("scaled.")),
}


@pytest.mark.parametrize("kind", CLEAR)
def test_columns_that_differ_in_values_and_in_name_are_left_and_named(saved, kind):
    study = read_study(saved(CLEAR[kind].to_csv()))
    assert study.samples.index.tolist() == SAMPLES
    assert CLEAR[kind].columns[-1] in study.notes[-1]


@pytest.mark.parametrize(
    "names",
    [
        ["liver", "kidney", "heart", "lung", "skin", "blood"],
        ["A549", "HeLa", "SUM159", "Jurkat", "MDA-MB-231", "T47D"],
        [f"P{at}_{time}" for at in (1, 2, 3) for time in ("pre", "post")],
        ["CA1", "CA2", "CA3", "TP53", "MYC", "KRAS"],
        list("123456"),
    ],
)
def test_samples_may_be_called_anything(saved, names):
    assert taken(saved, LOG.set_axis(names, axis=1)) == names


def test_a_failed_library_is_still_a_sample(saved):
    assert taken(saved, COUNTS.assign(ko_3=RNG.poisson(0.1, 120))) == SAMPLES


def test_of_several_measures_the_most_suitable_is_taken(saved):
    measures = ("Peptides ", "Intensity ", "LFQ intensity ", "MS/MS count ")
    table = beside(COUNTS.sum(axis=1).rename("Intensity"), *(COUNTS.add_prefix(each) for each in measures))
    table.iloc[0, 13] = 0
    sheet = saved("name,arm\n" + "".join(f"{name},{name[:2]}\n" for name in SAMPLES), "sheet.csv")
    study = read_study(saved(table.to_csv()), sample_sheet=sheet)
    assert study.samples["arm"].to_dict() == {f"LFQ intensity {name}": name[:2] for name in SAMPLES}
    assert study.expression.isna().sum(axis=None) == 1


DOUBTFUL = {
    "a pool": LOG.assign(reference=LOG.mean(axis=1)),
    "a mean that is named like a sample": LOG.assign(both_1=LOG[["wt_1", "ko_1"]].mean(axis=1).round(4)),
    "the same again": beside(LOG, (LOG + 0.1).add_suffix("_adjusted")),
    "two scales": beside(LOG.add_suffix("_a"), (LOG * 1.01).add_suffix("_b")),
    "a family of others": beside(
        LOG, (CHANCE * 100 - 50).iloc[:, :3].set_axis(["PC1", "PC2", "PC3"], axis=1)
    ),
    "a summary that is a group": LOG.rename(columns=lambda name: name.replace("ko", "median")),
    "a unit that is a group": beside(LOG, (LOG + CHANCE).iloc[:, :3]).set_axis(
        [f"{arm}_{at}" for arm in ("high_intensity", "rest", "walk") for at in (1, 2, 3)], axis=1
    ),
}


@pytest.mark.parametrize("kind", DOUBTFUL)
def test_doubt_is_put_to_the_user_with_choices_that_work(saved, kind):
    with pytest.raises(UnclearColumns, match="--sample-column") as raised:
        taken(saved, DOUBTFUL[kind])
    families = pickle.loads(pickle.dumps(raised.value)).families
    assert len(families) > 1
    for family in families:
        assert tuple(taken(saved, DOUBTFUL[kind], sample_columns=family.selection)) == family.columns
    assert taken(saved, DOUBTFUL[kind], sample_columns="*") == list(DOUBTFUL[kind])


@pytest.mark.parametrize("kind", ["a pool", "the same again", "a family of others"])
def test_a_sheet_settles_the_doubt(saved, kind):
    sheet = saved("name,arm\n" + "".join(f"{name},{name[:2]}\n" for name in SAMPLES), "sheet.csv")
    assert taken(saved, DOUBTFUL[kind], sample_sheet=sheet) == SAMPLES


def test_a_sheet_that_names_half_of_the_samples_raises_a_question(saved):
    with pytest.raises(UnclearColumns, match="no row for ko_1, ko_2, ko_3") as raised:
        taken(saved, LOG, sample_sheet=saved("id,sex\nwt_1,f\nwt_2,m\nwt_3,f\n", "sheet.csv"))
    assert [len(each.columns) for each in raised.value.families] == [3, 6]


def test_the_user_chooses_both_kinds_of_column(saved):
    table = LOG.assign(ortholog=[f"abc-{at}" for at in range(120)])
    study = read_study(saved(table.to_csv()), gene_column="ortholog", sample_columns=["wt_2..ko_1", "*_3"])
    assert study.samples.index.tolist() == ["wt_2", "wt_3", "ko_1", "ko_3"]
    assert study.annotation["symbol"].tolist() == table["ortholog"].tolist()
    for option in ("gene_column", "sample_columns"):
        with pytest.raises(RobcovError, match=r"no column .*'wt_9'\. Choose from: .*wt_1"):
            taken(saved, table, **{option: "wt_9"})


def test_a_preview_shows_what_would_be_taken_and_why_it_asks():
    content = DOUBTFUL["a pool"].rename_axis(None).to_csv().encode()
    file = File.of("table.csv", content)
    preview = preview_table(Source(study=file), {file: content})
    assert (preview.genes_in, preview.gene_column, preview.sample_columns) == (
        "rows",
        "(column 1)",
        (*SAMPLES,),
    )
    assert preview.rows["(column 1)"].tolist() == LOG.index[:8].tolist()
    assert "reference" in preview.doubt
    source = Source(
        study=file, gene_column=preview.gene_column, sample_columns=preview.selection(SAMPLES[:3])
    )
    assert (source.sample_columns, preview_table(source, {file: content}).doubt) == (("wt_*",), "")
    assert preview_table(Source(), {}) is None


def test_numbers_about_samples_are_not_genes(saved):
    study = read_study(saved(LOG.T.assign(survival_days=range(900, 906), purity=0.5).to_csv()))
    assert (list(study.expression), study.samples.loc["wt_2"].tolist()) == (list(LOG.index), ["901", "0.5"])
