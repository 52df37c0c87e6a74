import pickle

import pytest

from robcov import Analysis, RobcovError, fetch_study, progress, read_study
from robcov.settings import File, Genes, Preparation, Source
from robcov.studies import load_study, paper_settings, prepare, resolve_pathways
from robcov.studies.paper import PAPER, paper_files, paper_group
from robcov.studies.study import SeveralPlatforms
from tests.services import expression, geo_path, platform_table, series_matrix
from tests.studies.examples import BY_GENE, BY_PROBE, GENES, PROBES, study_of
from tests.studies.formats.test_soft import DATASET

SEQUENCED = series_matrix(BY_GENE[:0], kind="high throughput sequencing")


@pytest.mark.parametrize("curated", [True, False])
def test_a_series_comes_with_its_annotation_and_then_works_offline(services, curated):
    services.add_series("GSE1", series_matrix(BY_PROBE))
    services.add_platform("GPL1", platform_table(PROBES), curated)
    tasks = []
    with progress.listening(lambda task, _: tasks.append(task)):
        study = fetch_study(" gse1 ")
    assert prepare(study).expression.to_dict() == BY_GENE.T.to_dict()
    assert "Downloading GSE1_series_matrix.txt.gz from GEO" in tasks
    assert services.requests[0] == "/geo/series/GSEnnn/GSE1/matrix/GSE1_series_matrix.txt.gz"
    services.requests.clear()
    assert fetch_study("GSE1").digest == fetch_study("GSE1", "GPL1").digest == study.digest
    assert services.requests == []


def test_the_user_chooses_among_platforms_offline_too(services):
    services.add_two_platform_series("GSE20129")
    for _ in range(2):
        with pytest.raises(SeveralPlatforms) as raised:
            fetch_study("GSE20129")
        assert pickle.loads(pickle.dumps(raised.value)).choices == ("GPL6104", "GPL10558")
        assert [len(fetch_study("GSE20129", name).samples) for name in raised.value.choices] == [60, 20]
        services.files.clear()
    with pytest.raises(SeveralPlatforms, match="no samples on GPL96"):
        fetch_study("GSE20129", "GPL96")


def test_a_dataset_takes_its_platforms_annotation_if_there_is_one(services):
    services.add_dataset(
        "GDS1", DATASET.replace(b"!dataset_title", b"!dataset_platform = GPL1\n!dataset_title")
    )
    assert list(prepare(fetch_study("GDS1")).expression) == GENES
    services.add_platform("GPL1", platform_table(PROBES | {"100_at": "CD36///TLR1"}))
    assert list(prepare(fetch_study("GDS1")).expression) == GENES[1:]


@pytest.mark.parametrize("fault", [403, "captcha"])
def test_a_refused_annotation_is_sought_at_the_other_source(services, fault):
    services.add_series("GSE1", series_matrix(BY_PROBE))
    services.faults[services.add_platform("GPL1", b"")] = [fault] * 6
    with pytest.raises(RobcovError, match=r"table of GPL1\. GEO (answered with error 403|sent a web page)"):
        fetch_study("GSE1")
    services.add_platform("GPL1", platform_table(PROBES), curated=False)
    assert list(prepare(fetch_study("GSE1")).expression) == GENES


def test_a_refused_annotation_does_not_stop_a_study_that_names_its_genes(services):
    services.add_dataset(
        "GDS1", DATASET.replace(b"!dataset_title", b"!dataset_platform = GPL1\n!dataset_title")
    )
    for curated in (True, False):
        services.faults[services.add_platform("GPL1", b"", curated)] = [403] * 3
    study = fetch_study("GDS1")
    assert list(prepare(study).expression) == GENES
    assert "did not send the table of GPL1" in study.warnings[0]


@pytest.mark.parametrize(
    "address",
    [
        "https://www.ncbi.nlm.nih.gov/geo/query/acc.cgi?acc=GSE12",
        "ncbi.nlm.nih.gov/geo/geo2r/?acc=GSE12&platform=GPL1",
        "ftp://ftp.ncbi.nlm.nih.gov/geo/series/GSE1nnn/GSE12/matrix/",
    ],
)
def test_a_pasted_address_gives_only_its_accession(services, address):
    services.add_series("GSE12", series_matrix(BY_GENE, "GSE12"))
    assert load_study(Source(study=address)).name == "GSE12"
    assert services.requests == ["/geo/series/GSEnnn/GSE12/matrix/GSE12_series_matrix.txt.gz"]


