"""At q ≤ 0.05: the true edges found, the false share and the intervals' coverage, beside two peers.

python -m benchmarks.error_rates [FOLDER] [--repeats 100] [--only WORDS]

FOLDER holds the real studies of `benchmarks.biology`. Without it, two demos stand for them.
"""

import argparse
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.biology_studies import DESIGN, HELD_OUT, TINY, real_study
from benchmarks.error_designs import SIMULATED, Case, Design, fitted, on_study
from benchmarks.error_peers import debiased_lasso, genenet
from benchmarks.peers import partial_correlation
from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.inference import FDR, edge_evidence, supported_pairs

SEED = 2018
MOST_FALSE = 0.07
COMPARED = 20  # of the studies. The peers are slow, and true edges are counted on the same ones for all.
_study = lru_cache(maxsize=1)(real_study)


def cells(found: list[Mask]) -> list[str]:
    """The mean number of true discoveries and the mean false share, given which discoveries are true."""
    share = round(float(np.mean([(~each).sum() / max(len(each), 1) for each in found])), 2)
    true = np.mean([each.sum() for each in found[:COMPARED]])
    return [f"{true:.1f}", f"{share:.2f}" if share <= MOST_FALSE else f"**{share:.2f}**"]


def ours(cases: list[Case]) -> list[str]:
    found, covered = [], []
    for case in cases:
        pairs = supported_pairs(case.data)
        evidence, truth = edge_evidence(case.data, *pairs), partial_correlation(case.model.precision)[pairs]
        found.append(case.model.adjacency[pairs])
        covered.extend((evidence.ci_low <= truth) & (truth <= evidence.ci_high))
    return [*cells(found), f"{np.mean(covered):.0%}" if len(covered) >= len(cases) else "–"]


def theirs(cases: list[Case], q_values: list[Floats] | None) -> list[str]:
    if q_values is None:
        return ["–", "–"]
    pairs = np.triu_indices(len(cases[0].model.adjacency), 1)
    return cells([case.model.adjacency[pairs][q <= FDR] for case, q in zip(cases, q_values, strict=False)])


def row(name: str, design: Design, repeats: int) -> str:
    cases = [design(np.random.default_rng([SEED, repeat])) for repeat in range(repeats)]
    tables = [case.data.values for case in cases[:COMPARED]]
    peers = theirs(cases, genenet(tables)) + theirs(cases, [debiased_lasso(table) for table in tables])
    return f"| {' | '.join([name, *ours(cases), *peers])} |"


def designs(folder: Path | None) -> Iterator[tuple[str, Design]]:
    yield from SIMULATED.items()
    for name, files in (DESIGN | HELD_OUT).items():
        if folder or not files:
            yield from on_study(name, partial(_study, name, folder or Path())).items()
    for name, n in product(TINY if folder else (), (16, 30, 60)):
        yield f"fitted to {name}, n = {n}", partial(fitted, partial(_study, name, folder), n)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--only", default="", help="the designs whose names hold these words")
    options = parser.parse_args()
    print("| design | true | false | covered | GeneNet: true | false | debiased lasso: true | false |")
    print("|---" * 8 + "|")
    for name, design in designs(options.folder):
        if options.only in name:
            print(row(name, design, options.repeats), flush=True)


if __name__ == "__main__":
    main()
