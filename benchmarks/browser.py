"""The dashboard in Chromium, beside a bare Streamlit page with the same options: starting, and repainting."""

import itertools
import json
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.timing import Comparison
from robcov.dashboard.runtime.address import from_query
from robcov.dashboard.shell import PAGES
from robcov.networks.analysis import Analysis
from robcov.networks.cache import StageCache
from robcov.plots.networks.layout import pathway_layout
from robcov.plots.networks.network import Panel, network_figure
from tests.browser import driving

_BARE = (
    "-c",
    "import sys, streamlit; from robcov.dashboard.runtime.server import options; "
    "streamlit.App(sys.argv[1]).run(config=options('127.0.0.1', int(sys.argv[2])))",
    str(Path(__file__).with_name("bare_page.py")),
)
_PEER = "bare Streamlit page"
_LARGE = "genes.pathways=[]&genes.most_variable=1000&tuning.edges=2000"
_CACHE, _SEEDS = StageCache(), itertools.count(1)
_DRAWN = "document.querySelector('.js-plotly-plot :is(.trace, .hm)')"
_DOWNLOAD = "[...document.querySelectorAll('button:enabled')].some((b) => /Everything/.test(b.innerText))"
_ERRORS = '[data-testid="stException"], [data-testid="stAlertContentError"]'
_STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text(encoding="utf-8")


def open_page(browser: Browser, address: str, ready: str = _DRAWN) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(driving.PATIENCE)
    page.goto(address, wait_until="commit")
    page.wait_for_function(ready)
    return page


def arm(page: Page, label: str, share: float) -> None:
    """Drag a slider, so that releasing the mouse starts the stopwatch."""
    driving.hold_slider(page, label, share)
    start_stopwatch(page, "pointerup")


def start_stopwatch(page: Page, event: str) -> None:
    page.evaluate(_STOPWATCH, event)


def elapsed(page: Page) -> float:
    timeout = f"new Promise((_, reject) => setTimeout(reject, {driving.PATIENCE}, 'no repaint'))"
    return page.evaluate(f"Promise.race([window.repainted, {timeout}])")


def analysis_at(query: str) -> Analysis:
    return Analysis(from_query(dict(parse_qsl(query)))[0], cache=_CACHE)


def check_agrees(page: Page) -> None:
    """The page shows no error, and the edges that the library gives for the page's address."""
    driving.settle(page, 0)
    networks = analysis_at(urlsplit(page.url).query).networks
    assert driving.drawn_edges(page) == [set(zip(each.rows, each.columns, strict=True)) for each in networks]
    assert not page.locator(_ERRORS).count()


def _repaint(page: Page, label: str, shares: Sequence[float]) -> float:
    """The median over moves to positions that the server has not seen before."""
    times = []
    for share in shares:
        driving.settle(page)
        arm(page, label, share)
        page.mouse.up()
        times.append(elapsed(page))
    return statistics.median(times)


def _redraw(page: Page, label: str, shares: Sequence[float]) -> float:
    """The median over the moves of one drag."""
    driving.await_player(page)
    driving.settle(page)
    place, times = driving.grip_slider(page, label), []
    for share in shares:
        start_stopwatch(page, "pointermove")
        page.mouse.move(*place(share))
        times.append(elapsed(page))
        page.wait_for_timeout(50)
    page.mouse.up()
    page.wait_for_timeout(300)
    return statistics.median(times)


def _bare_repaint(browser: Browser, address: str) -> float:
    page = open_page(browser, address)
    seconds = _repaint(page, "Position", (0.8, 0.2, 0.8, 0.2, 0.8))
    page.close()
    return seconds


def _save_figures(path: Path, query: str, counts: Sequence[int], panels: int = 3) -> None:
    analysis = analysis_at(query)
    rows = [
        [network_figure([Panel(each.method, each)], pathway_layout(analysis)) for each in networks[:panels]]
        for networks in (analysis.replace(tuning={"edges": count}).networks for count in counts)
    ]
    path.write_text(json.dumps(rows), encoding="utf-8")


