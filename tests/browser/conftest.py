"""One dashboard and one Chromium for all browser tests."""

import os
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests import services
from tests.browser import driving

expect.set_options(timeout=45_000)


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    """Its tabs share compiled scripts, which halves the time that a page takes to open."""
    with sync_playwright() as playwright:
        try:
            chromium = driving.launch(playwright, tmp_path_factory.mktemp("profile"))
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("Chromium is not installed; run `playwright install chromium`")
        chromium.add_init_script("if (location.protocol === 'http:') localStorage.clear()")
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def mock_services():
    """The GEO and KEGG that the dashboard talks to. Add to them what a test needs."""
    with pytest.MonkeyPatch.context() as monkeypatch, services.serving(monkeypatch) as served:
        yield served


@pytest.fixture(scope="package")
def start_dashboard(browser, mock_services, tmp_path_factory):
    """Gives the address of a new server, which must log no traceback."""

    @contextmanager
    def start(command):
        folder = tmp_path_factory.mktemp("dashboard")
        environment = mock_services.environment | {"ROBCOV_CACHE_DIR": str(folder)}
        with (folder / "log").open("wb") as log, driving.serving(command, environment, log) as (address, _):
            yield address
        logged = (folder / "log").read_text(encoding="utf-8")
        assert "Traceback" not in logged, logged

    return start


@pytest.fixture(scope="package")
def dashboard(start_dashboard):
    with start_dashboard(driving.SERVE) as address:
        yield address


@pytest.fixture
def visit(browser, dashboard):
    """Open a page as a new visitor. Nothing may be asked of another host, and no script may fail."""
    faults = []

    def only_ours(request):
        if not request.url.startswith((dashboard, "data:", "blob:")):
            faults.append(request.url)

    def open_page(path="", size=(1440, 900), theme="light"):
        page = tabs.enter_context(browser.new_page())
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(color_scheme=theme)
        page.set_default_timeout(driving.PATIENCE)
        page.on("request", only_ours)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(f"{dashboard}/{path}")
        return page

    with ExitStack() as tabs:
        yield open_page
    assert not faults
