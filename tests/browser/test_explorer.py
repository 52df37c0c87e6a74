import contextlib
import http.client
import json
import re
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect

from tests.browser.driving import click_point, drawn_edges, move_slider, plot, settle, slider


def zoom(page):
    return plot(page).evaluate("({_fullLayout: all}) => [all.xaxis.range, all.xaxis2.range].flat()")


def test_the_first_screen_holds_the_networks_and_counts_and_a_slider_keeps_zoom_and_selection(visit):
    page = visit()
    expect(page.get_by_text("Two halves of the subjects share")).to_have_count(3)
    for part in (plot(page), *page.locator(".st-key-counts table").all()):
        expect(part).to_be_in_viewport(ratio=1)
    whole = zoom(page)
    click_point(page, "genes", 10)
    expect(page).to_have_url(re.compile("view.gene="))
    settle(page)
    gene = page.locator(".st-key-close-up h4").inner_text()
    expect(page.locator(".st-key-close-up tbody tr").first).to_be_in_viewport()
    plot(page).scroll_into_view_if_needed()
    box = plot(page).bounding_box()
    page.mouse.move(box["x"] + 40, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 300, steps=4)
    page.mouse.up()
    settle(page)
    near = zoom(page)
    assert near[:2] == near[2:] != whole[:2]

    move_slider(page, "Connections", 0.6)
    expect(page.locator(".st-key-counts")).not_to_contain_text("Top 100")
    settle(page)
    assert len(drawn_edges(page)[0]) > 100
    assert zoom(page) == near
    expect(page.locator(".st-key-close-up h4")).to_have_text(gene)

    plot(page).locator('[data-title="Show everything"]').click()
    settle(page)
    assert zoom(page) == whole

    again = visit("?" + page.url.partition("?")[2])
    expect(again.locator(".st-key-close-up h4")).to_have_text(gene)
    expect(plot(again)).to_contain_text("Huber")
    assert drawn_edges(again) == drawn_edges(page)


def test_a_lambda_that_is_too_small_shows_progress_and_the_slider_abandons_it(visit):
    page = visit("?genes.pathways=[]&genes.most_variable=700&methods=[%22sample%22]&tuning.lam=0.1")
    expect(page.get_by_test_id("stProgress").filter(has_not_text="Starting")).to_be_visible()
    expect(slider(page, "Penalty λ")).to_be_visible()
    move_slider(page, "Penalty λ", 0.6)
    expect(plot(page)).to_contain_text("Sample covariance")
    expect(page.get_by_test_id("stProgress")).to_have_count(0)


def test_names_from_a_stranger_stay_text(visit):
    name = "**b** <img src=x> [l](/x) www.a.example :red[r] :smile: $x$ a@b.example"
    pathway = {"name": name, "genes": ["TLR4", "TLR8", "TLR1", "MYD88"]}
    page = visit("?" + urlencode({"genes.pathways": json.dumps([pathway]), "view.gene": "TLR4"}))
    homes = page.locator(".st-key-close-up p span").filter(has_text="img src")
    assert homes.inner_text() == name
    expect(homes.locator("a, img, strong, .katex")).to_have_count(0)
    expect(plot(page)).to_contain_text("**b** <img src=x>")


def test_a_session_opens_only_under_the_servers_own_name(dashboard):
    def handshake(host):
        connection = http.client.HTTPConnection(urlsplit(dashboard).netloc)
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        headers = upgrade | {"Sec-WebSocket-Key": "A" * 22 + "==", "Host": host}
        connection.request("GET", "/_stcore/stream", headers=headers)
        with contextlib.closing(connection), connection.getresponse() as response:
            return response.status

    assert [handshake(host) for host in ("localhost", "[::1]:8501", "other.example")] == [101, 101, 403]