def _start(browser: Browser, command: Sequence[str], folder: str) -> float:
    began = time.perf_counter()
    with driving.serving(command, {"FIGURES": folder}) as (address, _):
        page = open_page(browser, f"{address}/?figures=one")
        seconds = time.perf_counter() - began
        page.close()
    return seconds


def _sliders(browser: Browser, ours: str, bare: str) -> Iterator[Comparison]:
    moves = (
        ("connections", "Connections", "", (0.25, 0.43, 0.27, 0.41, 0.29, 0.39, 0.31), 1.5),
        ("λ", "Penalty λ", "tuning.lam=2.2", (0.53, 0.58, 0.52, 0.57, 0.54, 0.59, 0.51), 1.5),
        ("K", "Huber constant", "", (0.15, 0.45, 0.2, 0.5, 0.25, 0.55, 0.1), 3),
        ("δ", "First-stage", "", (0.35, 0.5, 0.32, 0.55, 0.38, 0.6, 0.3), 3),
    )
    for name, label, query, shares, allowed in moves:
        peer = _bare_repaint(browser, f"{bare}/?figures=small")
        page = open_page(browser, f"{ours}/?{query}")
        if name == "δ":
            page.get_by_text("Methods and options").click()
            page.wait_for_timeout(800)
        seconds = _repaint(page, label, shares)
        yield Comparison(f"Repaint after the {name} slider", _PEER, seconds, peer, 1 / allowed)
        if name in ("connections", "λ"):
            yield Comparison(
                f"Redraw while dragging the {name} slider", _PEER, _redraw(page, label, shares * 2), peer, 5
            )
        check_agrees(page)
        page.close()


def _large(browser: Browser, ours: str, bare: str) -> Iterator[Comparison]:
    peer = _bare_repaint(browser, f"{bare}/?figures=large")
    page = open_page(browser, f"{ours}/?{_LARGE}")
    seconds = _repaint(page, "Connections", (0.9, 0.855, 0.885))
    yield Comparison("Repaint of 1,000 genes and about 2,000 edges", _PEER, seconds, peer, 1 / 1.5)
    seconds = _redraw(page, "Connections", (0.87, 0.9, 0.855, 0.885) * 3)
    yield Comparison("Redraw of those while dragging", _PEER, seconds, peer, 3)
    check_agrees(page)
    page.close()


def _pages(browser: Browser, ours: str, bare: str) -> Iterator[Comparison]:
    """From asking for a page in a new tab to its first result, each time with a seed that is new."""

    def opening(address: str, ready: str = _DRAWN) -> float:
        began = time.perf_counter()
        page = open_page(browser, address, ready)
        seconds = time.perf_counter() - began
        driving.settle(page)
        assert not page.locator(_ERRORS).count()
        page.close()
        return seconds

    for page in PAGES:
        ready, ours_times, bare_times = _DOWNLOAD if page.title == "Export" else _DRAWN, [], []
        for _ in range(3):
            query = f"draw={next(_SEEDS)}" if page.section else f"evidence.seed={next(_SEEDS)}"
            bare_times.append(opening(f"{bare}/?figures=small"))
            ours_times.append(opening(f"{ours}/{page.address * (page is not PAGES[0])}?{query}", ready))
        medians = map(statistics.median, (ours_times, bare_times))
        yield Comparison(
            f"Opening {page.title}", _PEER, *medians, 1 / 1.5, note=f"first {ours_times[0]:.1f} s"
        )


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        _save_figures(Path(folder, "one.json"), "", [100], panels=1)  # this also compiles the solver
        _save_figures(Path(folder, "small.json"), "", [90, 110])
        browser = driving.launch(playwright)
        starts = [[_start(browser, each, folder) for each in (driving.SERVE, _BARE)] for _ in range(2)]
        ours, peer = map(min, zip(*starts, strict=True))
        yield Comparison("Start to the first network", _PEER, ours, peer, 1 / 1.5)
        with driving.serving() as (address, _), driving.serving(_BARE, {"FIGURES": folder}) as (bare, _):
            yield from _sliders(browser, address, bare)
            yield from _pages(browser, address, bare)
            _save_figures(Path(folder, "large.json"), _LARGE, [1750, 2000])
            yield from _large(browser, address, bare)
