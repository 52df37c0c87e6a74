"""Large work takes turns, so that all visitors together need a bounded amount of memory."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from robcov import progress
from robcov.estimators.arrays import peak_bytes

WAITING = "Waiting for other work on this server"

_TURN_BYTES = 10**9
_SMALL_BYTES = 50 * 10**6
_MOST_TURNS = 3

_has_turn = ContextVar("has_turn", default=False)


class Queue:
    """Lets work in while its turns fit. There is no order, so that the largest work cannot block the door."""

    def __init__(self, turns: int = _MOST_TURNS + 1) -> None:
        self._free = turns
        self._changed = threading.Condition()

    @contextmanager
    def taking(self, turns: int) -> Iterator[None]:
        """The wait is reported, so it can be abandoned. A thread that has a turn never waits for another."""
        if not turns or _has_turn.get():
            yield
            return
        while not self._take(turns):
            progress.report(WAITING)
        token = _has_turn.set(True)
        try:
            yield
        finally:
            _has_turn.reset(token)
            with self._changed:
                self._free += turns
                self._changed.notify_all()

    def _take(self, turns: int) -> bool:
        with self._changed:
            if fits := self._changed.wait_for(lambda: self._free >= turns, timeout=0.2):
                self._free -= turns
            return fits


def turns_to_estimate(n_samples: int, n_genes: int) -> int:
    """One for each gigabyte at the peak."""
    peak = peak_bytes(n_samples, n_genes)
    return 0 if peak < _SMALL_BYTES else min(math.ceil(peak / _TURN_BYTES), _MOST_TURNS)