def test_a_listing_that_was_cut_off_does_not_hide_a_platform(services):
    services.add_two_platform_series("GSE20129")
    path = geo_path("GSE20129", "matrix")
    services.files[path] = services.files[path].partition(b"</a>")[0]
    with pytest.raises(RobcovError, match="GEO sent"):
        fetch_study("GSE20129")


def test_the_papers_analysis_says_when_it_pools_and_offers_the_groups(services):
    groups = ["calcium: high"] * 47 + ["calcium: low"] * 71
    table = expression(GENES, len(groups))
    services.add_series("GSE20129", {"GPL6104": series_matrix(table, "GSE20129", "GPL6104", [groups])})
    with pytest.warns(UserWarning, match=r"all 118 are pooled.*calcium = high \(47\), calcium = low \(71\)"):
        assert paper_settings().preparation == Preparation(correct=False)


def test_an_uploaded_matrix_gets_its_platform_but_reading_a_path_stays_offline(services, saved):
    services.add_platform("GPL1", platform_table(PROBES))
    content = series_matrix(BY_PROBE)
    assert read_study(saved(content)).annotation is None
    assert services.requests == []
    file = File.of("upload.txt", content)
    assert load_study(Source(study=file), {file: content}).annotation["symbol"].tolist() == GENES


def test_an_rna_seq_series_uses_ncbis_counts_or_says_what_to_upload(services):
    services.add_series("GSE1", SEQUENCED)
    with pytest.raises(RobcovError, match=r"NCBI offers no counts\. Upload a table of counts"):
        fetch_study("GSE1")
    counts = (2 ** BY_GENE.iloc[:3, :0:-1]).astype(int).set_axis(["7099", "4615", "3576"])
    services.add_counts("GSE1", counts.to_csv(sep="\t", index_label="GeneID").encode())
    study = prepare(fetch_study("GSE1"))
    assert (study.scale, list(study.expression)) == ("counts", ["CXCL8", "MYD88", "TLR4"])
    assert study.study.expression.to_dict() == counts.T.to_dict()
    assert "cover 5 of the 6 samples" in study.notes[0]


@pytest.mark.parametrize("accession", ["GSE999", "GDS999", "GSM1", "GSE", "20129"])
def test_a_wrong_accession_is_named(services, accession):
    with pytest.raises(RobcovError, match=accession):
        fetch_study(accession)


def test_an_unreachable_service_says_what_to_download():
    with pytest.raises(RobcovError, match=r"GEO cannot be reached.*GSE20129-GPL6104_series_matrix\.txt\.gz"):
        paper_settings()


def test_the_papers_analysis_preselects_a_group_of_48_only_if_there_is_one(services):
    services.add_two_platform_series("GSE20129")
    assert paper_settings() == PAPER.replace(preparation={"keep": [("calcium", "high")]})
    table = BY_GENE.reindex(columns=[f"S{at}" for at in range(96)])
    assert paper_group(study_of(table, arm=["a", "b"] * 48)) == ()
    assert paper_files()["study"] == (
        "https://ftp.ncbi.nlm.nih.gov/geo/series/GSE20nnn/GSE20129/matrix/GSE20129-GPL6104_series_matrix.txt.gz"
    )


def test_changing_pathway_does_not_read_or_prepare_the_study_again():
    first = Analysis()
    second = first.replace(genes={"pathways": ["WP179"]})
    assert list(first.table.pathways) != list(second.table.pathways)
    assert first.study is second.study
    assert first.prepared is second.prepared


def test_no_text_in_settings_reaches_a_path_or_an_address(services, saved):
    path = str(saved(series_matrix(BY_GENE)))
    address = services.environment["ROBCOV_GEO_URL"]
    texts = [
        path,
        f"file://{path}",
        address,
        "GSE1/../x",
        "GPL1&acc=GPL2",
        "GSE1\nx",
        "GSE١",
        "hsa04620/../x",
    ]
    for text in texts:
        named = File(name=text, sha256="0" * 64)
        for source in (
            Source(study=text),
            Source(study="GSE1", platform=text),
            Source(study=named),
            Source(study="GSE1", platform=named),
            Source(sample_sheet=named),
        ):
            with pytest.raises(RobcovError, match=r"is not a (study|platform)|needs the file"):
                load_study(source, {})
        for genes in (Genes(pathways=(text,)), Genes(gene_sets=named)):
            with pytest.raises(RobcovError, match=r"Unknown pathway|needs the file"):
                resolve_pathways(genes, {})
    assert services.requests == []


def test_no_text_in_a_file_reaches_an_address(services):
    content = series_matrix(BY_PROBE, platform="GPL1/../../x")
    file = File.of("upload.txt", content)
    assert load_study(Source(study=file), {file: content}).annotation is None
    assert services.requests == []
