"""run.py decides what to install; here the installers themselves are stand-ins."""

import importlib.util
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("launcher", tmp_path / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.steps, module.pip_status = [], 0

    def make_environment(*_):
        module.steps.append("venv")
        module.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        module.PYTHON.touch()

    def install(command, **_):
        module.steps.append(command[-1])
        return module.pip_status

    module.call = make_environment
    monkeypatch.setattr(module.subprocess, "call", install)
    return module


def test_each_thing_is_installed_once(launcher):
    for extra in ("", "", "[test]", "", "[test]"):
        launcher.set_up(extra)
    assert launcher.steps == ["venv", ".", ".[test]"]


def test_an_unfinished_set_up_starts_afresh(launcher):
    launcher.set_up("")
    launcher.pip_status = 1
    with pytest.raises(SystemExit, match="run this command again"):
        launcher.set_up("[test]")
    launcher.pip_status = 0
    launcher.set_up("")
    assert launcher.steps == ["venv", ".", ".[test]", "venv", "."]
