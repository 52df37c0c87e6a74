"""The results of stages, kept between analyses and shared between threads, within a bound on memory."""

import sys
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import pandas as pd
from cachetools import LRUCache

from robcov import progress

Result = TypeVar("Result")

_MISSING = object()
_ENTRY_BYTES = 50_000  # charged to every entry, so that small ones cannot pile up without bound


class StageCache:
    """Least recently used results go first. A result that several threads want is computed once."""

    def __init__(self, max_bytes: int = 3 * 2**30) -> None:
        # A huge study is charged a quarter at most, or it would be read again at every move of a slider.
        self._results: LRUCache[Hashable, Any] = LRUCache(
            max_bytes, getsizeof=lambda result: min(_ENTRY_BYTES + _size(result), max_bytes // 4)
        )
        self._lock = threading.Lock()
        self._computing: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            computing = self._computing.setdefault(key, threading.Lock())
        with progress.holding(computing):
            with self._lock:
                result: Any = self._results.get(key, _MISSING)
            is_new = result is _MISSING
            if is_new:
                result = compute()
            if is_new or getattr(type(result), "grows", False):
                with self._lock:
                    self._results[key] = result
            return result


def _size(value: Any, depth: int = 5) -> int:
    """Roughly the bytes that a result holds."""
    if isinstance(value, pd.DataFrame):
        return 8 * value.size
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    parts = getattr(value, "__dict__", value)
    if depth and isinstance(parts, dict | list | tuple):
        return sum(_size(part, depth - 1) for part in (parts.values() if isinstance(parts, dict) else parts))
    return sys.getsizeof(value)
