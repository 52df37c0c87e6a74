import pytest

from robcov.dashboard.components import chart
from robcov.dashboard.runtime import background


@pytest.fixture
def figures(monkeypatch):
    """The last figure drawn under each key, as the browser would get it. Background work is done at once."""
    drawn = {}
    monkeypatch.setattr(chart, "_mount", lambda key, data, _: drawn.update({key: data["figure"]}))
    monkeypatch.setattr(background, "run", lambda name, work, *_, **__: name != "replication" and work())
    return drawn
