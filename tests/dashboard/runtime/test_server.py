import asyncio
import queue
import socket
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from streamlit import config, net_util
from streamlit.web.server import server_util
from streamlit.web.server.app_discovery import discover_asgi_app

from robcov.dashboard.runtime import server
from robcov.errors import RobcovError

SAFE = {
    "server.address": "127.0.0.1",
    "server.allowedHosts": ["localhost", "127.0.0.1", "::1"],
    "server.showEmailPrompt": False,
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
}


def test_both_ways_of_starting_turn_off_the_five_unsafe_defaults():
    declared = tomllib.loads((Path(__file__).parents[3] / ".streamlit" / "config.toml").read_text("utf-8"))
    flags = server.options("127.0.0.1", 8501)
    for option, value in SAFE.items():
        section, name = option.split(".")
        assert flags[option] == declared[section][name] == value


def test_streamlit_knows_every_option_that_is_set():
    assert server.options("127.0.0.1", 8501).keys() <= config.get_config_options().keys()


@pytest.mark.parametrize("host", ["0.0.0.0", "lecture.example"])
def test_a_class_may_use_this_machines_names_and_no_others(host):
    allowed = server.options(host, 8501)["server.allowedHosts"]
    assert {host, socket.gethostname()} <= set(allowed)
    assert not any("*" in name for name in allowed)


@pytest.mark.parametrize("open_browser", [False, True])
def test_before_any_visit_address_lookups_are_off_and_the_browser_opens_if_asked(monkeypatch, open_browser):
    opened = queue.Queue()
    monkeypatch.setattr(server, "_warm", lambda: None)
    monkeypatch.setattr(server.webbrowser, "open", opened.put)
    flags = {"server.baseUrlPath": ""} | server.options("0.0.0.0", 8600)
    monkeypatch.setattr(server.st, "get_option", flags.get)
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, pytest.fail)

    async def start():
        async with server.starting(None, open_browser):
            assert not server_util.is_url_from_allowed_origins("http://other.example")

    with ThreadPoolExecutor(1) as thread:  # Playwright may have left a loop running in this one
        thread.submit(asyncio.run, start()).result()
    assert opened.get(timeout=10) == "http://localhost:8600" if open_browser else opened.empty()


def test_streamlit_run_starts_the_same_way():
    script = Path(__file__).parents[3] / "app.py"
    assert discover_asgi_app(script).import_string == "app:app"


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(RobcovError, match=f"port {port}"):
            server.serve(port=port, open_browser=False)


def test_uploads_are_smaller_where_others_can_connect():
    limits = [server.options(host, 8501)["server.maxUploadSize"] for host in ("127.0.0.1", "0.0.0.0")]
    assert limits == [1024, 100]


def test_a_host_name_is_allowed_in_any_form_that_visitors_type():
    flags = server.options("127.0.0.1", 8501, ["https://Lab.example:8443/robcov/", "other.example/robcov"])
    assert flags["server.allowedHosts"] == [*SAFE["server.allowedHosts"], "lab.example", "other.example"]
    assert (flags["server.baseUrlPath"], flags["server.maxUploadSize"]) == ("robcov", 100)


@pytest.mark.parametrize("name", ["", "*", "two words", "ftp://lab.example", "[::::]"])
def test_what_is_no_host_name_is_refused(name):
    with pytest.raises(RobcovError, match="not a host name"):
        server.options("127.0.0.1", 8501, [name])
