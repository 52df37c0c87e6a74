"""The picture answers the hand: sliders, the play button, lines, tables and Save."""

import math
import re

import pytest
from playwright.sync_api import expect

from robcov import Analysis
from robcov.export.bundle import Bundle
from tests.browser import driving
from tests.browser.driving import headings, plot, settle

SMALL = "?source.study=bladder&genes.pathways=[%22WP3942%22]&tuning.edges=30&evidence.subsamples=10"
INK = "(it) => it.getContext('2d').getImageData(0, 0, it.width, it.height).data.filter(Boolean).length"
SWEEPING = "data-sweeping", ""


def test_a_held_slider_shows_what_its_release_will_and_play_sweeps_the_path(visit):
    page = visit(SMALL)
    driving.await_player(page)
    table, address = page.locator(".st-key-counts table").first, page.url
    driving.hold_slider(page, "Connections", 0.04)
    expect(plot(page)).to_have_attribute(*SWEEPING)
    few = plot(page).locator("canvas").evaluate(INK)
    page.mouse.move(130, 500)
    expect(table.locator("caption")).to_contain_text(re.compile(r"\d{3}"))
    held = headings(page), table.inner_text()
    assert 0 < 2 * few < plot(page).locator("canvas").evaluate(INK)
    assert page.url == address
    page.mouse.up()
    expect(plot(page)).not_to_have_attribute(*SWEEPING)
    settle(page)
    assert (headings(page), table.inner_text()) == held
    assert page.url != address

    driving.click(page, "Play the whole path")
    page.wait_for_function("document.querySelector('.robcov-player input').value > 8")
    driving.click(page, "Pause")
    count = page.locator(".robcov-player output").inner_text().split()[0]
    expect(driving.slider(page, "Connections").get_by_test_id("stSliderThumbValue")).to_have_text(count)
    expect(plot(page)).not_to_have_attribute(*SWEEPING)
    assert len(driving.drawn_edges(page)[-1]) == int(count)


def test_lines_and_rows_open_their_edge_and_a_gene_outside_the_zoom_is_shown(visit):
    page = visit(SMALL + "&methods=[%22stable%22]")
    driving.await_player(page)
    network = (
        Analysis()
        .replace(source={"study": "bladder"}, genes={"pathways": ["WP3942"]}, tuning={"edges": 30})
        .network("stable")
    )
    hub, card = int(network.degrees.argmax()), page.locator(".st-key-close-up h4")
    driving.click_point(page, "genes", hub)
    expect(card).to_have_text(network.genes[hub])
    page.wait_for_timeout(700)  # the card scrolls into view
    places = {gene: (x, y) for x, y, (gene,) in driving.points(page, "genes")}
    edges = [pair for pair in driving.drawn_edges(page)[0] if hub in pair]
    pair = max(edges, key=lambda pair: math.dist(*map(places.get, pair)))
    start, end = places[hub], places[sum(pair) - hub]
    name = " – ".join(network.genes[list(pair)])
    for share in (0.2, 0.37, 0.63, 0.85):
        page.mouse.move(*(a + share * (b - a) for a, b in zip(start, end, strict=True)))
        expect(plot(page).locator(".hovertext b")).to_have_text(name)
    page.mouse.down()
    page.mouse.up()
    expect(card).to_have_text(name)

    page.get_by_text("Table of connections").click()
    page.get_by_test_id("stDataFrame").locator(".dvn-scroller").click(position={"x": 40, "y": 50})
    names = [f"{row.gene_a} – {row.gene_b}" for row in network.edges.itertuples()]
    expect(card).to_have_text(names[0])
    page.keyboard.press("ArrowDown")
    expect(card).to_have_text(names[1])

    settle(page)
    plot(page).evaluate(
        "(plot) => Plotly.relayout(plot, {'xaxis.range': [0, 0.012], 'yaxis.range': [0, 0.01]})"
    )
    driving.choose(page, "Find a gene", network.genes[hub])
    expect(plot(page).locator(".textpoint", has_text=network.genes[hub]).first).to_be_visible()


