"""How long work tells an interface where it stands, without knowing the interface."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(task: str, fraction: float | None = None) -> None:
    """Say that `task` is under way, and what fraction of it is done if that is known.

    The listener may raise to abandon the work, so call this only where state is consistent.
    """
    if (listener := _listener.get()) is not None:
        listener(task, fraction)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send this thread's reports to `listener`; `None` silences them."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def holding(lock: "threading.Lock") -> Iterator[None]:
    """Take a lock, reporting while another thread has it, so that the wait can be abandoned."""
    while not lock.acquire(timeout=0.2):
        report("Waiting for a calculation that is under way")
    try:
        yield
    finally:
        lock.release()
