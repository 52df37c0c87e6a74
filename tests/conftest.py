from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """Real GEO and KEGG files, which may not be redistributed with the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real GEO and KEGG files are not in ../shared/data")
    return folder


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path_factory):
    """An empty cache, and services on a closed loopback port unless a test serves them."""
    monkeypatch.setenv("ROBCOV_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("ROBCOV_GEO_URL", "http://127.0.0.1:9/geo")
    monkeypatch.setenv("ROBCOV_KEGG_URL", "http://127.0.0.1:9")


@pytest.fixture
def reference():
    """The programs as printed. cvxpy cannot be installed on every Python."""
    pytest.importorskip("cvxpy")
    return import_module("robcov.estimators.aclime.reference")
