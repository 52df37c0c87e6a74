"""The settings and the view as the query of the page's address, and back."""

import base64
import hashlib
import json
import threading
import zlib
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote_plus

from robcov.errors import RobcovError
from robcov.settings import GeneSet, Settings
from robcov.settings.view import View
from robcov.studies.genes.gene_sets import wikipathways

# A value is written out while it is short, then compressed, and at last replaced by a reference to the
# server's memory. Proxies refuse an address of more than about 8,000 characters.
_READABLE, _LONGEST = 1000, 3000
_PACKED, _HELD = "zip:", "held:"
_MAX_UNPACKED, _MAX_HELD = 2_000_000, 50_000_000  # bytes of one value, and of all that are held
_held: dict[str, bytes] = {}
_holding = threading.Lock()


def to_query(settings: Settings, view: View) -> dict[str, str]:
    """One parameter for each value that is not the default, such as `tuning.edges=50`."""
    changed = _with_bundled_ids(settings).model_dump(mode="json", exclude_defaults=True)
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
        value = _parsed(_unpacked(path, text))
        if name and isinstance(values.setdefault(stage, {}), dict):
            values[stage][name] = value
        else:
            values[stage] = value
    view = View.checked(values.pop("view", {}))
    return Settings.checked(values), view


def _with_bundled_ids(settings: Settings) -> Settings:
    """A saved analysis spells out every set, but one that ships with robcov needs only its id."""
    genes = settings.genes
    if genes.gene_sets or not any(isinstance(each, GeneSet) and each.id for each in genes.pathways):
        return settings
    short = [
        each.id if isinstance(each, GeneSet) and each in wikipathways() else each for each in genes.pathways
    ]
    return settings.replace(genes={"pathways": short})


def _encoded(value: Any) -> str:
    bare = isinstance(value, str) and value and not value.startswith((_PACKED, _HELD))
    text = value
    if not bare or _parsed(value) != value:
        text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    if len(quote_plus(text)) <= _READABLE:
        return text
    packed = zlib.compress(text.encode())
    written = base64.urlsafe_b64encode(packed).decode().rstrip("=")
    return _PACKED + written if len(written) <= _LONGEST else _HELD + _hold(packed)


def _hold(packed: bytes) -> str:
    digest = hashlib.sha256(packed).hexdigest()[:32]
    with _holding:
        _held[digest] = _held.pop(digest, packed)
        while sum(map(len, _held.values())) > _MAX_HELD:
            del _held[next(iter(_held))]
    return digest


def _unpacked(path: str, text: str) -> str:
    if not text.startswith((_PACKED, _HELD)):
        return text
    kind, _, rest = text.partition(":")
    if text.startswith(_HELD) and rest not in _held:
        raise RobcovError(
            f"{path} was too long for an address, and this server no longer holds it. "
            "Open the analysis.toml from Export instead."
        )
    try:
        packed = _held[rest] if f"{kind}:" == _HELD else base64.urlsafe_b64decode(f"{rest}==")
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(packed, _MAX_UNPACKED)
        if unpacker.eof:
            return content.decode()
    except (ValueError, zlib.error):
        pass
    raise RobcovError(f"{path} is cut off or too long. Copy the whole address, or open the analysis.toml.")


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
