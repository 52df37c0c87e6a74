"""Start the dashboard and Chromium, and work the page as a visitor does. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

from playwright.sync_api import TimeoutError as Timeout
from playwright.sync_api import expect

PATIENCE = 90_000  # milliseconds; the first visit may wait for the solver to compile
SERVE = ("-m", "robcov", "--no-browser", "--port")
# Until two frames pass in which no expander unfolds and nothing scrolls.
_AT_REST = """async () => {
    for (let still = 0; still < 2; still++) {
        addEventListener("scroll", () => (still = -1), { capture: true, once: true });
        await new Promise(requestAnimationFrame);
        if (document.getAnimations().some(({ effect }) => effect.target.matches("details"))) still = -1;
    }
}"""


@contextmanager
def serving(command=SERVE, environment=None, log=subprocess.DEVNULL, host="127.0.0.1"):
    """Yield the address and the process of `python COMMAND PORT`, once it listens at `host`."""
    with socket.create_server((host, 0)) as probe:
        port = probe.getsockname()[1]
    variables = os.environ | (environment or {})
    process = subprocess.Popen([sys.executable, *command, str(port)], env=variables, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not _is_listening(host, port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The server did not start.")
            time.sleep(0.02)
        yield f"http://{host}:{port}", process
    finally:
        process.kill()
        process.wait()


def _is_listening(host, port):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def launch(playwright, profile=None):
    """Chromium from the PATH, or else Playwright's own. With a folder for its `profile`, a context of it."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if profile:
        return playwright.chromium.launch_persistent_context(profile, executable_path=path)
    return playwright.chromium.launch(executable_path=path)


def settle(page, pause=250):
    """Give the page's script `pause` milliseconds to start, and wait until it has ended."""
    page.wait_for_timeout(pause)
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def upload(page, label, name, content):
    field = page.get_by_test_id("stFileUploader").filter(has_text=label).first
    field.locator("input").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    expect(field).to_contain_text(name)
    settle(page)


def choose(page, label, option):
    """Pick an option of a select box by typing it. Any scrolling closes the list, which is then reopened."""
    box, entry = page.get_by_role("combobox", name=label), page.get_by_role("option", name=option).first
    box.wait_for()
    for patience in (10_000, 10_000, PATIENCE):
        page.evaluate(_AT_REST)
        box.scroll_into_view_if_needed()
        page.evaluate(_AT_REST)
        box.click()
        box.fill(option)
        with suppress(Timeout):
            return entry.click(timeout=patience, no_wait_after=True)
        box.blur()
    raise AssertionError(f"{label} does not offer {option}.")


def slider(page, label):
    return page.get_by_test_id("stSlider").filter(has_text=label)


def grip_slider(page, label):
    """Press the mouse button on a slider's thumb. The result takes a share of its length to a place."""
    track = slider(page, label)
    track.scroll_into_view_if_needed()
    thumb, box = track.get_by_test_id("stSliderThumbValue").locator("..").bounding_box(), track.bounding_box()
    height = thumb["y"] + thumb["height"] / 2
    page.mouse.move(thumb["x"] + thumb["width"] / 2, height)
    page.mouse.down()
    return lambda share: (box["x"] + share * box["width"], height)


def hold_slider(page, label, share):
    """Drag a slider to a share of its length, and keep the mouse button down."""
    page.mouse.move(*grip_slider(page, label)(share), steps=2)


def move_slider(page, label, share):
    hold_slider(page, label, share)
    page.mouse.up()


def plot(page, key="networks"):
    return page.locator(f".st-key-{key} .js-plotly-plot")


def click_point(page, trace_name, index=0, key="networks"):
    """Click a point of the first trace of that name, and return its `customdata`."""
    x, y, data = points(page, trace_name, key)[index]
    page.mouse.move(x, y)
    plot(page, key).locator(".hovertext").wait_for()
    page.mouse.click(x, y)
    return data


def points(page, trace_name, key="networks"):
    """The place on the screen and the `customdata` of the first panel's points of that name."""
    plot(page, key).scroll_into_view_if_needed()
    return plot(page, key).evaluate(
        """(plot, name) => {
            const traces = plot._fullData.filter((each) => each.name === name);
            const box = plot.getBoundingClientRect();
            const pixel = (trace, axis, index) => {
                const scale = plot._fullLayout[axis + "axis" + trace[axis + "axis"].slice(1)];
                return box[axis] + scale._offset + scale.d2p(trace[axis][index]);
            };
            return traces.filter((trace) => trace.xaxis === traces[0].xaxis).flatMap((trace) =>
                [...trace.customdata].map((data, i) => [pixel(trace, "x", i), pixel(trace, "y", i), data]));
        }""",
        trace_name,
    )


def headings(page):
    return plot(page).locator(".annotation-text").all_text_contents()


def await_player(page):
    """Until the browser has the slider's range."""
    page.locator(".robcov-player:not(.waiting)").wait_for()


def drawn_edges(page):
    """Each panel's edges, as pairs of gene indices."""
    panels = plot(page).evaluate(
        "(plot) => plot.data.filter((trace) => trace.name === 'edges').map((trace) => trace.customdata)"
    )
    return [set(map(tuple, pairs)) for pairs in panels]
