"""How right, and how repeatable, StableNetwork's edges are beside its peers' (some minutes).

    python -m benchmarks.accuracy FOLDER [--keep FOLDER]

A peer is always shown at its best tuning for that line of the table, chosen with hindsight.
"""

import argparse
import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

from benchmarks.accuracy_peers import Networks, aclime_networks, classical_networks
from robcov import StableNetwork
from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.splits import random_parts, subject_codes
from robcov.parallel import run_jobs
from robcov.settings import File, Genes, Preparation, Source
from robcov.simulation import contaminate_cells, contaminate_samples, draw, edge_recovery, make_model
from robcov.studies import load_study, prepare, resolve_pathways, select_genes

Peers = list[Callable[[Floats, int], Networks]]

OURS = "StableNetwork"
P, SIZES, SEEDS = 100, (50, 100, 200), range(1000, 1008)
GRAPHS = ("banded", "hub", "scale-free")
SPOILT = ("t", "bad samples", "bad cells")
SERIES = {"GSE14520": "GSE14520-GPL571", "GSE55235": "GSE55235"}
PAIRS = (("WP75", "WP3942"), ("WP254", "WP534"), ("WP179", "WP395"))
SPLITS, TOP = 5, 100


def networks(peers: Peers, X: Floats, k: int, subjects: Ints | None = None) -> Networks:
    found = {(OURS, "none"): StableNetwork(k).fit(X, groups=subjects).adjacency_}
    for peer in peers:
        found |= peer(X, k)
    return found


def known_truth(peers: Peers, case: tuple[str, int, str, int]) -> list[tuple]:
    graph, n, data, seed = case
    model = make_model(graph, P, seed)
    X = draw(model, n, "t" if data == "t" else "normal", [seed, n, 1])
    if data == "bad samples":
        X = contaminate_samples(X, 0.05, [seed, n, 2]).values
    if data == "bad cells":
        X = contaminate_cells(X, 0.02, [seed, n, 3]).values
    found = networks(peers, X, model.n_edges).items()
    return [(data, graph, n, *key, edge_recovery(edges, model.adjacency).recall) for key, edges in found]


def replication(peers: Peers, case: tuple[str, Floats, Ints, int]) -> list[tuple]:
    study, X, subjects, seed = case
    halves = random_parts(subjects, 2, np.random.default_rng(seed))
    first, second = (networks(peers, X[half], TOP, subjects[half]) for half in halves)
    return [(study, *key, (first[key] & second[key]).sum() // 2) for key in first]


def real_cases(folder: Path) -> list[tuple[str, Floats, Ints, int]]:
    sources, files = {name: Source(study=name) for name in ("flu_blood", "bladder")}, {}
    for name, stem in SERIES.items():
        # GPL571 has the probes of GPL96.
        paths = [next(folder.rglob(file)) for file in (f"{stem}_series_matrix.txt.gz", "GPL96.txt.gz")]
        study, platform = (File.of(path.name, path) for path in paths)
        files |= {study: paths[0], platform: paths[1]}
        sources[name] = Source(study=study, platform=platform)
    cases = []
    for name, source in sources.items():
        prepared = prepare(load_study(source, files), Preparation(correct=False))
        for pair in PAIRS:
            table = select_genes(prepared, resolve_pathways(Genes(pathways=pair), files))
            X = table.expression.to_numpy()
            print(f"{name}, {' and '.join(table.pathways)}: {X.shape[0]} × {X.shape[1]}")
            cases += [(name, X, subject_codes(X, table.subjects), seed) for seed in SEEDS[:SPLITS]]
    return cases


def measure(job: Callable, cases: list, lines: list[str]) -> pd.Series:
    """The mean of each line, method and tuning."""
    rows = itertools.chain.from_iterable(run_jobs(job, cases, "Measuring"))
    keys = [*lines, "method", "tuning"]
    return pd.DataFrame(rows, columns=[*keys, "value"]).groupby(keys, sort=False)["value"].mean()


def best_tuning(means: pd.Series) -> pd.DataFrame:
    return means.groupby(means.index.names[:-1], sort=False).max().unstack("method", sort=False)


def report_truth(means: pd.Series) -> None:
    shares = best_tuning(means)
    clean = shares.loc["clean"]
    kept = pd.DataFrame({data: shares.loc[data][OURS] / clean[OURS] for data in SPOILT})
    false = 1 - shares.query("data != 'clean' and graph != 'banded'")
    false = pd.concat([false.groupby("n").mean(), false.mean().to_frame("all").T])
    show("Share of true edges found", shares)
    show("Share of the clean result kept (target 0.95)", kept)
    show(
        "Lead over the best peer on clean data (target -0.02)",
        clean[OURS] - clean.drop(columns=OURS).max(axis=1),
    )
    ratio = false[OURS] / false.drop(columns=OURS).min(axis=1)
    show(
        "Share of false edges on spoilt hub and scale-free data (target ratio 0.5)", false.assign(ratio=ratio)
    )


def report_own_choice() -> None:
    rows = []
    for graph, n, seed in itertools.product(GRAPHS, SIZES, SEEDS):
        model = make_model(graph, P, seed)
        found = StableNetwork().fit(draw(model, n, "normal", [seed, n, 1])).adjacency_
        rows.append({"graph": graph, "n": n, **vars(edge_recovery(found, model.adjacency))})
    show("Edges when it chooses their number", pd.DataFrame(rows).groupby(["graph", "n"]).mean(), digits=1)


def report_replication(means: pd.Series) -> None:
    show(f"Top-{TOP} edges that two halves share, by tuning", means.unstack("study", sort=False), digits=1)


def show(title: str, table: pd.DataFrame | pd.Series, digits: int = 3) -> None:
    print(f"\n{title}\n{table.round(digits).to_string()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="holds GSE14520, GSE55235 and GPL96 from GEO")
    parser.add_argument(
        "--keep", type=Path, help="a folder in which the peers' results are kept for next time"
    )
    arguments = parser.parse_args()
    memory = joblib.Memory(arguments.keep, compress=True, verbose=0)
    peers = [memory.cache(classical_networks), memory.cache(aclime_networks)]
    cases = list(itertools.product(GRAPHS, SIZES, ("clean", *SPOILT), SEEDS))
    report_truth(measure(partial(known_truth, peers), cases, ["data", "graph", "n"]))
    report_own_choice()
    if arguments.folder:
        report_replication(measure(partial(replication, peers), real_cases(arguments.folder), ["study"]))


if __name__ == "__main__":
    main()
