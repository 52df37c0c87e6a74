"""Each command in a new process, beside a process that only imports numpy, pandas, scipy.linalg and numba."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.timing import Comparison, best_time
from robcov.export import open_analysis

COMMANDS = (
    "--help",
    "pathways toll",
    "network",
    "network bladder --method stable --most-variable 5000 --edges 2000",
    "network --out DIR --no-evidence",
    "network --out DIR",
    "run DIR",
    "simulate --n 50 --p 50 --replications 5",
)


def seconds(*arguments: str, budget: float = 4, **environment: str) -> float:
    command = [sys.executable, *arguments]
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | environment  # the peer has its bytecode too
    work = partial(subprocess.run, command, env=variables, capture_output=True, check=True)
    return best_time(work, budget=budget)[0]


def run() -> Iterator[Comparison]:
    imports = seconds("-c", "import numpy, pandas, scipy.linalg, numba")
    with tempfile.TemporaryDirectory() as folder:
        for command in COMMANDS:
            ours = seconds("-m", "robcov", *(word.replace("DIR", folder) for word in command.split()))
            yield Comparison(
                f"`robcov {command}`",
                "importing them",
                ours,
                imports,
                1 / 2 if command == "network" else None,
            )
        written, edges = pd.read_csv(Path(folder, "edges.csv")), open_analysis(folder).edges
        pd.testing.assert_frame_equal(written[edges.columns], edges, check_dtype=False)
    with tempfile.TemporaryDirectory() as empty:
        methods = [f"--method={name}" for name in ("sample", "huber", "kendall", "stable")]
        first = seconds("-m", "robcov", "network", *methods, budget=0, NUMBA_CACHE_DIR=empty)
    yield Comparison("first run of four methods, with compilation", "a limit", first, 20, 1)
