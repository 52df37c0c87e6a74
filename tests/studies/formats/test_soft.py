import numpy as np
import pandas as pd
import pytest

from robcov import RobcovError, read_study
from robcov.studies import prepare
from robcov.studies.study import SeveralPlatforms
from tests.services import family_soft, platform_table, series_matrix
from tests.studies.examples import BY_GENE, BY_PROBE, GENES, PROBES

FAMILY = family_soft(BY_PROBE, PROBES)
DATASET = (
    "^DATASET = GDS1\n!dataset_title = Made up\n!dataset_feature_count = 8\n"
    "^SUBSET = GDS1_1\n!subset_description = ill\n!subset_sample_id = GSM2,GSM1\n!subset_type = state\n"
    "^DATASET = GDS1\n#ID_REF = Probe\n!dataset_table_begin\n"
    + BY_PROBE.set_axis(pd.MultiIndex.from_tuples(PROBES.items(), names=["ID_REF", "IDENTIFIER"])).to_csv(
        sep="\t", lineterminator="\n"
    )
    + "!dataset_table_end\n"
).encode()
OLD_DATASET = b"".join(line for line in DATASET.splitlines(True) if b"_table_" not in line).replace(
    b"^DATASET", b"^dataset"
)


@pytest.mark.parametrize("content", [FAMILY, DATASET, OLD_DATASET], ids=["family", "dataset", "old dataset"])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_soft_file_gives_values_and_genes(saved, content, newline):
    study = read_study(saved(content.replace(b"\n", newline)))
    assert prepare(study).expression.to_dict() == BY_GENE.T.to_dict()


def test_a_datasets_subsets_are_its_characteristics(saved):
    assert read_study(saved(DATASET)).samples["state"].dropna().to_dict() == {"GSM1": "ill", "GSM2": "ill"}


def test_samples_are_aligned_by_probe_and_not_by_position(saved):
    head, tail = FAMILY.split(b"^SAMPLE = GSM6")
    lines = tail.splitlines(True)
    study = read_study(saved(head + b"^SAMPLE = GSM6" + b"".join([*lines[:5], *lines[-2:5:-1], lines[-1]])))
    expected = BY_PROBE.copy()
    expected.loc["100_at", "GSM6"] = np.nan
    np.testing.assert_array_equal(study.expression, expected.T)


def test_repeated_probe_ids_keep_their_own_values(saved):
    table = BY_PROBE.rename(index={"101_at": "100_at"})
    np.testing.assert_array_equal(read_study(saved(family_soft(table, PROBES))).expression, table.T)


def test_the_user_chooses_among_a_familys_platforms(saved):
    second = family_soft(BY_PROBE.add_prefix("GSM9", axis=1) + 1, PROBES, platform="GPL2")
    path = saved(FAMILY + second[second.index(b"^PLATFORM") :])
    with pytest.raises(SeveralPlatforms, match="GPL1, GPL2") as raised:
        read_study(path)
    assert raised.value.choices == ("GPL1", "GPL2")
    for choice in ("gpl2", saved(platform_table(PROBES, "GPL2"), "platform.txt")):
        np.testing.assert_allclose(read_study(path, choice).expression, BY_PROBE.T + 1)
    with pytest.raises(SeveralPlatforms, match="no samples on GPL3"):
        read_study(path, "GPL3")


@pytest.mark.parametrize("content", [FAMILY, DATASET, OLD_DATASET], ids=["family", "dataset", "old dataset"])
def test_a_file_cut_off_at_any_line_is_refused(saved, content):
    lines = content.splitlines(True)
    for count in range(1, len(lines)):
        with pytest.raises(RobcovError, match=r"cut off or corrupt|has no samples"):
            read_study(saved(b"".join(lines[:count])))


def genes_with(saved, platform):
    return list(
        prepare(read_study(saved(series_matrix(BY_PROBE)), saved(platform, "platform.txt"))).expression
    )


@pytest.mark.parametrize(
    "column",
    ["Gene Symbol", "Gene symbol", "GENE_SYMBOL", "GENE SYMBOL", "Symbol", "ILMN_Gene", "IDENTIFIER", "ORF"],
)
def test_the_symbol_column_is_found_under_each_of_its_names(saved, column):
    rows = {probe: f"NM_1\t{gene}" for probe, gene in PROBES.items()}
    assert genes_with(saved, platform_table(rows, column=f"GB_ACC\t{column}")) == GENES


def test_gene_assignment_gives_a_gene_only_if_its_records_agree(saved):
    cells = {probe: f"NM_1 // {gene} // a /// NM_2 // {gene} // b" for probe, gene in PROBES.items()}
    cells |= {"100_at": "---", "101_at": "NM_1 // CXCL8 // a /// NM_2 // TLR1 // b"}
    assert genes_with(saved, platform_table(cells, column="gene_assignment")) == GENES[2:]


def test_stray_quotes_and_bytes_in_a_platform_lose_no_row(saved):
    rows = {probe: f'"5 end\t{gene}' for probe, gene in PROBES.items()}
    table = platform_table(rows, column="Title\tGene Symbol").replace(b"end", b"\xb5\xff", 1)
    assert genes_with(saved, table) == GENES
    assert genes_with(saved, b"".join(table.splitlines(True)[2:-1])) == GENES


def test_entrez_ids_beside_a_blank_or_written_as_floats_match(saved):
    cells = dict.fromkeys(PROBES, "") | {"100_at": "7157", "101_at": "7099.0"}
    assert genes_with(saved, platform_table(cells, column="ENTREZ_GENE_ID")) == ["TLR4", "TP53"]


def test_a_probe_listed_again_with_another_gene_is_left_out(saved):
    rows = "".join(
        f"{probe},{gene}\n" for probe, gene in [*PROBES.items(), ("100_at", "TP53"), ("101_at", "CXCL8")]
    )
    assert genes_with(saved, f"probe,name of gene\n{rows}") == GENES[1:]


@pytest.mark.parametrize(
    ("platform", "message"),
    [
        (platform_table({"other": "TLR4"}), "does not describe the probes"),
        (platform_table({"100_at": "TLR4"}, "GPL2"), "Give the table of GPL1"),
        (platform_table({"100_at": "NM_1\tACGT"}, column="GB_ACC\tSEQUENCE"), "names no genes"),
        (platform_table(PROBES)[:-30], "cut off"),
    ],
    ids=range(4),
)
def test_a_platform_that_does_not_serve_is_refused(saved, platform, message):
    with pytest.raises(RobcovError, match=message):
        genes_with(saved, platform)
