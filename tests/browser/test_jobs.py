"""Three jobs, from start to finish, as a new user does them."""

import re

from playwright.sync_api import expect

from tests.browser.driving import choose, click_point, drawn_edges, move_slider, plot, settle


def test_compare_two_pathways_in_a_geo_study_and_make_the_figure(visit, mock_services):
    mock_services.add_two_platform_series("GSE4242")
    page = visit()
    page.get_by_role("button", name="Open a study").click()
    page.get_by_label("GEO accession", exact=True).fill("GSE4242")
    page.get_by_role("button", name="Fetch").click()
    page.get_by_role("button", name="GPL6104").click()
    expect(page).to_have_url(re.compile("GSE4242"))
    expect(plot(page)).to_contain_text("PPAR signaling pathway")
    settle(page)

    move_slider(page, "Connections", 0.15)
    counts = page.locator(".st-key-counts table").first
    expect(counts).not_to_contain_text("Top 100")
    settle(page)
    total = counts.locator("tbody td").nth(3).inner_text()
    assert [len(edges) for edges in drawn_edges(page)] == [int(total)] * 3

    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=re.compile(r"\.svg")).first.click()
    assert "Huber pilot" in download.value.path().read_text(encoding="utf-8")
    expect(page).to_have_url(re.compile(f"export.*GSE4242.*tuning.edges={total}"))


def test_find_what_a_gene_is_tied_to_and_whether_to_believe_it(visit):
    page = visit("?evidence.subsamples=20")
    expect(page.get_by_text("Two halves of the subjects share")).to_have_count(3)
    choose(page, "Find a gene", "TLR4")
    card = page.locator(".st-key-close-up")
    expect(card).to_contain_text("toll like receptor 4")
    expect(card.get_by_role("link", name="NCBI Gene")).to_have_attribute("href", re.compile("gene/7099$"))
    partner = card.locator("tbody td").first.inner_text()
    expect(plot(page).locator(".textpoint", has_text=partner).first).to_be_visible()

    card.get_by_role("button", name="How often is it found again?").click()
    expect(card.locator("tbody").first).to_contain_text("%")
    settle(page)
    click_point(page, "edges", 3)
    expect(card).to_contain_text("the Huber pilot clips")
    expect(card).to_contain_text("Halves that find it")
    expect(plot(page, "pair")).to_contain_text("Counted in full")


def test_find_the_lambda_and_k_at_which_the_methods_part(visit):
    page = visit(
        "tuning?source.study=bladder&genes.pathways=[%22WP3942%22]&tuning.edges=30", (1024, 768), "dark"
    )
    expect(plot(page, "path")).to_contain_text("Huber pilot, between")
    page.get_by_role("button", name="Use λ").click()
    expect(page).to_have_url(re.compile("tuning.lam"))
    expect(plot(page, "agreement")).to_be_visible()
    settle(page)
    lam, k = click_point(page, "cells", 2, "agreement")
    share = plot(page, "agreement").evaluate("(plot) => plot.data[0].z[0][2]")
    expect(page).to_have_url(re.compile(f"pilot.k={k}.*tuning.lam={lam}"))
    assert "methods" not in page.url
    boxes = (plot(page, "agreement").locator(part).bounding_box() for part in (".hm image", ".modebar"))
    cells, toolbar = boxes
    assert cells["x"] + cells["width"] <= toolbar["x"]

    page.get_by_role("link", name="Networks").click()
    page.get_by_role("radio", name="Difference").click()
    expect(plot(page)).to_contain_text("Huber pilot only")
    first, both, second = map(len, drawn_edges(page))
    assert both / (first + both + second) == share
