"""How often robcov finds an edge, or a pathway's excess of edges, when nothing is there (some minutes).

python -m benchmarks.calibration [STUDIES] [WORDS]

With WORDS, only the designs whose names contain them.
"""

import sys
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.null_studies import DESIGNS, Design, advised
from robcov import StableNetwork
from robcov.networks.evidence.pathway_null import within_test
from robcov.parallel import run_jobs
from robcov.simulation import draw, make_model

FIRST_SEED = 1000  # lower seeds are the tests', and were seen while the defaults were chosen
LARGE = 250_000  # values, from which a design gets a fifth of the studies
REPEATS = {"40 samples": (40, 1), "16 subjects × 6": (16, 6), "8 subjects × 10": (8, 10), "20 pairs": (20, 2)}


def edges_found(design: Design, seed: int) -> tuple[int, int]:
    """By default, and with robcov's advice followed. Every method takes its count from the same test."""
    default = design.analysis(seed)
    return len(default.estimate("stable")), len(advised(default).estimate("stable"))


def pathway_rejects(n_subjects: int, each: int, seed: int) -> bool:
    """30 heavy-tailed genes with a network, put in two pathways at random."""
    rng, subjects = np.random.default_rng([seed, 2]), np.repeat(np.arange(n_subjects), each)
    model = make_model("scale-free", 30, rng)
    X = draw(model, len(subjects), "t", rng) + draw(model, n_subjects, "t", rng)[subjects]
    network = StableNetwork(25).fit(X, groups=subjects).network_
    membership = np.eye(2, dtype=bool)[rng.permutation(30) % 2]
    return within_test(membership, network.rows, network.columns, seed).p_value <= 0.05


def main(studies: str = "100", words: str = "") -> None:
    seeds = range(FIRST_SEED, FIRST_SEED + int(studies))
    print("| design | studies | any edge | most edges | with the advice: any edge | most edges |")
    for name, design in DESIGNS.items():
        if words in name:
            some = seeds[:: 5 if len(design.groups) * design.n_genes >= LARGE else 1]
            found = pd.DataFrame(run_jobs(partial(edges_found, design), some, name))
            cells = (f"{(edges > 0).mean():.0%} | {edges.max()}" for _, edges in found.items())
            print(f"| {name} | {len(some)} |", " | ".join(cells), "|", flush=True)
    for name in (name for name in REPEATS if words in f"pathway test, {name}"):
        rejected = list(run_jobs(partial(pathway_rejects, *REPEATS[name]), seeds, name))
        print(f"pathway test, {name}: p ≤ 0.05 in {np.mean(rejected):.1%}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
