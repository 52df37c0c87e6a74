"""Tables 1 and 2 of section 6: many replications, in parallel, beside the printed values."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import pandas as pd

from robcov.errors import RobcovError
from robcov.estimators.arrays import check_choice, check_number, peak_bytes
from robcov.parallel import run_jobs
from robcov.settings import PILOTS as ALL_PILOTS
from robcov.simulation.distributions import DISTRIBUTIONS
from robcov.simulation.journal import Journal
from robcov.simulation.replication import Replication, errors_of

PILOTS = ("sample", "huber", "median-of-means", "kendall")
MEASURES = ("spectral", "max")
KEYS = ["table", "distribution", "measure", "pilot"]
MAX_VARIABLES = 5_000
MAX_CELLS = 100_000_000
MAX_REPLICATIONS = 10_000


def run_table(
    table: int,
    *,
    n: int = 200,
    p: int = 400,
    replications: int = 100,
    distributions: Sequence[str] = DISTRIBUTIONS,
    pilots: Sequence[str] = PILOTS,
    seed: int = 0,
    resume: Path | None = None,
) -> pd.DataFrame:
    """Mean errors of thresholding on model (i) (table 1) or ACLIME on model (ii), with λ tuned on the truth.

    Parameters
    ----------
    table : {1, 2}
    n, p, replications, seed : int, default=200, 400, 100 and 0
    distributions, pilots : sequence of str, default=those of the paper
    resume : Path, default=None
        A folder in which finished replications are kept, and not repeated.

    Returns
    -------
    DataFrame
        Columns table, distribution, measure, pilot, mean, standard_error, printed and printed_error.
        "spectral" is the estimate's error; "max" is the pilot's, as in (1) or (2).

    Examples
    --------
    >>> robcov.simulation.tables.run_table(1, n=20, p=6, replications=2, pilots=["huber"]).shape
    (8, 8)
    """
    check_number("table", table, at_most=2, whole=True)
    check_number("p", p, above=1, at_most=MAX_VARIABLES, whole=True)
    check_number("n", n, above=4, at_most=MAX_CELLS // p, whole=True)
    check_number("replications", replications, at_most=MAX_REPLICATIONS, whole=True)
    check_number("seed", seed, above=-1, whole=True)
    distributions = _chosen("distribution", distributions, DISTRIBUTIONS)
    pilots = _chosen("pilot", pilots, ALL_PILOTS)
    jobs = [
        Replication(int(table), int(n), int(p), int(seed), *varying)
        for varying in product(range(replications), distributions, pilots)
    ]
    journal = Journal(resume)
    missing = [job for job in jobs if repr(job) not in journal.results]
    results = run_jobs(errors_of, missing, f"Simulating Table {table}", peak_bytes(n, p))
    for errors, job in zip(results, missing, strict=True):
        journal.record(repr(job), errors)
    records = [
        (table, job.distribution, measure, job.pilot, error)
        for job in jobs
        for measure, error in zip(MEASURES, journal.results[repr(job)], strict=True)
    ]
    cells = pd.DataFrame(records, columns=[*KEYS, "error"]).groupby(KEYS)["error"]
    order = pd.MultiIndex.from_product([[table], distributions, MEASURES, pilots], names=KEYS)
    summary = cells.agg(mean="mean", standard_error="sem").reindex(order).reset_index()
    return summary.merge(printed_tables(), how="left", on=KEYS)


def layout(results: pd.DataFrame) -> pd.DataFrame:
    """The result of `run_table` in the paper's shape, as text: each row of ours above the printed one."""
    rows: dict[tuple[str, str, str], dict[str, str]] = {}
    for cell in results.itertuples():
        for source, mean, error in (
            ("robcov", cell.mean, cell.standard_error),
            ("printed", cell.printed, cell.printed_error),
        ):
            row = rows.setdefault((cell.distribution, cell.measure, source), {})
            row[cell.pilot] = "" if pd.isna(mean) else f"{mean:.2f} ({error:.2f})".removesuffix(" (nan)")
    index = pd.MultiIndex.from_tuples(rows, names=["distribution", "error", "source"])
    return pd.DataFrame(list(rows.values()), index=index).reset_index()


def _chosen(kind: str, names: Sequence[str], choices: Sequence[str]) -> list[str]:
    chosen = [names] if isinstance(names, str) else list(dict.fromkeys(names))
    if not chosen:
        raise RobcovError(f"Choose at least one {kind}: {', '.join(choices)}.")
    for name in chosen:
        check_choice(f"A {kind}", name, choices)
    return chosen


# In the paper's order: a row for each distribution and measure, a mean and its standard error for each pilot.
_ROWS = [
    [(2.88, 0.04), (2.86, 0.04), (3.31, 0.05), (3.01, 0.07)],
    [(0.98, 0.09), (0.92, 0.09), (1.50, 0.14), (1.61, 0.23)],
    [(8.95, 0.53), (3.92, 0.06), (4.46, 0.24), (5.02, 0.06)],
    [(8.72, 0.55), (1.87, 0.05), (3.35, 0.74), (2.54, 0.04)],
    [(7.12, 0.17), (4.88, 0.05), (4.96, 0.06), (5.16, 0.06)],
    [(6.89, 0.18), (2.41, 0.04), (2.43, 0.04), (2.57, 0.04)],
    [(5.47, 0.23), (4.14, 0.06), (4.60, 0.05), (5.13, 0.06)],
    [(5.07, 0.27), (2.02, 0.05), (2.27, 0.05), (2.56, 0.04)],
    # Table 2
    [(2.62, 0.01), (2.61, 0.01), (2.59, 0.01), (2.59, 0.01)],
    [(1.05, 0.09), (1.02, 0.09), (1.85, 0.28), (2.90, 0.55)],
    [(2.54, 0.03), (2.26, 0.02), (2.43, 0.02), (2.41, 0.02)],
    [(2.66, 3.96), (0.81, 0.03), (1.02, 0.19), (1.01, 0.19)],
    [(2.27, 0.15), (1.97, 0.05), (2.08, 0.08), (2.12, 0.08)],
    [(1.40, 1.59), (0.97, 0.02), (1.05, 0.03), (0.96, 0.02)],
    [(2.65, 0.02), (2.01, 0.04), (2.12, 0.06), (2.10, 0.06)],
    [(9.65, 3.76), (0.97, 0.04), (2.16, 2.19), (0.92, 0.03)],
]


def printed_tables() -> pd.DataFrame:
    """A row for each cell. The paper's rank-based column stands under "kendall"."""
    index = pd.MultiIndex.from_product([(1, 2), DISTRIBUTIONS, MEASURES, PILOTS], names=KEYS)
    cells = [cell for row in _ROWS for cell in row]
    return pd.DataFrame(cells, index=index, columns=["printed", "printed_error"]).reset_index()
