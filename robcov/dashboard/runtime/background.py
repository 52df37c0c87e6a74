"""Long work in threads of its own, so that the page is finished and its controls answer meanwhile."""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from robcov import parallel, progress
from robcov.dashboard.components.text import plain
from robcov.dashboard.runtime import analyses, server, session
from robcov.dashboard.runtime.feedback import UNEXPECTED
from robcov.dashboard.runtime.queues import WAITING, Queue
from robcov.errors import RobcovError
from robcov.networks.cache import stage_key

Result = TypeVar("Result")

_FORGOTTEN = 90  # seconds without a poll; a hidden tab still polls once a minute
_SETTLING = 1.0  # seconds for which the page must rest before late work begins
# Apart from the pages' queue, or a visitor's own job could keep her sliders waiting.
_UNASKED, _SMALL, _LARGE = Queue(1), Queue(2), Queue()
_quiet_until = 0.0


class _Abandoned(BaseException):
    pass


@dataclass
class _Job:
    key: Hashable
    task: str
    asked: bool
    fraction: float = 0.0
    waiting: bool = False
    result: Any = None
    error: RobcovError | None = None
    wanted_at: float = field(default_factory=time.monotonic)
    is_connected: Callable[[], bool] = field(default_factory=server.connection_check)
    dropped: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)

    def listen(self, task: str, fraction: float | None) -> None:
        if not self.asked:
            self.dropped.wait(max(_quiet_until - time.monotonic(), 0))
        is_forgotten = time.monotonic() - self.wanted_at > _FORGOTTEN
        if self.dropped.is_set() or is_forgotten or not self.is_connected():
            raise _Abandoned
        self.waiting = task == WAITING
        if fraction is not None:
            self.task, self.fraction = task, min(max(fraction, 0.0), 1.0)

    def perform(self, work: Callable[[], Any], turns: int, delay: float) -> None:
        asked = self.asked
        turn = _LARGE.taking(turns) if turns else (_SMALL if asked else _UNASKED).taking(1)
        try:
            if self.dropped.wait(delay):
                return
            cores = parallel.cores() if asked else max(1, parallel.cores() // 2)
            with progress.listening(self.listen), turn, parallel.using_cores(cores):
                self.listen(self.task, None)
                self.result = work()
        except _Abandoned:
            self.dropped.set()
        except RobcovError as error:
            self.error = error
        except Exception:
            logging.getLogger(__name__).exception("Background work failed")
            self.error = RobcovError(UNEXPECTED)
        finally:
            self.finished.set()


def run(name: str, work: partial[Result], task: str, asked: bool = True, late: bool = False) -> Result | None:
    """The result of `work`, or None while it runs; progress then shows here, and the page reruns at its end.

    A visitor has one job of each `name`, and a change of arguments abandons the old one. `work` must not
    call Streamlit; a `RobcovError` in it is raised here. Work that nobody `asked` for yields to the sliders.
    It begins `late` in any case, once the browser has had time to draw the page.
    """
    jobs: dict[str, _Job] = st.session_state.setdefault("jobs", {})
    job, key = jobs.get(name), stage_key(work.func, *work.args, **work.keywords)
    if job is None or job.key != key or job.dropped.is_set():
        drop(name)
        job = jobs[name] = _Job(key, task, asked)
        shown = analyses.shown()
        turns = analyses.turns(shown) if shown else 0
        delay = _SETTLING if late or not asked else 0.0
        threading.Thread(target=job.perform, args=(work, turns, delay), daemon=True).start()
        job.finished.wait(0 if delay else 0.05)  # a cached result needs no second run
    if not job.finished.is_set():
        _watch(name)
        return None
    if job.error:
        raise job.error
    return job.result


def give_way() -> None:
    """Pause everyone's unasked work for a moment, because a page is about to be drawn."""
    global _quiet_until
    _quiet_until = time.monotonic() + 0.4


@contextmanager
def keeping_only_wanted() -> Iterator[None]:
    """Around a page: abandon this visitor's unfinished jobs that the page no longer waits for."""
    began = time.monotonic()
    yield
    for name, job in list(st.session_state.get("jobs", {}).items()):
        if job.wanted_at < began and not job.finished.is_set():
            drop(name)


def drop(name: str) -> None:
    """Abandon this visitor's job of that name, if there is one."""
    if job := st.session_state.get("jobs", {}).pop(name, None):
        job.dropped.set()


@st.fragment(run_every=0.4)
def _watch(name: str) -> None:
    session.polled()
    job = st.session_state["jobs"].get(name)
    if job is None or job.finished.is_set():
        if "dialog" not in st.session_state:  # running the page again would reset an open one
            st.rerun()
        return
    job.wanted_at = time.monotonic()
    if job.asked:
        st.progress(job.fraction, WAITING if job.waiting else plain(job.task))
    else:
        st.caption(f"{plain(job.task)}… {job.fraction:.0%}")
