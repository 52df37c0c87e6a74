import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_lists_every_package():
    """They are listed by hand, because two of them lie outside the package's folder."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("robcov/**/__init__.py")}
    assert set(listed) == found | {"robcov.config", "robcov.data"}
