import zipfile

import pandas as pd
from playwright.sync_api import expect

from tests.browser.driving import choose, click, settle, shows

BLADDER = "?source.study=bladder&methods=%5B%22stable%22%5D&tuning.edges=30&evidence.subsamples=10"


def test_a_cell_cycle_module_is_found_by_name_follows_the_tumours_and_is_drawn_and_exported(visit):
    page = visit(f"modules{BLADDER}")
    choose(page, "Find a module", "Cell cycle")
    card = page.locator(".st-key-close-up")
    expect(card.get_by_role("heading")).to_contain_text(": Cell cycle")
    expect(card).to_contain_text("It is higher where cancer is Cancer")
    expect(card.locator(".js-plotly-plot")).to_contain_text("Normal")

    click(page, "Draw its network")
    expect(page.locator(".st-key-networks .js-plotly-plot")).to_contain_text("Cell cycle")
    settle(page)
    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Everything").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        edges, genes = (pd.read_csv(archive.open(name)) for name in ("edges.csv", "module_genes.csv"))
        assert b": Cell cycle\t" in archive.read("modules.gmt")
        assert b"<h2>Modules</h2>" in archive.read("report.html")
    modules = genes.set_index("gene")["module"]
    assert len(edges) == 30
    assert set(modules[[*edges["gene_a"], *edges["gene_b"]]]) == {modules["TOP2A"]}


def test_an_alias_leads_to_a_genes_partners_its_network_and_by_keyboard_to_an_edge(visit):
    page = visit(BLADDER, (390, 800))
    search = page.get_by_role("combobox", name="Find a gene")
    search.fill("topoisomerase ii alpha")
    search.press("Enter")
    shows(page, "Did you mean TOP2A")
    choose(page, "Find a gene", "top2")
    expect(page.locator(".st-key-partners").get_by_role("button", name="TPX2")).to_be_attached()

    click(page, "Draw its network")
    neighbour = page.locator(".st-key-neighbours").get_by_role("button").first
    neighbour.wait_for()
    settle(page)
    name = neighbour.inner_text()
    card = page.locator(".st-key-close-up")
    assert card.locator(".robcov-rows").evaluate_all(
        "all => all.every(box => box.scrollWidth <= box.clientWidth)"
    )
    neighbour.press("Enter")
    expect(card.get_by_role("heading")).to_have_text(f"TOP2A – {name}")
    expect(card).to_contain_text("Already known")
