import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose, click, plot, settle, shows, upload
from tests.services import expression, geo_path

MATRIX = geo_path("GSE20129", "matrix", "GSE20129-GPL6104_series_matrix.txt.gz")


@pytest.fixture(scope="module", autouse=True)
def services(mock_services):
    for series in ("GSE20129", "GSE2"):
        mock_services.add_two_platform_series(series)
    mock_services.add_kegg()
    return mock_services


def open_data_page(page):
    settle(page)
    page.get_by_role("link", name="Data").first.click()


def test_a_typed_accession_with_two_platforms_and_kegg_pathways_by_name_give_two_networks(visit):
    page = visit()
    click(page, "Open a study")
    for accession in ("GSE404", "https://www.ncbi.nlm.nih.gov/geo/query/acc.cgi?acc=GSE2"):
        page.get_by_label("GEO accession", exact=True).fill(accession)
        click(page, "Fetch")
        shows(page, "GEO has no public series GSE404" if accession == "GSE404" else "several platforms")
    click(page, "GPL10558")
    shows(page, "Groups of samples")

    click(page, "KEGG and other genes")
    shows(page, "academic use by academic users only")
    for name in ("Cell cycle", "hsa03320"):
        choose(page, "KEGG pathways", name)
        page.get_by_text("Choose genes").click()
        settle(page)
    click(page, "Use only these")
    expect(page).to_have_url(re.compile("hsa04110"))
    expect(plot(page)).to_contain_text("Cell cycle")
    for method in ("Sample", "Huber"):
        expect(plot(page)).to_contain_text(method)

    open_data_page(page)
    shows(page, "GSE2 · GPL10558 · Homo sapiens · 20 of 20 samples")
    choose(page, "Exclude samples", "GSM1003")
    shows(page, "19 of 20 samples")
    page.keyboard.press("Escape")
    choose(page, "Platform", "GPL6104")
    shows(page, "60 of 60 samples")


def test_one_click_adjusts_and_the_papers_analysis_opens_offline_from_files_or_online(visit, services):
    page = visit()
    shows(page, "252 samples come from 17 subjects.")
    settle(page)
    click(page, "Adjust for subject")
    shows(page, "Adjusted for subject.")
    open_data_page(page)
    shows(page, "Removed the effect of subject")

    services.faults[MATRIX] = [503] * 3
    click(page, "The paper's analysis")
    shows(page, "Download these three files")
    upload(page, "Study", "matrix.gz", services.files[MATRIX])
    upload(
        page,
        "Platform",
        "platform.txt",
        next(text for path, text in services.files.items() if "=GPL6104" in path),
    )
    upload(page, "Gene sets", "sets.gmt", b"Toll hsa04620\t\tTLR4\tMYD88\nPPAR hsa03320\t\tLPL\tCD36\n")
    click(page, "Analyse")
    shows(page, "PPAR hsa03320: found 2 of 2 genes.")
    shows(page, "48 of 60 samples")

    click(page, "The paper's analysis")
    shows(page, "Toll-like receptor signaling pathway: found")
    shows(page, "GSE20129 · GPL6104 · Homo sapiens · 48 of 60 samples")


def test_an_uploaded_table_keeps_its_names_as_text_and_takes_a_pasted_list(visit):
    table = expression([f"own{at}" for at in range(9)], 6)
    page = visit("?evidence.subsamples=1000")  # this page polls its background work meanwhile
    click(page, "Open a study")
    page.get_by_role("tab", name="From your files").click()
    upload(page, "Expression", "_mine_.csv", table.to_csv().encode())
    click(page, "Analyse")
    shows(page, "so its 9 most variable genes are shown")
    open_data_page(page)
    shows(page, "Read _mine_.csv with genes in its rows")
    shows(page, "All genes: found 9 of 9 genes.")

    click(page, "KEGG and other genes")
    page.get_by_text("Pasted list").click()
    page.get_by_label("Name", exact=True).fill("**my** <b>genes</b>")
    page.get_by_label("Genes", exact=True).fill("own1, OWN2 own3 TP53")
    page.get_by_text("Choose genes").click()
    shows(page, "This study has no TP53.")
    click(page, "Use only those found")
    shows(page, "**my** <b>genes</b>: found 3 of 4 genes.")

    click(page, "KEGG and other genes")
    page.get_by_role("dialog").get_by_text("GMT file").first.click()
    upload(page, "GMT files", "sets.gmt", b"Last three\t\town6\town7\town8\n")
    choose(page, "Gene sets", "Last three")
    page.get_by_text("Choose genes").click()
    click(page, "Add these to the analysis")
    shows(page, "Last three: found 3 of 3 genes.")


def test_our_address_in_a_message_is_a_link_and_a_strangers_text_is_copied_as_it_is(visit, services):
    matrix = geo_path("GSE77", "matrix", "GSE77_series_matrix.txt.gz")
    services.faults[matrix] = [503] * 3
    page = visit("?source.study=GSE77")
    link = page.get_by_test_id("stAlertContentError").get_by_role("link")
    expect(link).to_have_attribute("href", re.compile(f"{matrix}$"))
    assert link.inner_text() == link.get_attribute("href")

    name = "https://a.example/x www.a.example a@a.example :smile: :red[b] :material/home: <b>"
    page.goto(page.url.split("?")[0] + "?" + urlencode({"genes.pathways": json.dumps([name])}))
    alert = page.get_by_test_id("stAlertContentError")
    expect(alert).to_contain_text("Unknown pathway")
    assert name in alert.inner_text()
    expect(alert.get_by_role("link")).to_have_count(0)
