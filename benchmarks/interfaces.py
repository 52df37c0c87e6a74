"""Every feature in the library, the page and the command line, on a small and a large table of one's own.

The library and the page begin with the first networks made, and the command with the files. No study serves
twice, so no feature profits from another's work.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page, sync_playwright

import robcov
from benchmarks.timing import Comparison
from robcov.dashboard.runtime.address import to_query
from robcov.export.bundle import Bundle
from robcov.networks import evidence
from robcov.networks.entry import with_paths
from robcov.settings.view import View
from robcov.studies.genes.gene_sets import wikipathways
from tests.browser import driving

SIZES = ((36, 3000), (400, 20_000))
STUDY, SHEET, SECOND = "study.csv", "sheet.csv", "second.csv"
_GO = "(address) => { history.pushState(null, '', address); dispatchEvent(new PopStateEvent('popstate')); }"


@dataclass(frozen=True)
class Feature:
    """`words` appear on the page when it is done, and a `download` is then fetched."""

    call: Callable[[robcov.Analysis], object]
    command: str
    page: str
    words: str
    settings: dict[str, Any] = field(default_factory=dict)
    view: View = field(default_factory=View)
    download: bool = False


def _networks(analysis: robcov.Analysis) -> object:
    return analysis.networks


FEATURES = {
    "a gene's network": Feature(
        _networks, "network --around TLR4", "", "Around TLR4", {"genes": {"pathways": ["Around TLR4"]}}
    ),
    "100 halves": Feature(evidence.edges_with_frequency, "network --evidence", "evidence", "on 100 random"),
    "two groups": Feature(
        lambda analysis: evidence.compare_groups(analysis, "stable"),
        "network --group state",
        "evidence",
        "shuffles of the groups",
        {"evidence": {"group": "state"}},
        View(question="Two groups"),
    ),
    "a second cohort": Feature(
        _networks,
        f"network --confirm-in {SECOND}",
        "evidence",
        "Inconclusive is not false",
        {"cohorts": {"confirm_in": SECOND}},
        View(question="Second cohort"),
    ),
    "pooling": Feature(
        _networks,
        f"network --pool-with {SECOND}",
        "evidence",
        "shows the pooled samples",
        {"cohorts": {"pool_with": [SECOND]}},
        View(question="Second cohort"),
    ),
    "modules": Feature(lambda analysis: analysis.modules.table, "modules", "modules", "Table of modules"),
    "every export": Feature(
        lambda analysis: Bundle(analysis).zipped(), "network --out out", "export", "Everything", download=True
    ),
}


def write_studies(n: int, p: int, seed: int) -> None:
    """Heavy-tailed log intensities, in which the genes of each pathway vary together."""
    rng, sets = np.random.default_rng(seed), wikipathways()
    first = {gene: at for at, each in enumerate(sets[::-1]) for gene in each.genes}
    wanted = [gene for each in sets if each.id in robcov.Settings().genes.pathways for gene in each.genes]
    genes = list(dict.fromkeys([*wanted, *first, *(f"ORF{at}" for at in range(p))]))[:p]
    modules = [first.get(gene, at) % (p // 60) for at, gene in enumerate(genes)]
    levels, loadings = rng.uniform(7, 12, p), rng.normal(0, 0.2, (3, p))
    samples = [f"S{at}" for at in range(n)]
    for name in (STUDY, SECOND):
        shared = rng.normal(0, 0.4, (n, p // 60))[:, modules] + rng.normal(size=(n, 3)) @ loadings
        values = levels + shared + 0.3 * rng.standard_t(5, (n, p))
        pd.DataFrame(values.T.round(3), pd.Index(genes, name="gene"), samples).to_csv(name)
    pd.DataFrame({"sample": samples, "state": np.resize(["ill", "well"], n)}).to_csv(SHEET, index=False)


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _address(feature: Feature, analysis: robcov.Analysis) -> str:
    return f"/{feature.page}?{urlencode(to_query(analysis.settings, feature.view))}"


def _on_page(page: Page, feature: Feature, first: robcov.Analysis, wanted: robcov.Analysis) -> float:
    """Uploads are included, if the feature brings files."""

    def give(files: set) -> None:
        for file in files:
            asking = page.get_by_test_id("stFileUploader").filter(has_text=f"It needs {file.name}")
            asking.locator("input").set_input_files(wanted.files[file].resolve())
            asking.wait_for(state="detached")

    def work() -> None:
        page.evaluate(_GO, _address(feature, wanted))
        give(wanted.files.keys() - first.files.keys())
        page.get_by_test_id("stMain").get_by_text(feature.words).first.wait_for()
        if feature.download:
            with page.expect_download():
                page.get_by_role("button", name=feature.words).click()

    give(set(first.files))
    driving.await_player(page)
    return _seconds(work)


def _measure(browser: Browser, server: str, feature: Feature) -> tuple[float, ...]:
    """Seconds for the first networks, and for the feature in the library, on the page and by command."""
    first = robcov.analyze(STUDY, SHEET)
    opening = _seconds(lambda: first.networks)
    wanted = with_paths(first, **feature.settings)
    library = _seconds(lambda: feature.call(wanted))
    with browser.new_page() as page:
        page.set_default_timeout(driving.PATIENCE)
        page.goto(f"{server}/?{urlencode(to_query(first.settings, View()))}")
        shown = _on_page(page, feature, first, wanted)
    verb, *flags = feature.command.split()
    words = [sys.executable, "-m", "robcov", verb, STUDY, "--sample-sheet", SHEET, *flags]
    command = _seconds(lambda: subprocess.run(words, capture_output=True, check=True))
    return opening, library, shown, command


def run() -> Iterator[Comparison]:
    _ = robcov.Analysis().networks  # the kernels are loaded
    with driving.serving() as (server, _), sync_playwright() as playwright:
        browser = driving.launch(playwright)
        for n, p in SIZES:
            for seed, (name, feature) in enumerate(FEATURES.items()):
                with tempfile.TemporaryDirectory() as folder, chdir(folder):
                    write_studies(n, p, seed)
                    opening, library, page, command = _measure(browser, server, feature)
                work = f"{name}, {n} × {p:,}"
                yield Comparison(f"{work}: library", "the first networks", library, opening)
                yield Comparison(f"{work}: page", "the library", page, library)
                yield Comparison(f"{work}: command", "the library, for both", command, opening + library)