def test_a_slider_stays_under_the_hand_when_background_work_ends(visit):
    page = visit("evidence" + SMALL.replace("subsamples=10", "subsamples=60"))
    plot(page, "frequencies").wait_for()
    driving.hold_slider(page, "Connections", 0.8)
    thumb = driving.slider(page, "Connections").get_by_test_id("stSliderThumbValue")
    expect(thumb).to_have_text(re.compile(r"\d{3}"))
    held = thumb.inner_text()
    driving.shows(page, "on 60 random halves")
    settle(page)
    assert thumb.inner_text() == held


def test_a_matrix_follows_the_held_slider(visit):
    page = visit(SMALL + "&view.mode=Matrix")
    driving.await_player(page)
    driving.hold_slider(page, "Connections", 0.04)
    expect(plot(page)).to_have_attribute(*SWEEPING)
    few = plot(page).locator("canvas").evaluate(INK)
    page.mouse.move(130, 500)
    expect(page.locator(".st-key-counts caption").first).to_contain_text(re.compile(r"\d{3}"))
    assert 0 < 2 * few < plot(page).locator("canvas").evaluate(INK)
    held = headings(page)
    page.mouse.up()
    expect(plot(page)).not_to_have_attribute(*SWEEPING)
    assert headings(page) == held


def test_any_chart_is_saved_as_svg_and_printed_on_a_page_of_its_own(visit):
    page = visit("data" + SMALL)
    chart = plot(page, "tails")
    chart.hover()
    with page.expect_download() as download:
        chart.get_by_label("Save as SVG").click()
    assert "Kurtosis" in download.value.path().read_text(encoding="utf-8")
    page.evaluate("() => { window.print = () => (window.isPrinting = true); }")
    chart.get_by_label("save as PDF").click()
    page.wait_for_function("window.isPrinting")
    (height,) = re.findall(rb"/MediaBox \[0 0 [\d.]+ ([\d.]+)\]", page.pdf(prefer_css_page_size=True))
    assert float(height) == pytest.approx(0.75 * chart.bounding_box()["height"], abs=1)
    expect(page.locator("#robcov-sheet")).to_have_count(0)


def test_save_gives_the_filtered_view_that_is_shown_and_a_held_slider_claims_no_filter(visit):
    page = visit(SMALL + "&view.mode=Covariance&view.frequency=true&view.least_frequency=0.6")
    expect(plot(page)).to_contain_text("in at least 60% of halves")
    settle(page)
    counts = plot(page).locator(".annotation-text > :last-child").all_text_contents()
    page.get_by_role("button", name="Save", exact=True).click()
    with page.expect_download() as download:
        driving.click(page, "SVG")
    saved = download.value.path().read_text(encoding="utf-8")
    assert all(words in saved for words in (*counts, "in at least 60% of halves", "correlated (covariance)"))

    page.keyboard.press("Escape")
    driving.await_player(page)
    driving.hold_slider(page, "Connections", 0.04)
    expect(plot(page)).to_contain_text("not filtered until you let go")
    expect(plot(page)).not_to_contain_text("of halves")


def test_the_offline_report_has_the_slider(browser, tmp_path):
    analysis = Analysis().replace(genes={"pathways": (), "most_variable": 12}, tuning={"edges": 10})
    (tmp_path / "report.html").write_bytes(Bundle(analysis, evidence=False).main_makers["report.html"]())
    with browser.new_page() as page:
        page.route(re.compile("^http"), lambda route: route.abort())
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator("#sweep .counts").last).to_contain_text("10 connections")
        before = page.locator("canvas").last.evaluate(INK)
        page.get_by_role("slider", name="Connections").press("ArrowRight")
        expect(page.locator("#sweep .counts").last).to_contain_text("15 connections")
        assert page.locator("canvas").last.evaluate(INK) > before
