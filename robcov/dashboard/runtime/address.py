"""The settings and the view as the query of the page's address, and back."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from robcov.errors import RobcovError
from robcov.settings import Settings
from robcov.settings.base import Frozen

_LONGEST = 4000  # characters of one value; servers refuse much longer addresses
_OMITTED = "(too long)"


class View(Frozen):
    """How the networks are looked at. Nothing here changes a result."""

    mode: Literal["Side by side", "Difference", "Matrix", "Covariance"] = "Side by side"
    layout: Literal["By pathway", "Force-directed"] = "By pathway"
    """Genes grouped by pathway, or drawn towards the genes that they are connected with."""
    gene: str | None = None
    partner: str | None = None
    """With `gene`, the other end of the chosen edge."""
    frequency: bool = False
    """Estimate each network again on random halves of the data, and fade the connections that few find."""
    least_frequency: float = Field(default=0.0, ge=0, le=1)
    """Hide the connections that fewer of the halves find."""


def to_query(settings: Settings, view: View) -> dict[str, str]:
    """One parameter for each value that is not the default, such as `tuning.edges=50`."""
    changed = settings.model_dump(mode="json", exclude_defaults=True)
    changed["view"] = view.model_dump(mode="json", exclude_defaults=True)
    query: dict[str, str] = {}
    for stage, values in changed.items():
        if isinstance(values, dict):
            query |= {f"{stage}.{name}": _encoded(value) for name, value in values.items()}
        else:
            query[stage] = _encoded(values)
    return query


def from_query(query: Mapping[str, str]) -> tuple[Settings, View]:
    """Parameters of other tools, such as those that mail services add, are passed over."""
    values: dict[str, Any] = {}
    for path, text in query.items():
        stage, _, name = path.partition(".")
        if stage != "view" and stage not in Settings.model_fields:
            continue
        if text == _OMITTED or len(text) > _LONGEST:
            raise RobcovError(f"{path} is too long for an address. Share analysis.toml from Export instead.")
        if name and isinstance(values.setdefault(stage, {}), dict):
            values[stage][name] = _decoded(text)
        else:
            values[stage] = _decoded(text)
    view = View.checked(values.pop("view", {}))
    return Settings.checked(values), view


def _encoded(value: Any) -> str:
    bare = isinstance(value, str) and value not in ("", _OMITTED) and _decoded(value) == value
    text = value if bare else json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return text if len(text) <= _LONGEST else _OMITTED


def _decoded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
