"""The results of stages, kept between analyses and shared between threads, within a bound on memory."""

import copy
import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ParamSpec, Self, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

import pandas as pd
from cachetools import LRUCache

from robcov import progress
from robcov.settings import File

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")
Gate = Callable[[], AbstractContextManager[object]]

_MISSING = object()
_ENTRY_BYTES = 50_000  # charged to every entry, so that small ones cannot pile up without bound
_origins: WeakKeyDictionary[object, Hashable] = WeakKeyDictionary()


def stage_key(stage: Callable[..., object], *arguments: object, **keywords: object) -> Hashable:
    """A stage sees nothing but its arguments, so nothing that decides its result can be left out."""
    if getattr(stage, "__closure__", None) or hasattr(stage, "__self__"):
        raise TypeError(f"{stage} can see more than its arguments. Use a plain function.")
    return stage, *map(_key, arguments), _key(keywords)


def _key(argument: Any) -> Hashable:
    """An earlier stage's result stands for how it was made, and a file's checksum for its content."""
    if isinstance(argument, Mapping):
        return tuple(name if isinstance(name, File) else (name, _key(argument[name])) for name in argument)
    if _is_opaque(argument):
        return getattr(argument, "cache_key", None) or _origins.get(argument, argument)
    return argument


def _is_opaque(value: object) -> bool:
    return type(value).__hash__ is object.__hash__ and hasattr(value, "__dict__")


class StageCache:
    """Least recently used results go first. A result that several threads want is computed once."""

    def __init__(self, max_bytes: int = 3 * 2**30) -> None:
        # A huge study is charged a quarter at most, or it would be read again at every move of a slider.
        self._results: LRUCache[Hashable, Any] = LRUCache(
            max_bytes, getsizeof=lambda result: min(_ENTRY_BYTES + _size(result), max_bytes // 4)
        )
        self._lock = threading.Lock()
        self._computing: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._gate: Gate = nullcontext

    def behind(self, gate: Gate) -> Self:
        """The same results, but whatever is missing is computed inside `gate()`."""
        view = copy.copy(self)
        view._gate = gate
        return view

    def call(
        self, stage: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """The stage's result. Arguments are hashable, or are the results of other stages."""
        key = stage_key(stage, *args, **kwargs)
        with self._lock:
            result: Any = self._results.get(key, _MISSING)
            if result is not _MISSING:
                if getattr(type(result), "grows", False):
                    self._results[key] = result
                return result
            computing = self._computing.setdefault(key, threading.Lock())
        # The gate comes first: whoever waits there must hold nothing that those inside may need.
        with self._gate(), progress.holding(computing):
            with self._lock:
                result = self._results.get(key, _MISSING)
            if result is _MISSING:
                result = stage(*args, **kwargs)
                with self._lock:
                    if _is_opaque(result):
                        _origins.setdefault(result, key)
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
