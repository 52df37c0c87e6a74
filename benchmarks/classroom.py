"""Twenty browsers release sliders at the same moment, again and again; each must get its own exact result.

`python -m benchmarks.classroom [VISITORS [SECONDS]]` runs it for longer. The browsers share the server's
cores, so their drawing is part of the response.
"""

import random
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import arm, check_agrees, elapsed, open_page
from benchmarks.timing import Comparison
from tests.browser import driving

_OVERSIZED = "genes.pathways=[]&genes.most_variable=2000&tuning.lam=0.1"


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


def run(visitors: int = 20, seconds: float = 30) -> Iterator[Comparison]:
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        log = Path(folder, "log")
        with log.open("wb") as stream, driving.serving(log=stream) as (address, process):
            server, browser = psutil.Process(process.pid), driving.launch(playwright)
            first = open_page(browser, address)
            alone = [seconds for number in range(8) for seconds in _round([first], number, chance)]
            pages = [first, *(open_page(browser, address) for _ in range(visitors - 1))]
            times, memory, end = [], [], time.monotonic() + seconds
            while len(memory) < 2 or time.monotonic() < end:
                times += _round(pages, len(memory), chance)
                memory.append(server.memory_info().rss / 2**20)
            greedy = browser.new_page()
            greedy.goto(f"{address}/?{_OVERSIZED}")
            greedy.get_by_test_id("stProgress").filter(has_not_text="Starting").wait_for(
                timeout=driving.PATIENCE
            )
            crowded = _round(pages, len(memory), chance)
        logged = log.read_text(encoding="utf-8")
    assert "Traceback" not in logged, logged
    note = f"{len(times)} moves; server memory {memory[0]:.0f} MB at first, {max(memory):.0f} MB at most"
    for name, level in (("median", 50), ("95th percentile", 95)):
        ours, peer = (float(np.percentile(each, level)) for each in (times, alone))
        yield Comparison(f"{visitors} browsers at once, {name}", "one browser", ours, peer, note=note)
    medians = (float(np.median(each)) for each in (crowded, times))
    yield Comparison(f"{visitors} browsers beside an oversized request, median", "without it", *medians)


if __name__ == "__main__":
    for comparison in run(*map(int, sys.argv[1:])):
        print(comparison)
