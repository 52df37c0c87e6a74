"""A small study on disk, with plain or awkward names."""

import numpy as np
import pandas as pd

from robcov.networks.analysis import Analysis
from robcov.settings import File, Settings

PLAIN = [f"G{number}" for number in range(1, 13)]
AWKWARD = [
    "=1+1",
    "@SUM(A1)",
    "<b>x&y",
    r"$\frac{$",
    "{=A1}",
    "MARCH1",
    "a\"b'c",
    "遺伝子",
    *PLAIN[:4],
]


def write_study(folder, genes=PLAIN, name="study.tsv", pathways=("First", "Second"), seed=0):
    """A chain of genes. Returns the table's and the gene sets' paths."""
    noise = np.random.default_rng(seed).normal(size=(len(genes), 40))
    values = 8 + 0.5 * (noise + 0.8 * np.roll(noise, 1, axis=0))
    samples = [f"S{number}" for number in range(40)]
    pd.DataFrame(values, pd.Index(genes, name="gene"), samples).to_csv(folder / name, sep="\t")
    lines = ["\t".join([pathway, "", *genes[6 * i : 6 * i + 6]]) for i, pathway in enumerate(pathways)]
    (folder / "sets.gmt").write_text("\n".join(lines), encoding="utf-8")
    return folder / name, folder / "sets.gmt"


def small_analysis(folder, genes=PLAIN, name="study.tsv", pathways=("First", "Second"), **changes):
    paths = write_study(folder, genes, pathways=pathways)
    table, sets = File.of(name, paths[0]), File.of("sets.gmt", paths[1])
    settings = Settings().replace(
        source={"study": table, "genes_in": "rows"},
        genes={"gene_sets": sets, "pathways": pathways},
        methods=("sample", "huber"),
        tuning={"edges": 12},
        evidence={"subsamples": 20},
    )
    return Analysis(settings.replace(**changes), dict(zip((table, sets), paths, strict=True)))
