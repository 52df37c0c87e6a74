"""A link's settings, and the browser's Back and Forward."""

import re
from urllib.parse import urlencode, urljoin

from playwright.sync_api import expect

from tests.browser import driving
from tests.browser.driving import choose, plot, settle, shows
from tests.dashboard.visiting import SMALL

LINK = "?" + urlencode(SMALL | {"methods": '["sample"]'})


def study(page):
    return page.get_by_role("combobox", name="Study")


def test_a_click_while_the_server_still_loads_keeps_the_links_settings(browser, start_dashboard):
    with start_dashboard(driving.SERVE) as address, browser.new_page() as page:
        page.goto(f"{address}/{LINK}")
        page.get_by_role("link", name="Data").first.click()
        shows(page, "Most variable genes: found 12 of 12 genes.")
        expect(study(page)).to_have_value(re.compile("Bladder"))
        expect(page).to_have_url(re.compile(r"/data\?(?=.*study=bladder)(?=.*edges=10)"))


def test_a_slider_whose_script_arrives_after_a_rerun_has_the_links_value(visit):
    page, held = visit("learn-chain"), []
    page.route(re.compile(r"/Slider\.[^/]*js$"), lambda route: held.append(route))
    page.goto(urljoin(page.url, f"/{LINK}&evidence.seed=7"))
    shows(page, "Two halves")  # the work behind it ends in a rerun
    settle(page)
    held[0].continue_()
    expect(driving.slider(page, "Connections").get_by_test_id("stSliderThumbValue")).to_have_text("10")


def test_back_undoes_each_action_and_meets_no_dead_entry(visit):
    page = visit(LINK)
    plot(page).wait_for()
    settle(page)
    entries, first = page.evaluate("history.length"), page.url
    choose(page, "Study", "Synovium in arthritis")
    expect(page).to_have_url(re.compile("study=synovium"))
    settle(page)
    second = page.url
    page.get_by_role("link", name="Data").first.click()
    shows(page, "30 of 30 samples")
    settle(page)
    assert page.evaluate("history.length") == entries + 2

    for move, address, title in (
        (page.go_back, second, "Synovium"),
        (page.go_back, first, "Bladder"),
        (page.go_forward, second, "Synovium"),
    ):
        move()
        expect(study(page)).to_have_value(re.compile(title))
        plot(page).wait_for()
        settle(page)
        assert page.url == address
