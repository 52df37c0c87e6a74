"""How often a second cohort confirms, and pooled studies dispute, what they should and should not.

python -m benchmarks.cohorts [REPEATS]
"""

import sys
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import robcov
from robcov.estimators.arrays import Floats
from robcov.networks import evidence
from robcov.parallel import run_jobs
from robcov.settings import File
from robcov.simulation import draw, make_model

P, EDGES, REVERSED = 60, 80, 3


def two_studies(first: Floats, second: Floats, role: str, **settings: Any) -> robcov.Analysis:
    """The second study, with other levels and spreads, is the one to `confirm_in` or to `pool_with`."""
    rng = np.random.default_rng(0)
    second = second * rng.uniform(0.5, 2, second.shape[1]) + rng.normal(size=second.shape[1])
    tables = (
        pd.DataFrame(8 + each.T).rename(index="G{:03}".format, columns="S{}".format)
        for each in (first, second)
    )
    contents = [table.to_csv(index_label="gene").encode() for table in tables]
    files = [
        File.of(name, content) for name, content in zip(("first.csv", "second.csv"), contents, strict=True)
    ]
    chosen = robcov.Settings().replace(
        source={"study": files[0]},
        genes={"pathways": (), "most_variable": first.shape[1]},
        methods=("stable",),
        cohorts={role: files[1] if role == "confirm_in" else files[1:]},
    )
    return robcov.Analysis(chosen.replace(**settings), dict(zip(files, contents, strict=True)))


def outcomes(n: int, seed: int) -> dict[str, float]:
    rng = np.random.default_rng(seed)
    model = make_model("scale-free", P, rng)
    first, same, unrelated = draw(model, n, "t", rng), draw(model, n, "t", rng), rng.standard_t(4, (n, P))
    leaves = np.flatnonzero(model.adjacency.sum(axis=0) == 1)[:REVERSED]
    flipped = same * np.where(np.isin(np.arange(P), leaves), -1, 1)
    study = partial(two_studies, first, tuning={"edges": EDGES})

    again = evidence.confirm(study(flipped, "confirm_in"), "stable")
    rows, columns, confirmed = again.network.rows, again.network.columns, again.replication == "confirmed"
    true, turned = model.adjacency[rows, columns], np.isin(rows, leaves) != np.isin(columns, leaves)
    return {
        "true edges confirmed": np.mean(confirmed[true & ~turned]),
        "false share of the confirmed": np.sum(confirmed & ~true) / max(confirmed.sum(), 1),
        "reversed edges contradicted": np.mean(again.replication[true & turned] == "contradicted")
        if any(true & turned)
        else np.nan,
        "unrelated cohort confirms any": evidence.confirm(study(unrelated, "confirm_in"), "stable").counts[
            "confirmed"
        ]
        > 0,
        "like studies dispute any": evidence.agreement(study(same, "pool_with"), "stable").disputed.any(),
    }


def main(repeats: str = "60") -> None:
    sizes = (30, 100)
    means = {
        n: pd.DataFrame(run_jobs(partial(outcomes, n), range(int(repeats)), "Cohorts")).mean() for n in sizes
    }
    print(pd.DataFrame(means).to_string(float_format="{:.3f}".format))


if __name__ == "__main__":
    main(*sys.argv[1:])
