"""The dashboard behind nginx, with the configuration that the manual gives."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from robcov.export.saved import parse_analysis
from tests.browser.driving import click, plot, settle, upload
from tests.dashboard.visiting import SMALL

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
MANUAL = (Path(__file__).parents[2] / "docs" / "serving.md").read_text(encoding="utf-8")
NAME, OTHER_NAME = "lab.localhost", "other.localhost"  # Chromium resolves these to loopback itself

pytestmark = pytest.mark.skipif(not (NGINX or os.environ.get("CI")), reason="nginx is not installed")


@contextmanager
def proxy(target, folder):
    """Yield two ports: the first passes the visitor's Host on, and the second names the target."""
    location = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1].replace("127.0.0.1:8501", target)
    locations = location, re.sub(r"proxy_set_header Host .*", "", location)
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        ports = [each.getsockname()[1] for each in (first, second)]
    servers = "".join(
        f"server {{ listen 127.0.0.1:{port}; {each} }}" for port, each in zip(ports, locations, strict=True)
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {folder / kind}; " for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder / 'pid'}; events {{}} "
        f"http {{ access_log off; {folders} {servers} }}"
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "pid").exists():  # written once it listens
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.05)
            yield ports
        finally:
            process.terminate()


def test_the_page_downloads_and_uploads_work_under_the_given_name_only(browser, start_dashboard, tmp_path):
    command = ("-m", "robcov", "--no-browser", "--host-name", f"{NAME}/robcov", "--port")
    query = urlencode(SMALL | {"methods": '["sample"]', "evidence.subsamples": "10"})
    with (
        start_dashboard(command) as address,
        proxy(urlsplit(address).netloc, tmp_path) as (passing, rewriting),
        browser.new_page() as page,
    ):
        page.goto(f"http://{NAME}:{passing}/robcov/?{query}")
        expect(plot(page)).to_contain_text("Sample")

        page.goto(f"http://{NAME}:{rewriting}/robcov/export?{query}")
        expect(page.get_by_role("button", name="Everything")).to_be_enabled()
        settle(page)
        with page.expect_download() as download:
            click(page, "analysis.toml")
        saved = download.value.path().read_bytes()
        assert parse_analysis(saved).settings.source.study == "bladder"
        upload(page, "analysis.toml", "analysis.toml", saved)
        expect(page.get_by_text("The connections are the same")).to_be_visible()

        with page.expect_console_message(lambda message: "Unexpected response code: 403" in message.text):
            page.goto(f"http://{OTHER_NAME}:{passing}/robcov/")
