"""Seven real studies, pairs of pathways to analyse in them, and graphs planted under their factors."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from robcov.estimators.arrays import Floats, Mask
from robcov.settings import File, GeneSet, Preparation, Source
from robcov.studies import PreparedStudy, load_study, prepare

GPL96 = "GPL96.txt.gz"  # GPL571 has its probes
DESIGN = {
    "flu_blood": (),
    "bladder": (),
    "GSE14520": ("GSE14520-GPL571_series_matrix.txt.gz", GPL96),
    "sarcoma": ("sarcoma_GPL96.expr.tsv.gz", GPL96, "sarcoma_GPL96.samples.tsv"),
}
HELD_OUT = {
    "GSE55235": ("GSE55235_series_matrix.txt.gz", GPL96),
    "GSE55457": ("GSE55457_series_matrix.txt.gz", GPL96),
    "lung": ("lung_GPL8300.expr.tsv.gz", "GPL8300_probe2symbol.tsv.gz", "lung_GPL8300.samples.tsv"),
}
TINY = {name: (f"{name}_raw_counts_GRCh38.p13_NCBI.tsv.gz",) for name in ("GSE63966", "GSE201926")}
N_PAIRS, SET_SIZES = 12, range(50, 111)
N_PLANTED, N_FACTORS = 150, 5
LINK = 0.6  # the correlation along an edge, which gives partial correlations near 0.4


@dataclass(frozen=True, eq=False)
class RealStudy:
    plain: PreparedStudy
    """With the correction off, as the peers are usually given it."""
    corrected: PreparedStudy


def real_study(name: str, folder: Path) -> RealStudy:
    paths = [next(folder.rglob(file)) for file in (DESIGN | HELD_OUT | TINY)[name]]
    files = {File.of(path.name, path): path for path in paths}
    given = dict(zip(("study", "platform", "sample_sheet"), files, strict=False))
    study = load_study(Source.checked(given or {"study": name}), files)
    return RealStudy(prepare(study, Preparation(correct=False)), prepare(study))


def pathway_pairs(folder: Path, measured: set[str], seed: int) -> list[tuple[GeneSet, ...]]:
    """Random pairs of KEGG pathways, cut to the `measured` genes. The ribosome, one clique, is left out."""
    lines = next(folder.rglob("c2.cp.kegg.*.gmt")).read_text().splitlines()
    sets = [
        GeneSet(name=name, genes=tuple(sorted(measured.intersection(genes))))
        for name, _, *genes in (line.split("\t") for line in lines)
    ]
    sets = [each for each in sets if len(each.genes) in SET_SIZES and "RIBOSOME" not in each.name]
    rng = np.random.default_rng(seed)
    return [tuple(sets[i] for i in rng.choice(len(sets), 2, replace=False)) for _ in range(N_PAIRS)]


@dataclass(frozen=True, eq=False)
class Planted:
    study: PreparedStudy
    genes: list[str]
    truth: Mask
    alone: Floats
    """The planted part, without the factors."""


def components(values: Floats) -> Floats:
    """Samples × the principal components of the standardised genes, strongest last."""
    scores = (values - values.mean(axis=0)) / values.std(axis=0)
    return np.linalg.eigh(scores @ scores.T)[1]


def planted_graph(study: PreparedStudy, seed: int, n_factors: int = N_FACTORS) -> Planted:
    """Some expressed genes keep the study's leading components, and get a random tree in place of the rest.

    The tree's signs are random, and it takes no notice of the genes' levels, so no prior can help.
    """
    rng, values = np.random.default_rng(seed), study.unadjusted.to_numpy(copy=True)
    centres, scales = values.mean(axis=0), values.std(axis=0)
    scores = (values - centres) / scales
    factors = components(values)[:, -n_factors:]
    chosen = np.sort(rng.choice(values.shape[1], N_PLANTED, replace=False))
    shared = factors @ (factors.T @ scores[:, chosen])
    alone, truth = rng.normal(size=shared.shape), np.zeros((N_PLANTED, N_PLANTED), dtype=bool)
    order = rng.permutation(N_PLANTED)
    for position, child in enumerate(order[1:], start=1):
        parent = order[rng.integers(position)]
        alone[:, child] = (
            rng.choice([-LINK, LINK]) * alone[:, parent] + np.sqrt(1 - LINK**2) * alone[:, child]
        )
        truth[child, parent] = truth[parent, child] = True
    rest = alone * (scores[:, chosen] - shared).std(axis=0)
    values[:, chosen] = centres[chosen] + scales[chosen] * (shared + rest)
    table = pd.DataFrame(values, study.unadjusted.index, study.unadjusted.columns)
    return Planted(replace(study, unadjusted=table), table.columns[chosen].tolist(), truth, alone)
