"""What one visitor can do to the server and to the others."""

import re
from urllib.parse import urlencode, urlsplit

import pytest
import tomli_w
from playwright.sync_api import expect

from robcov.settings import File
from tests.browser.driving import choose, click, drawn_edges, move_slider, plot, settle, shows, upload
from tests.browser.supplying import supply
from tests.services import expression

TABLE = expression([f"SECRET{at}" for at in range(9)], 6).to_csv().encode()
# A single turn for large work.
CRAMPED = (
    "-c",
    "import sys; from robcov.dashboard.runtime import analyses, queues, server; "
    "analyses.ESTIMATING = queues.Queue(1); "
    "server.serve(port=int(sys.argv[1]), open_browser=False)",
)


@pytest.fixture(scope="module")
def dashboard(start_dashboard):
    with start_dashboard(CRAMPED) as address:
        yield address


def offer(page, name, content):
    click(page, "Open a study")
    page.get_by_role("tab", name="From your files").click()
    upload(page, "Expression", name, content)


def test_an_upload_is_private(visit):
    owner = visit()
    offer(owner, "mine.csv", TABLE)
    click(owner, "Analyse")
    expect(plot(owner)).to_contain_text("SECRET")
    expect(owner).to_have_url(re.compile("mine.csv"))

    other = visit("?" + urlsplit(owner.url).query)
    shows(other, "This analysis needs the file mine.csv")
    assert "SECRET" not in other.content()
    supply(other, "mine.csv", "now.csv", TABLE)
    expect(plot(other)).to_contain_text("SECRET")


def test_beside_an_oversized_request_a_small_one_passes_and_a_large_one_waits_in_sight(visit):
    large = {"genes.pathways": "[]", "methods": '["sample"]', "tuning.lam": 0.05}
    greedy = visit("?" + urlencode(large | {"genes.most_variable": 2000}))
    expect(greedy.get_by_test_id("stProgress").filter(has_not_text="Starting")).to_be_visible()
    second = visit("?" + urlencode(large | {"genes.most_variable": 700}))
    shows(second, "Waiting for other work")

    small = visit("?" + urlencode({"methods": '["sample","huber"]', "pilot.k": 0.7, "tuning.edges": 40}))
    expect(plot(small)).to_contain_text("Huber")
    assert [len(edges) for edges in drawn_edges(small)] == [40, 40]

    move_slider(second, "Penalty λ", 0.6)  # gives up the endless request while it still waits
    shows(second, "Waiting for other work")
    greedy.close()
    expect(plot(second)).to_contain_text("Sample covariance")


@pytest.fixture
def bait(mock_services, tmp_path):
    """A table at a path and at an address. The server must not ask for the address."""
    (path := tmp_path / "private.csv").write_bytes(TABLE)
    mock_services.files["/chosen"] = TABLE
    yield path, mock_services.environment["ROBCOV_GEO_URL"].removesuffix("/geo") + "/chosen"
    assert not [request for request in mock_services.requests if "chosen" in str(request)]


def test_a_saved_analysis_can_name_no_path_and_no_address(visit, bait):
    path, address = bait
    page = visit("export?methods=[%22sample%22]&tuning.edges=5&evidence.subsamples=10")
    file = File.of(str(path), path).model_dump()
    record = {"inputs": [{"file": file, "paths": [str(path)]}]}
    for study, answer in ((file, "It needs"), (str(path), "private"), (address, "chosen")):
        saved = {"source": {"study": study}, "genes": {"pathways": [], "most_variable": 9}, "tuning": {}}
        upload(
            page, "analysis.toml", "a.toml", tomli_w.dumps({"format": 1, "record": record, **saved}).encode()
        )
        expect(page.get_by_test_id("stMain")).to_contain_text(answer)
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(1)


def test_a_widget_can_name_no_path_and_no_address(visit, bait, mock_services):
    mock_services.add_kegg()
    page = visit()
    click(page, "Open a study")
    for text in ("./pyproject.toml", bait[1], "GSE1/../../../../chosen"):
        page.get_by_label("GEO accession", exact=True).fill(text)
        click(page, "Fetch")
        expect(page.get_by_role("dialog")).to_contain_text(
            re.compile(f"{text[-4:]}.*accession", re.IGNORECASE)
        )
    page.keyboard.press("Escape")
    settle(page)
    click(page, "KEGG and other genes")
    choose(page, "Organism", "../../../chosen")
    expect(page.get_by_role("dialog").get_by_test_id("stAlertContentError")).to_contain_text("chosen")
