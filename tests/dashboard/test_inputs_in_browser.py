import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.services import expression, geo_path, serving
from tests.studies.examples import GENES

APP = Path(__file__).with_name("inputs_app.py")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def services():
    with serving() as running:
        running.add_two_platform_series("GSE20129")
        running.add_kegg()
        yield running


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def address(services, cache):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--server.address=127.0.0.1 --server.port={port} --server.headless=true"
    options += " --browser.gatherUsageStats=false --server.fileWatcherType=none"
    command = [sys.executable, "-m", "streamlit", "run", str(APP), *options.split()]
    environment = os.environ | services.environment | {"ROBCOV_CACHE_DIR": str(cache)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture
def page(address, cache):
    if not (chromium := shutil.which("chromium")) and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    shutil.rmtree(cache / "downloads", ignore_errors=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(address)
        shows(page, "252 samples come from 17 subjects.")
        yield page
        expect(page.get_by_test_id("stException")).to_have_count(0)
        browser.close()


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def pick(page, label, text):
    """Type into a list of options, and take the one that is found."""
    field = page.locator(".stMultiSelect, .stSelectbox").filter(has_text=label).locator("input").last
    field.click()
    field.fill(text)
    page.get_by_role("option").filter(has_text=text).last.click()


def upload(page, at, name, content):
    field = page.get_by_role("dialog").locator("input[type=file]").nth(at)
    field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
    shows(page, name)


def test_a_typed_accession_with_two_platforms_and_kegg_pathways_by_name_give_genes(page):
    click(page, "Open a study")
    page.get_by_label("GEO accession", exact=True).fill("GSE404")
    click(page, "Fetch")
    shows(page, "GEO has no public series GSE404")
    shows(page, "252 of 252 samples")
    page.get_by_label("GEO accession", exact=True).fill("gse20129")
    click(page, "Fetch")
    click(page, "GPL10558")
    shows(page, "GSE20129 · GPL10558 · Homo sapiens · 20 of 20 samples")

    click(page, "KEGG and other genes")
    shows(page, "academic use by academic users only")
    pick(page, "KEGG pathways", "Cell cycle")
    page.get_by_text("Choose genes").click()
    click(page, "Add to the analysis")
    shows(page, "Cell cycle: found")
    pick(page, "Exclude samples", "GSM1003")
    shows(page, "19 of 20 samples")


def test_one_click_adjusts_and_one_click_opens_the_papers_analysis(page):
    click(page, "Adjust for subject")
    shows(page, "Removed the effect of subject")
    click(page, "The paper's analysis")
    shows(page, "GSE20129 · GPL6104 · Homo sapiens · 48 of 60 samples")


def test_offline_the_papers_analysis_takes_three_dropped_files(page, services):
    matrix = geo_path("GSE20129", "matrix", "GSE20129-GPL6104_series_matrix.txt.gz")
    services.faults[matrix] = [503] * 3
    click(page, "The paper's analysis")
    shows(page, "Download these three files")
    upload(page, 0, "matrix.gz", services.files[matrix])
    upload(
        page,
        1,
        "platform.txt",
        next(content for path, content in services.files.items() if "acc=GPL6104" in path),
    )
    upload(page, 2, "sets.gmt", b"Toll hsa04620\t\tTLR4\tMYD88\nPPAR hsa03320\t\tLPL\tCD36\n")
    click(page, "Analyse")
    shows(page, "48 of 60 samples")
    shows(page, "PPAR hsa03320: found 2 of 2 genes.")


def test_an_uploaded_table_keeps_its_names_as_text_and_a_bad_choice_is_undone(page):
    table = expression([f"own{at}" for at in range(9)] + GENES[:1], 6)
    sheet = "id,**arm** <b>x</b>\n" + "".join(f"{name},{at}\n" for at, name in enumerate(table))
    click(page, "Open a study")
    page.get_by_role("tab", name="From your files").click()
    upload(page, 0, "_mine_.csv", table.to_csv().encode())
    upload(page, 2, "sheet.csv", sheet.encode())
    click(page, "Analyse")
    shows(page, "Read _mine_.csv with genes in its rows.")
    shows(page, "most variable genes are shown")
    pick(page, "Subject column", "**arm** <b>x</b>")
    pick(page, "Pathways", "Cell cycle (WP179)")
    shows(page, "Too few genes")
    shows(page, "Most variable genes: found 10 of 10 genes.")

    click(page, "KEGG and other genes")
    page.get_by_text("Pasted list").click()
    page.get_by_label("Genes", exact=True).fill("own1, OWN2 cd36 TP53")
    page.get_by_text("Choose genes").click()
    click(page, "Use only these")
    shows(page, "My genes: found 3 of 4 genes.")
