"""How long work tells an interface where it stands, without knowing the interface."""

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
