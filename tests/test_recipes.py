"""The code map's recipes, applied to a copy of the package."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
RECIPE = re.compile(r"^```diff (\S+)\n(?: (.*\n))?((?:\+.*\n)+)```$", re.MULTILINE)
PAGE = """
from streamlit.testing.v1 import AppTest
from robcov.dashboard.components import chart
chart._mount = lambda key, data, _: print(data)
import robcov
_, gene, partner = robcov.Analysis().network("relevance").edges.iloc[0, :3]
app = AppTest.from_file("app.py", default_timeout=200)
app.query_params.update({"methods": '["relevance","clipped"]', "view.gene": gene, "view.partner": partner})
app.session_state["more options"] = app.session_state["edge table"] = True
assert not app.run().exception and not app.error
assert app.number_input(key="pilot.clip").value == 3 and "rank" in app.dataframe[0].value
print(*(each.proto.body for each in app.get("html")))
"""


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipes")
    for name in ("robcov", "data", ".streamlit"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "app.py", folder)
    for name, context, added in RECIPE.findall((ROOT / "docs" / "code-map.md").read_text("utf-8")):
        old = (folder / name).read_text("utf-8") if context else ""
        assert context in old
        (folder / name).write_text(old.replace(context, context + re.sub(r"(?m)^\+", "", added), 1), "utf-8")
    return folder


def run(folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(folder), "PYTHONUTF8": "1"}
    return subprocess.check_output(
        [sys.executable, *arguments], cwd=folder, env=environment, encoding="utf-8"
    )


def test_the_command_exports_the_new_methods_option_and_column(changed):
    options = "--method relevance --method clipped --clip 2 --edges 20 --subsamples 10 --out out"
    run(changed, "-m", "robcov", "network", "bladder", *options.split())
    edges, report = (
        pd.read_csv(changed / "out" / "edges.csv"),
        (changed / "out" / "report.html").read_text("utf-8"),
    )
    assert edges.groupby("method")["rank"].max().to_dict() == {"relevance": 20, "clipped": 20}
    for text in ("values clipped at 2", "The largest correlations gave 20 connections", "<th>rank</th>"):
        assert text in report
    assert 'key="rank"' in (changed / "out" / "network_clipped.graphml").read_text("utf-8")


def test_the_page_shows_them(changed):
    shown = run(changed, "-c", PAGE)
    for text in ("Relevance network", "Clipped pilot", "Rank: 7", "<td>Rank</td>"):
        assert text in shown
