"""A real scheduler and two worker processes, all on loopback."""

import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal

from robcov import cluster, progress
from robcov.cli.main import main
from robcov.errors import RobcovError
from robcov.networks.cache import StageCache
from robcov.networks.evidence import selection_frequency
from robcov.networks.tuning import cross_validation
from robcov.parallel import run_jobs
from robcov.simulation.tables import run_table
from tests.export.examples import small_analysis

WORKER = "-m distributed.cli.dask_worker --host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard"


@pytest.fixture(scope="module")
def running():
    options = {"host": "127.0.0.1", "dashboard_address": None, "processes": True}
    with LocalCluster(
        n_workers=0, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **options
    ) as scheduler:
        address = scheduler.scheduler_address
        command = [sys.executable, *WORKER.split(), "--dashboard-address", "127.0.0.1:0", address]
        workers = [subprocess.Popen(command) for _ in range(2)]
        try:
            with Client(address, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=120)
                yield address, workers, client
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def jobs_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_cross_validation_equals_the_local_one(running, tmp_path):
    address, _, client = running
    analysis, before = small_analysis(tmp_path), jobs_done(client)
    with cluster.using_cluster(address):
        remote = cross_validation(replace(analysis, cache=StageCache()), "huber")
    assert jobs_done(client) > before
    # Workers may have other processors, whose vector instructions order sums differently.
    np.testing.assert_allclose(remote.losses, cross_validation(analysis, "huber").losses, rtol=1e-9)


def test_simulation_equals_the_local_one(running, tmp_path):
    address, _, client = running
    before, design = jobs_done(client), "simulate --table 2 --n 30 --p 10 --replications 3 --pilot huber"
    assert main([*design.split(), "--scheduler", address, "--out", str(tmp_path)]) == 0
    assert jobs_done(client) > before
    design = {"n": 30, "p": 10, "replications": 3, "pilots": ["huber"]}
    assert_frame_equal(run_table(2, resume=tmp_path, **design), run_table(2, **design), check_exact=True)


@contextmanager
def losing_a_worker(running, task):
    """Use the cluster, and end one of its two workers when a part of `task` is done."""
    address, workers, client = running
    if len(client.nthreads()) < 2:
        workers.append(subprocess.Popen(workers[0].args))
        client.wait_for_workers(2, timeout=120)

    def listen(name, fraction):
        if task in name and fraction and fraction > 0.1:
            workers[-1].kill()

    with cluster.using_cluster(address), progress.listening(listen):
        yield
    assert len(client.nthreads()) == 1


def test_resampling_survives_the_end_of_a_worker(running, tmp_path):
    analysis = small_analysis(tmp_path, evidence={"subsamples": 60})
    with losing_a_worker(running, "halves"):
        remote = selection_frequency(replace(analysis, cache=StageCache()), "huber")
    np.testing.assert_array_equal(remote, selection_frequency(analysis, "huber"))


def test_large_items_are_not_lost_with_a_worker(running):
    def slow_sum(values):
        time.sleep(0.05)
        return values.sum()

    items = [np.full(500, number) for number in range(30)]
    with losing_a_worker(running, "Adding"):
        assert list(run_jobs(slow_sum, items, "Adding")) == [values.sum() for values in items]


def test_an_address_that_is_none_is_named():
    with pytest.raises(RobcovError, match="No Dask scheduler"), cluster.using_cluster("nonsense://"):
        pass
