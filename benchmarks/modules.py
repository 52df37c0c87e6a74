"""Modules beside WGCNA's `blockwiseModules`, which needs R. docs/modules.md explains the measures.

python -m benchmarks modules                                   time and memory
python -m benchmarks.modules FOLDER [STUDY ...] [--cache DIR]  what the modules recover (some minutes)
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import robcov
from benchmarks.biology_studies import HELD_OUT, real_study
from benchmarks.timing import Comparison, peak_megabytes
from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.splits import random_parts, subject_codes
from robcov.networks.modules.communities import indicators
from robcov.networks.modules.detection import find_modules
from robcov.networks.modules.partition import partition_study, study_profiles
from robcov.parallel import serial_blas
from robcov.studies import PreparedStudy, read_gene_sets
from robcov.studies.preparation.selection import match_genes

COLLECTIONS = {"Hallmark": "h.all.*.gmt", "Reactome": "ReactomePathways.gmt"}
SET_SIZES = range(15, 301)
N_SHUFFLES = 5
Peer = Callable[[Floats], tuple[float, Ints]]


def wgcna(values: Floats) -> tuple[float, Ints]:
    """Its seconds of CPU, and its labels."""
    with tempfile.TemporaryDirectory() as folder:
        table, result = Path(folder, "values"), Path(folder, "labels")
        values.astype(np.float64).tofile(table)
        script = Path(__file__).with_name("wgcna_modules.R")
        subprocess.run(
            ["Rscript", script, table, *map(str, values.shape), result], check=True, capture_output=True
        )
        seconds, *labels = np.loadtxt(result)
    return seconds, np.array(labels, dtype=int)


def run() -> Iterator[Comparison]:
    analysis = robcov.analyze("bladder", preparation={"background": "keep"})
    values = analysis.prepared.expression.to_numpy()
    with serial_blas():
        start = time.process_time()
        partition_study(analysis.prepared)
        seconds = time.process_time() - start
    work = f"Modules and eigengenes of {values.shape[1]:,} genes, one core"
    yield Comparison(work, "WGCNA's blockwiseModules", seconds, wgcna(values)[0], 25)
    yield memory()


def memory(n_samples: int = 500, n_genes: int = 25_000) -> Comparison:
    rng = np.random.default_rng(0)
    values = rng.normal(size=(n_samples, n_genes))
    values[:, :10_000] += np.repeat(rng.normal(size=(n_samples, 50)), 200, axis=1)
    prepared = robcov.analyze(pd.DataFrame(values).add_prefix("G")).prepared
    megabytes, found = peak_megabytes(lambda: partition_study(prepared))
    work, note = f"Modules of {n_genes:,} genes × {n_samples}, above the table", f"{len(found)} of 50 planted"
    return Comparison(work, "one p × p matrix", megabytes, 8e-6 * n_genes**2, 8e-9 * n_genes**2, "MB", note)


def collection(prepared: PreparedStudy, path: Path) -> sparse.csr_array:
    """Sets × genes."""
    fates = match_genes(prepared, read_gene_sets(path))[0].values()
    found = ([gene for gene, step in fate.items() if not step] for fate in fates)
    genes = prepared.unadjusted.columns
    return sparse.csr_array(np.array([genes.isin(each) for each in found if len(each) in SET_SIZES], float))


def recovery(sets: sparse.csr_array, labels: Ints) -> float:
    """The mean over sets of the best F1 with any module, less the same for shuffled labels."""

    def best_f1(labels: Ints) -> float:
        modules = indicators(labels)
        sizes = sets.sum(axis=1)[:, None] + modules.sum(axis=1)
        return (2 * (sets @ modules.T).toarray() / sizes).max(axis=1, initial=0).mean()

    rng = np.random.default_rng(0)
    return best_f1(labels) - np.mean([best_f1(rng.permutation(labels)) for _ in range(20)])


def measure(prepared: PreparedStudy, folder: Path, peer: Peer) -> pd.DataFrame:
    """Both methods get the expressed genes, and the same two halves."""
    values = prepared.expression.to_numpy()
    halves = random_parts(subject_codes(values, prepared.subjects), 2, np.random.default_rng(0))
    found = {
        "robcov": [find_modules(study_profiles(prepared, part)) for part in (None, *halves)],
        "WGCNA": [peer(part)[1] for part in (values, *(values[half] for half in halves))],
    }
    sets = {name: collection(prepared, next(folder.rglob(file))) for name, file in COLLECTIONS.items()}
    rows = {}
    for method, (labels, first, second) in found.items():
        both = (first > 0) & (second > 0)
        rows[method] = {
            "modules": labels.max(),
            "genes in one": np.mean(labels > 0),
            **{name: recovery(each, labels) for name, each in sets.items()},
            "halves": adjusted_rand_score(first, second),
            "halves, placed genes": adjusted_rand_score(first[both], second[both]),
        }
    rows["robcov"]["when shuffled"] = sum(_in_shuffled(prepared, seed) for seed in range(N_SHUFFLES))
    return pd.DataFrame(rows).T


def _in_shuffled(prepared: PreparedStudy, seed: int) -> int:
    table = prepared.unadjusted
    values = np.random.default_rng(seed).permuted(table.to_numpy(), axis=0)
    return len(
        partition_study(replace(prepared, unadjusted=pd.DataFrame(values, table.index, table.columns)))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("studies", nargs="*", default=list(HELD_OUT))
    parser.add_argument("--cache", type=Path, help="Keep WGCNA's labels here.")
    options = parser.parse_args()
    peer = joblib.Memory(options.cache, verbose=0).cache(wgcna)
    studies = ((name, real_study(name, options.folder).corrected) for name in options.studies)
    table = pd.concat({name: measure(prepared, options.folder, peer) for name, prepared in studies})
    means = table.groupby(level=1).mean()
    print(table.round(3).to_string(), means.round(3).to_string(), sep="\n\n")
    print("\nRatio of the means:", (means.loc["robcov"] / means.loc["WGCNA"]).dropna().round(2).to_dict())


if __name__ == "__main__":
    main()
