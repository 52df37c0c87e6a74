import zipfile

import pandas as pd
from playwright.sync_api import expect

from robcov.export.saved import analysis_toml
from tests.browser.driving import upload
from tests.browser.supplying import supply
from tests.export.examples import small_analysis


def test_a_saved_analysis_asks_for_its_file_and_exports_the_same_edges(visit, tmp_path):
    analysis = small_analysis(tmp_path)
    page = visit(
        "export?source.study=bladder&methods=%5B%22sample%22%5D&tuning.edges=10&evidence.subsamples=10"
    )
    upload(page, "analysis.toml", "analysis.toml", analysis_toml(analysis, tmp_path))
    upload(page, "It needs study.tsv", "other.tsv", b"other")  # though the server could read the real path
    expect(page.get_by_text("is another file")).to_be_visible()
    supply(page, "study.tsv", "renamed.tsv", (tmp_path / "study.tsv").read_bytes())
    expect(page.get_by_text("The connections are the same")).to_be_visible()

    expect(page.get_by_text("20 random halves")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Everything").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        edges = pd.read_csv(archive.open("edges.csv"))
        assert {"report.html", "network.pdf", "replication.csv"} <= set(archive.namelist())
    assert edges["frequency"].between(0, 1).all()
    assert (
        edges[["gene_a", "gene_b"]].to_numpy().tolist()
        == analysis.edges[["gene_a", "gene_b"]].to_numpy().tolist()
    )


def test_the_field_for_a_missing_file_outlives_a_rerun(visit, tmp_path):
    page = visit("export?source.study=bladder&methods=%5B%22sample%22%5D&evidence.subsamples=10")
    upload(page, "analysis.toml", "analysis.toml", analysis_toml(small_analysis(tmp_path), tmp_path))
    field = page.get_by_test_id("stFileUploader").filter(has_text="It needs study.tsv").element_handle()
    page.get_by_text("Include the covariance networks").click()
    expect(page.get_by_role("button", name="covariance_edges.csv")).to_be_visible()
    assert field.evaluate("(element) => element.isConnected")  # an upload under way would go with it
