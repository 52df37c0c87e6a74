"""Work on all cores: independent jobs through joblib, slices of a compiled loop on threads."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import TypeVar

import joblib
import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController

from robcov import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_cores: ContextVar[int | None] = ContextVar("cores", default=None)
_all_cores = cache(joblib.cpu_count)
_blas = cache(ThreadpoolController)


def cores() -> int:
    return _cores.get() or _all_cores()


@contextmanager
def using_cores(count: int) -> Iterator[None]:
    """Keep the work that this thread starts to `count` cores."""
    token = _cores.set(count)
    try:
        yield
    finally:
        _cores.reset(token)


class _SerialBlas:
    """Holds BLAS to one thread while anyone asks. The limit is process-wide, hence the count."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(_blas().limit(limits=1, user_api="blas"))
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._limit.close()


serial_blas = _SerialBlas()


def _on_one_core(job: Callable[[Item], Result], item: Item) -> Result:
    with using_cores(1), serial_blas, progress.listening(None):
        return job(item)


def run_jobs(job: Callable[[Item], Result], items: Iterable[Item], task: str) -> Iterator[Result]:
    """Yield `job(item)` in order, with progress. Threads, unless `joblib.parallel_config` names a cluster."""
    items = list(items)
    progress.report(task, 0.0)
    # -1 lets a cluster use all of its workers, however few cores this machine has.
    parallel = joblib.Parallel(n_jobs=_cores.get() or -1, prefer="threads", return_as="generator")
    # Bound into the task: Dask keeps a separate argument on one worker, and loses it with that worker.
    calls = (joblib.delayed(partial(_on_one_core, job, item))() for item in items)
    for done, result in enumerate(parallel(calls), 1):
        yield result
        progress.report(task, done / len(items))


def run_slices(kernel: Callable[[int, int], Result], size: int, step: int, task: str) -> list[Result]:
    """Return `kernel(start, stop)` for slices of `range(size)`; the kernel must release the GIL.

    Plain threads, because numba's own pool aborts the process when two visitors call it at once.
    """
    starts = range(0, size, step)
    workers = min(cores(), len(starts))
    results = []
    with ExitStack() as stack:
        each: Callable[..., Iterator[Result]] = map
        if workers > 1:
            pool = ThreadPoolExecutor(workers)
            stack.callback(pool.shutdown, cancel_futures=True)
            each = pool.map
        for result in each(kernel, starts, [min(start + step, size) for start in starts]):
            results.append(result)
            progress.report(task, len(results) / len(starts))
    return results
