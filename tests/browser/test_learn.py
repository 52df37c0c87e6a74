"""A teacher's way through the lessons."""

import re
from contextlib import contextmanager
from importlib.util import find_spec

from playwright.sync_api import expect

from robcov.dashboard.shell import LESSONS
from tests.browser.driving import move_slider, plot, settle, slider

DRAWN = "document.querySelector('.st-key-lesson .js-plotly-plot')?.drawn"


@contextmanager
def redrawing(page):
    before = page.evaluate(DRAWN)
    yield
    page.wait_for_function(f"before => ![undefined, before].includes({DRAWN})", arg=before)
    settle(page)
    expect(page.locator('[data-testid="stException"], [data-testid="stAlert"], .katex-error')).to_have_count(
        0
    )


def press(page, button, answer):
    page.get_by_role("button", name=button).click()
    expect(page.get_by_role("dialog")).to_contain_text(answer)
    page.keyboard.press("Escape")


def test_a_teacher_goes_through_every_lesson(visit):
    page = visit("learn-bad-sample?draw=7", size=(1920, 1080))
    plot(page, "lesson").wait_for()
    with redrawing(page):
        move_slider(page, "gene A", 0.25)
    with redrawing(page):
        page.get_by_role("button", name="Draw again").click()
    expect(page).to_have_url(re.compile(r"(?=.*A=-4)(?=.*draw=8)"))

    page.set_viewport_size({"width": 1366, "height": 768})
    for number, lesson in enumerate(LESSONS[1:], 2):
        with redrawing(page):
            page.get_by_role("link", name="Next").click()
        expect(page.get_by_role("heading", level=2)).to_contain_text(f"{number}. ")
        expect(page).to_have_url(re.compile(f"/(?=learn){lesson.address}"))
        expect(page.locator(".st-key-notice")).to_be_in_viewport(ratio=1)
        if lesson.address == "learn-steps" and find_spec("cvxpy"):
            press(page, "Check with cvxpy", "robcov and cvxpy agree")
        if lesson.address == "learn-laboratory":
            press(page, "Run Table 1", "8.95 (0.53)")


def test_each_lesson_keeps_its_own_controls(visit):
    page = visit("learn-worst-entry?n=50&df=normal")
    plot(page, "lesson").wait_for()
    with redrawing(page):
        move_slider(page, "Samples, n", 0.99)
    expect(page).to_have_url(re.compile("n=400"))

    def open_lesson(title):
        page.get_by_text("Learn", exact=True).click()
        with redrawing(page):
            page.get_by_text(title).click()

    open_lesson("The laboratory")
    expect(slider(page, "Samples, n").get_by_test_id("stSliderThumbValue")).to_have_text("100")
    expect(page).to_have_url(re.compile("laboratory$"))
    for come_back in (page.go_back, lambda: open_lesson("one worst entry")):
        come_back()
        expect(page).to_have_url(re.compile(r"worst-entry\?df=normal&n=400$"))
        expect(slider(page, "Samples, n").get_by_test_id("stSliderThumbValue")).to_have_text("400")
        settle(page)
        with redrawing(page):
            page.get_by_role("link", name="Next").click()
