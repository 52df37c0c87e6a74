"""Downloads kept on disk. A file's name carries its checksum, so a damaged one is never trusted."""

import hashlib
import os
import time
import uuid
from contextlib import suppress
from pathlib import Path

import platformdirs

from robcov.studies import limits

_DIGITS = 16
_ENTRY = "[0-9a-f]" * _DIGITS + "-"
_ABANDONED_AFTER = 3600


def folder() -> Path:
    return Path(os.environ.get("ROBCOV_CACHE_DIR") or platformdirs.user_cache_dir("robcov")) / "downloads"


def _entry(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:_DIGITS]}-{name}"


def cached(name: str) -> bytes | None:
    """The content itself, so that nothing can change between the check and its use."""
    with suppress(OSError):
        for path in sorted(folder().glob(_ENTRY + name)):
            content = path.read_bytes()
            if path.name == _entry(name, content):
                return content
            path.unlink()
    return None


def store(name: str, content: bytes) -> None:
    """Keep a checked download, whole or not at all. A full or read-only disk only costs a later download."""
    part = folder() / f"{uuid.uuid4().hex[:_DIGITS]}-unfinished.part"
    with suppress(OSError):
        try:
            folder().mkdir(parents=True, exist_ok=True)
            _make_room(len(content))
            part.write_bytes(content)
            part.replace(folder() / _entry(name, content))
        finally:
            part.unlink(missing_ok=True)


def _make_room(needed: int) -> None:
    """Remove what ended processes left behind, and the oldest files beyond the limit."""
    entries = {path: path.stat() for path in folder().glob(_ENTRY + "*")}
    for path in sorted(entries, key=lambda path: -entries[path].st_mtime):
        needed += entries[path].st_size
        abandoned = path.suffix == ".part" and time.time() - entries[path].st_mtime > _ABANDONED_AFTER
        if abandoned or needed > limits.MAX_CACHE_BYTES:
            path.unlink(missing_ok=True)
