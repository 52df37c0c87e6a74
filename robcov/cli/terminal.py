"""Results to standard output; notes and progress to standard error."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from robcov import progress

QUIET_SECONDS = 5  # between two lines of progress in a log


def show(text: str) -> None:
    _write(text, sys.stdout)


def note(text: str) -> None:
    _write(" ".join(text.splitlines()), sys.stderr)


def _write(text: str, stream: TextIO) -> None:
    """Names come from strangers' files: they may not steer the terminal."""
    plain = "".join(each if each.isprintable() or each in "\n\t" else " " for each in text)
    try:
        print(plain, file=stream, flush=True)
    except BrokenPipeError:  # the reader, such as `head`, has had enough, but files are still to be written
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def showing_progress() -> Iterator[None]:
    """A bar on a terminal, and otherwise a line now and then."""
    with _bar() if sys.stderr.isatty() else _lines() as listener, progress.listening(listener):
        yield


@contextmanager
def _bar() -> Iterator[progress.Listener]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        row = bar.add_task("Starting", total=1)
        yield lambda task, fraction: bar.update(row, description=task, completed=min(fraction or 0, 0.999))


@contextmanager
def _lines() -> Iterator[progress.Listener]:
    last = time.monotonic()

    def listen(task: str, fraction: float | None) -> None:
        nonlocal last
        if time.monotonic() - last > QUIET_SECONDS:
            last = time.monotonic()
            note(f"{task} ..." if fraction is None else f"{task}: {fraction:.0%}")

    yield listen
