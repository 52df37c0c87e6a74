"""Small imitations of files that people really have. Most hold the 30 genes and 6 samples of plain.csv."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from robcov import RobcovError, read_study
from robcov.settings import Genes, Preparation
from robcov.studies import prepare, read_gene_sets, resolve_pathways, select_genes
from tests.studies.examples import selected

EXAMPLES = Path(__file__).parent / "examples"
PLAIN = pd.read_csv(EXAMPLES / "plain.csv", index_col=0)
SAMPLES = list(PLAIN)


def prepared(name, platform=None, **options):
    return prepare(
        read_study(EXAMPLES / name, platform and EXAMPLES / platform, **options), Preparation(correct=False)
    )


@pytest.mark.parametrize(
    ("name", "platform", "heading", "scale"),
    [
        ("beadstudio_prefix.txt", None, "AVG_Signal-{}", "linear"),
        ("genomestudio.txt", None, "{}.AVG_Signal", "linear"),
        ("counts_and_cpm.csv", None, "{}", "counts"),
        ("ncbi_id_column.csv", None, "{}", "counts"),
        ("limma_with_samples.csv", None, "{}", "log"),
        ("gct13_row_statistics.gct", None, "{}", "log"),
        ("gct13_sample_rows.gct", None, "{}", "log"),
        ("gtex.gct", None, "GTEX-{}", "linear"),
        ("novogene_chr.tsv", None, "{}", "linear"),
        ("wgcna_annotations.csv", None, "{}", "log"),
        ("maxquant_gene_names.txt", None, "LFQ intensity {}", "linear"),
        ("short_rows.csv", None, "{}", "counts"),
        ("brainarray_entrez.txt", None, "{}", "log"),
        ("description_first.csv", "description_first_platform.tsv", "{}", "linear"),
        ("numbered_probes.tsv", "platform_gene_sym.tsv", "{}", "log"),
        ("plain.xls", None, "{}", "counts"),
    ],
)
def test_each_table_gives_its_samples_and_genes(name, platform, heading, scale):
    study = prepared(name, platform)
    assert (study.samples.index.tolist(), study.scale) == (list(map(heading.format, SAMPLES)), scale)
    assert (list(study.expression), study.study.warnings) == (sorted(PLAIN.index), ())
    assert np.array_equal(np.argsort(study.study.expression.iloc[:, 3]), np.argsort(PLAIN.loc["TLR4"]))


@pytest.mark.parametrize("name", ["diann_genes_column.tsv", "depmap_names.csv"])
def test_the_default_pathways_find_their_genes(name):
    assert select_genes(prepared(name), resolve_pathways(Genes())).expression.shape == (6, 30)


def test_samples_that_are_named_like_genes_do_not_turn_the_table():
    assert prepared("samples_named_like_genes.tsv").expression.shape == (6, 30)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cuffdiff_two_conditions.fpkm_tracking", "has 2 to analyse"),
        ("gdc_star_one_sample.tsv", "may describe one sample"),
        ("kegg_map.xml", "is a KEGG map, not a table"),
    ],
)
def test_what_is_no_study_is_refused(name, message):
    with pytest.raises(RobcovError, match=message):
        prepared(name)


def test_fly_genes_that_differ_in_case_stay_apart():
    study = prepared("fly_case.csv")
    assert study.expression.shape == (6, 30)
    table = selected(study, ["Dl", "h"]).expression
    assert list(table) == ["Dl", "h"]
    assert (2 ** table["Dl"]).mean() == pytest.approx(214, rel=0.05)


def test_a_row_with_no_symbol_goes_by_its_id():
    genes = list(prepared("blank_symbols.csv").expression)
    assert (len(genes), {"dnaA", "XY_0010"} - set(genes)) == (30, set())


def test_a_gct_file_brings_its_characteristics_and_must_be_whole(saved):
    assert prepared("gct13_sample_rows.gct").samples.loc["base_2"].to_dict() == {"age": "45", "arm": "a"}
    with pytest.raises(RobcovError, match="promises 30 rows, and it has 29"):
        read_study(saved(b"".join((EXAMPLES / "gtex.gct").read_bytes().splitlines(True)[:-1])))


def test_a_sheet_may_have_its_samples_in_columns():
    samples = prepared("plain.csv", sample_sheet=EXAMPLES / "sheet_samples_in_columns.csv").samples
    assert {name: "".join(column) for name, column in samples.items()} == {
        "arm": "aaabbb",
        "litter": "xyxyxy",
    }


def test_gmx_grp_and_kgml_are_gene_sets_and_a_wide_table_is_not(saved):
    for path in (EXAMPLES / "sets.gmx", saved((EXAMPLES / "sets.gmx").read_bytes())):
        assert {each.name: len(each.genes) for each in read_gene_sets(path)} == {f"Set{x}": 7 for x in "ABCD"}
    assert [(each.name, len(each.genes)) for each in read_gene_sets(EXAMPLES / "set.grp")] == [("set", 10)]
    assert [(each.id, each.genes) for each in read_gene_sets(EXAMPLES / "kegg_map.xml")] == [
        ("hsa99999", ("7099",))
    ]
    for name in ("pathway_names.tsv", "novogene_chr.tsv"):
        with pytest.raises(RobcovError, match="looks like a table with a header"):
            read_gene_sets(EXAMPLES / name)


def ods(rows):
    """The least that an OpenDocument spreadsheet has. `rows` is their XML."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="A">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return content.getvalue()


def test_an_ods_workbook_is_read(saved):
    def cell(text):
        kind = f'"float" office:value="{text}"' if text.isdigit() else '"string"'
        return f"<table:table-cell office:value-type={kind}><text:p>{text}</text:p></table:table-cell>"

    rows = (map(cell, line.split(",")) for line in PLAIN.to_csv().splitlines())
    content = ods("".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows))
    assert read_study(saved(content)).expression.to_dict() == PLAIN.T.to_dict()


def test_h5ad_is_read_with_its_samples_and_symbols(tmp_path):
    anndata = pytest.importorskip("anndata")
    import h5py
    from scipy import sparse

    def frame(index, **columns):
        return pd.DataFrame(columns, pd.Index(index, dtype=object), dtype=object)

    obs, var = (
        frame(SAMPLES, arm=list("aaabbb")),
        frame([f"f{at}" for at in range(30)], symbol=list(PLAIN.index)),
    )
    data = anndata.AnnData(sparse.csr_matrix(PLAIN.T.to_numpy()), obs, var)
    data.write_h5ad(path := tmp_path / "a.h5ad", convert_strings_to_categoricals=False)
    study = read_study(path)
    assert np.array_equal(study.expression, PLAIN.T)
    assert ("".join(study.samples["arm"]), study.annotation["symbol"].tolist()) == (
        "aaabbb",
        list(PLAIN.index),
    )
    with h5py.File(path, "a") as stored:
        stored["more"] = h5py.ExternalLink(tmp_path / "other.h5", "/X")
    with pytest.raises(RobcovError, match="keeps a part of itself elsewhere"):
        read_study(path)
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(RobcovError, match="does not open as h5ad"):
        read_study(path)
