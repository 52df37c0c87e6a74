import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from robcov.networks.cache import StageCache


class Table:
    def __init__(self, size):
        self.values = np.zeros(size)


def slow(_):
    time.sleep(0.05)
    return object()


def large(_):
    return np.zeros(200_000)


def test_threads_that_want_one_result_compute_it_once():
    cache = StageCache()
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: cache.call(slow, 1), range(4)))) == 1


def test_the_cache_forgets_the_oldest_past_its_bound():
    cache = StageCache(max_bytes=10_000_000)
    results = [cache.call(large, key) for key in range(10)]
    assert cache.call(large, 9) is results[9]
    assert cache.call(large, 0) is not results[0]


def test_an_earlier_result_counts_by_how_it_was_made():
    cache, again = StageCache(), StageCache()
    result = cache.call(large, cache.call(Table, 3))
    assert cache.call(large, again.call(Table, 3)) is result
    assert cache.call(large, cache.call(Table, 4)) is not result


def test_a_stage_that_could_see_more_than_its_arguments_is_refused():
    setting = 1
    for stage in (lambda: setting, Table(3).__repr__):
        with pytest.raises(TypeError, match="more than its arguments"):
            StageCache().call(stage)
