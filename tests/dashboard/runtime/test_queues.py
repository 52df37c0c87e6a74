"""Large work queues, and small work passes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest

from robcov import progress
from robcov.dashboard.runtime import analyses
from robcov.dashboard.runtime.queues import WAITING, Queue, turns_to_estimate
from robcov.networks.cache import StageCache
from tests.dashboard.visiting import SMALL, opened
from tests.networks.simulated import analysis_of


class Waited(Exception):
    pass


def zeros(count):
    return np.zeros(count)


def give_up(task, _):
    if task == WAITING:
        raise Waited


@contextmanager
def elsewhere(context):
    """Another visitor's thread is inside `context` meanwhile."""
    inside, leave = threading.Event(), threading.Event()

    def stay():
        with context:
            inside.set()
            leave.wait()

    with ThreadPoolExecutor(1) as other:
        other.submit(stay)
        try:
            assert inside.wait(20)
            yield
        finally:
            leave.set()


def test_beside_the_largest_work_a_second_waits_and_can_give_up_while_lesser_work_goes_in():
    queue, largest = Queue(), turns_to_estimate(20_000, 5000)
    with progress.listening(give_up):
        with elsewhere(queue.taking(largest)):
            with pytest.raises(Waited), queue.taking(largest):
                pass
            with queue.taking(turns_to_estimate(250, 1000)):
                pass
        with queue.taking(4), queue.taking(4):  # every turn is back, and nested work needs none
            pass


def test_many_visitors_never_hold_more_turns_than_there_are():
    queue, inside, seen = Queue(4), [], []

    def work(turns):
        with queue.taking(turns):
            inside.append(turns)
            threading.Event().wait(0.002)
            seen.append(sum(inside))
            inside.remove(turns)

    with ThreadPoolExecutor(20) as visitors:
        list(visitors.map(work, [1, 2, 3] * 20))
    assert max(seen) == 4


def test_only_what_is_missing_from_the_cache_queues():
    queue, cache = Queue(1), StageCache()
    queued = cache.behind(partial(queue.taking, 1))
    known = queued.call(zeros, 1)
    with elsewhere(queue.taking(1)), progress.listening(give_up):
        assert queued.call(zeros, 1) is cache.call(zeros, 1) is known
        with pytest.raises(Waited):
            queued.call(zeros, 2)


def test_with_every_turn_taken_a_small_page_opens_and_a_large_one_waits(figures, monkeypatch):
    monkeypatch.setattr(progress, "report", lambda task, fraction=None: give_up(task, fraction))
    with elsewhere(analyses.ESTIMATING.taking(4)), elsewhere(analyses.READING.taking(2)):
        assert not opened(SMALL | {"pilot.k": "0.77"}).error
        del figures["networks"]
        for large in ({"genes.most_variable": "900"}, {"source.study": "GSE1"}):
            assert "could not be computed" in opened(SMALL | large).error[0].value
    assert "networks" not in figures


def test_one_visitors_slow_work_does_not_hold_up_another():
    slow, quick = (analysis_of(np.random.default_rng(seed).normal(size=(30, 6))) for seed in (1, 2))
    stalled, release = threading.Event(), threading.Event()

    def stall():
        with progress.listening(lambda *_: (stalled.set(), release.wait())):
            return slow.networks

    with ThreadPoolExecutor(2) as visitors:
        visitors.submit(stall)
        try:
            assert stalled.wait(20)
            assert visitors.submit(lambda: quick.networks).result(timeout=10)
        finally:
            release.set()
