import socket
import tomllib
from pathlib import Path

import pytest
from streamlit import config, net_util

from robcov.dashboard import server
from robcov.errors import RobcovError

SAFE = {
    "server.address": "127.0.0.1",
    "server.allowedHosts": ["localhost", "127.0.0.1", "::1"],
    "server.showEmailPrompt": False,
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
}


def test_both_ways_of_starting_turn_off_the_five_unsafe_defaults():
    declared = tomllib.loads((Path(__file__).parents[2] / ".streamlit" / "config.toml").read_text("utf-8"))
    flags = server.options("127.0.0.1", 8501, open_browser=False)
    for option, value in SAFE.items():
        section, name = option.split(".")
        assert flags[option] == declared[section][name] == value


def test_streamlit_knows_every_option_that_is_set():
    assert server.options("127.0.0.1", 8501, open_browser=True).keys() <= config.get_config_options().keys()


@pytest.mark.parametrize("host", ["0.0.0.0", "lecture.example"])
def test_a_class_may_use_this_machines_names_and_no_others(host):
    allowed = server.options(host, 8501, open_browser=False)["server.allowedHosts"]
    assert {host, socket.gethostname()} <= set(allowed)
    assert not any("*" in name for name in allowed)


def test_streamlit_is_left_no_way_to_ask_for_the_machines_address():
    server.forbid_address_lookups()
    assert net_util.get_external_ip.__module__ == net_util.get_internal_ip.__module__ == server.__name__


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(RobcovError, match=f"port {port}"):
            server.serve(port=port, open_browser=False)
