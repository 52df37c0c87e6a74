import pytest

from robcov.studies.remote import downloads, geo, kegg
from tests.services import serving


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(downloads, "BACKOFF", (0.0, 0.0))
    monkeypatch.setattr(geo.GEO, "interval", 0.0)
    monkeypatch.setattr(kegg.KEGG, "interval", 0.0)


@pytest.fixture
def services(monkeypatch):
    with serving(monkeypatch) as running:
        yield running


@pytest.fixture
def saved(tmp_path):
    def save(content, name="study.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
