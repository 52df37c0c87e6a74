"""Send the jobs of `robcov.parallel.run_jobs` to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from robcov.errors import RobcovError

PATIENCE = 10  # seconds to wait for the scheduler, and then for a worker


@contextmanager
def using_cluster(address: str | None) -> Iterator[None]:
    """Run this thread's resampling, cross-validation and simulation there; with None, on this machine."""
    if address is None:
        yield
        return
    import joblib

    try:
        from distributed import Client
    except ImportError:
        raise RobcovError(
            'A cluster needs Dask. In robcov\'s folder, run: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError):
        raise RobcovError(
            f"No Dask scheduler answers at '{address}'. Give the address that `dask scheduler` prints."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise RobcovError(f"The cluster has no workers. Start one: dask worker {address}") from None
        # Another release could give other results, without a sign of it.
        found = client.run(version, "robcov", on_error="return")
        if strays := [worker for worker, release in found.items() if release != version("robcov")]:
            raise RobcovError(f"The worker {strays[0]} lacks robcov {version('robcov')}. Install it there.")
        with joblib.parallel_config(backend="dask", client=client):
            yield
