import numpy as np
import pandas as pd
import pytest

from robcov import RobcovError, fetch_study, read_study
from robcov.settings import Preparation
from robcov.studies import prepare, read_gene_sets, select_genes
from robcov.studies.formats.reading import read_platform
from robcov.studies.formats.streams import Input
from robcov.studies.remote.kegg import kegg_pathways

# Each study's platform, its shape as stored, and its scale.
STUDIES = {
    "rnaseq/GSE201926_norm_counts_TPM_GRCh38.p13_NCBI.tsv.gz": (None, (12, 39376), "linear"),
    "rnaseq/GSE201926_raw_counts_GRCh38.p13_NCBI.tsv.gz": (None, (12, 39376), "counts"),
    "rnaseq/GSE63966_raw_counts_GRCh38.p13_NCBI.tsv.gz": (None, (16, 39376), "counts"),
    "series_matrix/GSE14520-GPL571_series_matrix.txt.gz": (
        "platforms/GPL571_probe2symbol.tsv.gz",
        (43, 22268),
        "log",
    ),
    "series_matrix/GSE19161_series_matrix.txt.gz": ("soft/GSE19161_family.soft.gz", (61, 658), "log"),
    "series_matrix/GSE42872_series_matrix.txt.gz": (
        "platforms/GPL6244_probe2symbol.tsv.gz",
        (6, 33297),
        "log",
    ),
    "series_matrix/GSE55235_series_matrix.txt.gz": ("platforms/GPL96.txt.gz", (30, 22283), "linear"),
    "series_matrix/GSE55457_series_matrix.txt.gz": ("platforms/GPL96.txt.gz", (33, 22283), "linear"),
    "soft/GDS100.soft.txt.gz": (None, (8, 5764), "log"),
    "soft/GDS507.soft.gz": ("platforms/GPL97.annot.gz", (17, 22645), "linear"),
    "soft/GSE12080_family.soft.gz": (None, (16, 4042), "log"),
    "soft/GSE13949.soft.gz": (None, (48, 50), "linear"),
    "soft/GSE19161_family.soft.gz": (None, (61, 658), "log"),
    "soft/GSE2982_family.soft.gz": ("platforms/GPL890_family.soft.gz", (12, 97), "log"),
    "soft/GSE781_family.soft.gz": ("platforms/GPL97.annot.gz", (17, 22645), "linear"),
}
PLATFORMS = {
    "platforms/GPL8300_probe2symbol.tsv.gz": 11460,
    "platforms/GPL10558_probe2symbol.tsv.gz": 48107,
    "platforms/GPL4133.txt": 13,
    "platforms/GPL6104_probe2symbol.tsv.gz": 22185,
}
REFUSED = {
    "platforms/GPL10558.TRUNCATED.annot.gz": "cut off",
    "rnaseq/GSE201926_series_matrix.txt.gz": "RNA-seq series and holds no values",
    "rnaseq/GSE63966_family.soft.gz": "RNA-seq series and holds no values",
    "series_matrix/GSE99709_series_matrix.txt.gz": "RNA-seq series and holds no values",
    "soft/GSE105845_family.soft": "has no samples",
    "soft/GSM11805.txt.gz": "a single sample",
}


@pytest.fixture
def geo(public_data):
    return public_data / "geo"


def test_every_real_file_is_tried_here(geo):
    tried = {*STUDIES, *PLATFORMS, *REFUSED, *(platform for platform, _, _ in STUDIES.values())}
    assert {path.relative_to(geo).as_posix() for path in geo.glob("*/*")} <= tried


@pytest.mark.parametrize("name", STUDIES)
def test_a_real_study_loads(geo, name):
    platform, shape, scale = STUDIES[name]
    study = prepare(read_study(geo / name, platform and geo / platform), Preparation(correct=False))
    assert (study.study.expression.shape, study.scale) == (shape, scale)
    assert study.expression.shape[1] > shape[1] / 3


@pytest.mark.parametrize("name", PLATFORMS)
def test_a_real_platform_loads(geo, name):
    assert len(read_platform(Input.at(geo / name)).genes) == PLATFORMS[name]


@pytest.mark.parametrize("name", REFUSED)
def test_a_real_file_is_refused_for_its_true_reason(geo, name):
    read = (lambda path: read_platform(Input.at(path))) if name.startswith("platforms") else read_study
    with pytest.raises(RobcovError, match=REFUSED[name]):
        read(geo / name)


def test_one_series_reads_alike_as_matrix_as_family_and_in_pandas(geo):
    path = geo / "series_matrix/GSE19161_series_matrix.txt.gz"
    matrix, family = read_study(path), read_study(geo / "soft/GSE19161_family.soft.gz")
    table = pd.read_csv(path, sep="\t", comment="!", index_col=0)
    np.testing.assert_allclose(matrix.expression, table.T, rtol=1e-15)
    np.testing.assert_array_equal(family.expression[table.index], matrix.expression)
    pd.testing.assert_frame_equal(matrix.samples, family.samples)


def test_real_downloads_pass_their_checks(geo, services):
    services.add_series("GSE201926", (geo / "rnaseq/GSE201926_series_matrix.txt.gz").read_bytes())
    services.add_counts(
        "GSE201926", (geo / "rnaseq/GSE201926_raw_counts_GRCh38.p13_NCBI.tsv.gz").read_bytes()
    )
    services.add_dataset("GDS100", (geo / "soft/GDS100.soft.txt.gz").read_bytes())
    services.add_dataset("GDS507", (geo / "soft/GDS507.soft.gz").read_bytes())
    services.add_platform("GPL97", (geo / "platforms/GPL97.annot.gz").read_bytes())
    assert [len(fetch_study(name).samples) for name in ("GSE201926", "GDS100", "GDS507")] == [12, 8, 17]


def test_the_papers_platform_finds_keggs_genes_under_their_old_names(public_data, saved):
    platform = public_data / "geo/platforms/GPL6104_probe2symbol.tsv.gz"
    probes = pd.read_csv(platform, sep="\t")["ID"]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(len(probes), 5)).round(4), probes)
    sets = read_gene_sets(public_data / "genesets/c2.cp.kegg.v7.5.1.symbols.gmt")
    toll = [each for each in sets if each.name == "KEGG_TOLL_LIKE_RECEPTOR_SIGNALING_PATHWAY"]
    genes = select_genes(prepare(read_study(saved(table.to_csv()), platform)), toll).expression
    assert "CXCL8" in genes
    assert genes.shape[1] >= 95


def test_real_gene_sets_and_kegg_lists_are_read(public_data, services):
    for path in (public_data / "genesets").iterdir():
        assert len(read_gene_sets(path)) == len(path.read_bytes().splitlines())
    [glycolysis] = read_gene_sets(public_data / "kegg/get_hsa00010.txt")
    assert (glycolysis.id, len(glycolysis.genes), glycolysis.genes[0]) == ("hsa00010", 68, "HK3|3101")
    [toll] = read_gene_sets(public_data / "kegg/hsa04620.xml")
    assert (toll.id, "7099" in toll.genes, 95 < len(toll.genes) < 110) == ("hsa04620", True, True)
    for code, name in (("old", "list_pathway_hsa"), ("new", "list_pathway_new_style")):
        services.files[f"/kegg/list/pathway/{code}"] = (public_data / f"kegg/{name}.TRIMMED.txt").read_bytes()
    assert kegg_pathways("old")["hsa00020"] == "Citrate cycle (TCA cycle)"
    assert kegg_pathways("new")["hsa01200"] == "Carbon metabolism"
