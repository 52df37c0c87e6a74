"""Twenty browsers release sliders at the same moment, again and again; each must get its own exact result.

`python -m benchmarks.classroom [VISITORS [SECONDS [HOST]]]` runs it for longer, and for a third as long again
beside an oversized request. The browsers share the server's cores, so their drawing is part of the response.
With ROBCOV_RELEASED set to a checkout of an earlier release, the class also drags the connections in both.
"""

import itertools
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.browser import arm, check_agrees, elapsed, open_page, start_stopwatch
from benchmarks.timing import Comparison
from tests.browser import driving

_LEVELS = {"median": 50, "95th percentile": 95}
_OVERSIZED = "genes.pathways=[]&genes.most_variable=5000&tuning.lam=0.1"


def _round(pages: Sequence[Page], number: int, chance: random.Random) -> list[float]:
    """Each slider changes side on its every move, so that each move changes a network."""
    low, high = (0.08, 0.22) if number // 2 % 2 else (0.42, 0.6)
    for seat, page in enumerate(pages):
        arm(page, "Connections" if (seat + number) % 2 else "Huber constant", chance.uniform(low, high))
    for page in pages:
        page.mouse.up()
    times = [elapsed(page) for page in pages]
    for page in pages:
        check_agrees(page)
    return times


def _dragging(browser: Browser, visitors: int, checkout: str | None = None) -> float:
    """The median response when all drag and let go: to the move, or in `checkout` to the release."""
    command, environment = ("-P", *driving.SERVE), {"PYTHONPATH": checkout or str(Path(__file__).parents[1])}
    with driving.serving(command, environment) as (address, _):
        pages, chance, times = [open_page(browser, address) for _ in range(visitors)], random.Random(0), []
        for span in ((0.42, 0.6), (0.08, 0.22)) * 2:
            places = []
            for page in pages:
                driving.settle(page, 0)
                if not checkout:
                    driving.await_player(page)
                places.append(driving.grip_slider(page, "Connections")(chance.uniform(*span)))
                start_stopwatch(page, "pointerup" if checkout else "pointermove")
            for page, place in zip(pages, places, strict=True):
                page.mouse.move(*place)
                page.mouse.up()
            times += map(elapsed, pages)
        for page in pages:
            page.close()
    return statistics.median(times)


def beside_release(checkout: str, visitors: int = 20) -> Comparison:
    with sync_playwright() as playwright:
        browser = driving.launch(playwright)
        times = _dragging(browser, visitors), _dragging(browser, visitors, checkout)
    return Comparison(f"{visitors} browsers drag the connections, median", "the released version", *times, 4)


def run(visitors: int = 20, seconds: float = 30, host: str = "127.0.0.1") -> Iterator[Comparison]:
    if checkout := os.environ.get("ROBCOV_RELEASED"):
        yield beside_release(checkout, visitors)
    chance, numbers = random.Random(0), itertools.count()
    command = ("-m", "robcov", "--host", host, "--no-browser", "--port")

    def moves(pages: Sequence[Page], seconds: float) -> tuple[list[float], str]:
        times, memory, end = [], [], time.monotonic() + seconds
        while len(memory) < 2 or time.monotonic() < end:
            times += _round(pages, next(numbers), chance)
            memory.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        return (
            times,
            f"{len(times)} moves; server memory {memory[0]:.0f} MB at first, {max(memory):.0f} at most",
        )

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        log = Path(folder, "log")
        with log.open("wb") as stream, driving.serving(command, log=stream, host=host) as (address, server):
            browser = driving.launch(playwright)
            first = open_page(browser, address)
            alone, _ = moves([first], 5)
            pages = [first, *(open_page(browser, address) for _ in range(visitors - 1))]
            together, note = moves(pages, seconds)
            greedy = browser.new_page()
            greedy.goto(f"{address}/?{_OVERSIZED}")
            working = greedy.get_by_test_id("stProgress").filter(has_not_text="Starting")
            working.wait_for(timeout=driving.PATIENCE)
            crowded, crowded_note = moves(pages, seconds / 3)
            assert working.count(), "the oversized request did not last"
        logged = log.read_text(encoding="utf-8")
    assert "Traceback" not in logged, logged
    yield from _compared(f"{visitors} browsers at once", "one browser", together, alone, note)
    work = f"{visitors} browsers beside an oversized request"
    yield from _compared(work, "without it", crowded, together, crowded_note)


def _compared(
    work: str, peer: str, ours: list[float], theirs: list[float], note: str
) -> Iterator[Comparison]:
    for name, level in _LEVELS.items():
        figures = (float(np.percentile(times, level)) for times in (ours, theirs))
        yield Comparison(f"{work}, {name}", peer, *figures, note=note)


if __name__ == "__main__":
    for comparison in run(*(int(word) if word.isdigit() else word for word in sys.argv[1:])):
        print(comparison)
