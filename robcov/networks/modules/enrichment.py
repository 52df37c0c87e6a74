"""Which gene sets a group of genes is rich in, and the name that they give it."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import hypergeom

from robcov.estimators.arrays import Ints
from robcov.estimators.inference import FDR, q_values
from robcov.networks.modules.communities import indicators
from robcov.settings import File, Files, GeneSet
from robcov.studies import PreparedStudy
from robcov.studies.genes.gene_sets import combined_gene_sets, wikipathways
from robcov.studies.preparation.selection import match_genes
from robcov.studies.remote.kegg import fetch_pathways

SET_SIZES = (5, 500)  # in measured genes
MIN_OVERLAP = 3
NAMING_FDR = 0.001  # sets overlap and genes are not independent, so a weak fit makes a misleading name
_RIVAL = 0.4
_DISEASE = "disease|syndrome|cancer|infection|fibrosis|oma$"
BUNDLED = "WikiPathways"


@dataclass(frozen=True, eq=False)
class Library:
    """Row i of `matrix` marks the measured `genes` of the set in row i of `sets`."""

    genes: pd.Index
    sets: pd.DataFrame
    matrix: sparse.csr_array


def gene_set_library(
    prepared: PreparedStudy, own: tuple[File, ...], files: Files, kegg: str | None
) -> Library:
    """The user's sets, those of KEGG if an organism is given, and the bundled ones."""
    sources: dict[str, tuple[GeneSet, ...]] = {
        "your gene sets": combined_gene_sets(own, files),
        "KEGG": fetch_pathways(kegg) if kegg else (),
        BUNDLED: wikipathways(),
    }
    genes, rows, members = prepared.unadjusted.columns, [], []
    position = dict(zip(genes.tolist(), range(len(genes)), strict=True))
    for source, listed in sources.items():
        distinct = list(dict.fromkeys(listed))
        fates = match_genes(prepared, distinct)[0].values() if distinct else ()
        for each, fate in zip(distinct, fates, strict=True):
            found = [position[gene] for gene, step in fate.items() if not step]
            if SET_SIZES[0] <= len(found) <= SET_SIZES[1]:
                rows.append((each.name, each.id, source, len(found)))
                members.append(found)
    starts = np.cumsum([0, *map(len, members)])
    parts = np.ones(starts[-1]), np.fromiter(chain(*members), np.intp), starts
    sets = pd.DataFrame(rows, columns=["gene_set", "id", "source", "set_size"])
    return Library(genes, sets, sparse.csr_array(parts, shape=(len(rows), len(genes))))


def enriched_sets(library: Library, labels: Ints) -> pd.DataFrame:
    """The hypergeometric tests with q ≤ 0.05 among all pairs of a module and a set, best first."""
    modules = indicators(labels)
    counts = sparse.coo_array(modules @ library.matrix.T)
    module, which, overlap = (each[counts.data >= MIN_OVERLAP] for each in (*counts.coords, counts.data))
    set_sizes, sizes = library.matrix.sum(axis=1)[which], modules.sum(axis=1)[module]
    p = hypergeom.sf(overlap - 1, len(labels), set_sizes, sizes)
    table = library.sets.iloc[which].assign(
        overlap=overlap.astype(int),
        fold=overlap * len(labels) / (set_sizes * sizes),
        p_value=p,
        q_value=q_values(p, counts.shape[0] * counts.shape[1]),
    )
    table.insert(0, "module", module.astype(int) + 1)
    table = table[table["q_value"] <= FDR].sort_values(["module", "p_value", "gene_set"])
    names, matrix = library.genes.to_numpy(), library.matrix
    in_sets = (matrix.indices[matrix.indptr[at] : matrix.indptr[at + 1]] for at in table.index)
    shared = (genes[labels[genes] == own] for genes, own in zip(in_sets, table["module"], strict=True))
    return table.assign(genes=[" ".join(sorted(names[each])) for each in shared]).reset_index(drop=True)


def naming_sets(enrichment: pd.DataFrame) -> pd.DataFrame:
    """The row that names each module that has one. The sets that the user chose go before the bundled."""
    sure = enrichment[enrichment["q_value"] <= NAMING_FDR]
    rows = []
    for _, sets in sure.groupby("module"):
        chosen = sets["source"] != BUNDLED
        rows.append(_naming_set(sets[chosen] if chosen.any() else sets))
    return sure.loc[rows].set_index("module")


def _naming_set(sets: pd.DataFrame) -> int:
    """The best by evidence and fold together, unless its name is long and a broader process fits too:
    "Cell cycle" says more than "Retinoblastoma gene in cancer"."""
    evidence = -np.log(sets["q_value"].clip(lower=1e-300))
    best = (evidence * np.log(sets["fold"])).idxmax()
    names = sets["gene_set"].str.replace("_", " ")
    if len(names[best].removesuffix(" pathway").split()) <= 3:
        return int(best)
    is_plain = (names.str.count(" ") < 2) & ~names.str.contains(_DISEASE, case=False)
    rivals = is_plain & (evidence >= _RIVAL * evidence[best]) | (sets.index == best)
    return int(sets["set_size"][rivals].idxmax())
