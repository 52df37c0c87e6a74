"""The manual's examples run, offline and in an empty folder, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from robcov.cli.main import main, make_parser

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")), ROOT / "data" / "README.md"]
BLOCK = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def commands(code):
    lines = code.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("robcov ")]


@each_page
def test_examples_run(page, tmp_path, monkeypatch):
    """`python` and `sh` blocks run. Under any other label, `robcov` commands must at least parse."""
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for label, code in BLOCK.findall(page.read_text("utf-8")):
        if label.startswith("python"):
            compiled = compile(code, str(page), "exec")
            if label == "python":
                exec(compiled, names)
        for arguments in commands(code) if label != "text" else ():
            if "--help" in arguments:
                continue
            options = make_parser().parse_args(arguments)
            if label == "sh" and options.command:
                assert main(arguments) == 0, arguments


def anchors(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_resolve(page):
    prose = re.sub(r"`.*?`", "", BLOCK.sub("", page.read_text("utf-8")))
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
