"""On a phone, a tablet and a laptop, no words of any page overlap or are cut off."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from robcov.dashboard.shell import PAGES
from tests.browser.driving import settle

FAULTS = Path(__file__).with_name("legibility.js").read_text(encoding="utf-8")
ARE_DRAWN = """() => [...document.querySelectorAll(".robcov-chart")].every((plot) => {
    const width = plot.parentElement.clientWidth;
    return !width || plot._fullLayout?.width === width;
})"""
FEW_HALVES = "?evidence.subsamples=10"
ADDRESSES = {each.address: each.address + FEW_HALVES * (not each.section) for each in PAGES} | {
    "networks": FEW_HALVES,
    "close-up": "?source.study=bladder&tuning.lam=1.2&view.mode=Matrix&view.gene=CD14",
}


def faults(page):
    found = []
    for width in (1366, 768, 390):
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_timeout(450)  # the sidebar slides away
        page.wait_for_function(ARE_DRAWN)
        found += [f"{width} px: {fault}" for fault in page.evaluate(FAULTS)]
    return found


@pytest.mark.parametrize("name", ADDRESSES)
def test_no_words_overlap_or_are_cut_off(visit, name):
    page = visit(ADDRESSES[name], (1366, 900))
    page.locator('.js-plotly-plot, [data-testid="stDownloadButton"]').first.wait_for()
    settle(page)
    expect(page.get_by_test_id("stProgress")).to_have_count(0, timeout=90_000)
    settle(page)
    found = faults(page)
    assert not found, "\n".join(found)


def test_the_check_finds_both_faults(browser):
    page = browser.new_page()
    page.set_content(
        '<div data-testid="stMain"><p>one</p><p style="margin-top: -2em">two</p>'
        '<p style="width: 2em; overflow: hidden">longest</p></div>'
    )
    assert page.evaluate(FAULTS) == ["“longest” is cut off", "“two” overlaps “one”"]
    page.close()
