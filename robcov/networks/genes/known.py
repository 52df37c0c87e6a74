"""What is already known about pairs of genes. It marks edges, and never enters an estimate."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from robcov.errors import RobcovError
from robcov.estimators.arrays import Ints, Mask
from robcov.estimators.catalogue import title
from robcov.messages import brief, listed
from robcov.settings import File, Files
from robcov.studies.demos import bundled_table
from robcov.studies.formats.streams import given
from robcov.studies.genes.identity import may_be_human
from robcov.studies.genes.names import human_symbols, is_id, key

if TYPE_CHECKING:
    from robcov.networks.analysis import Analysis

STRING = (
    "Known pairs: STRING 12 (Szklarczyk et al. 2023, https://string-db.org, CC BY 4.0), with a score of at "
    "least 0.4 from experiments or curated databases."
)


@dataclass(frozen=True, eq=False)
class Pairs:
    """Which pairs of `genes` a list holds."""

    genes: pd.Index
    matrix: sparse.csr_array
    source: str

    def holds(self, rows: Ints, columns: Ints) -> Mask:
        return self.matrix[rows, columns] if len(rows) else np.zeros(0, dtype=bool)

    @property
    def chance_share(self) -> float:
        return self.matrix.nnz / max(len(self.genes) * (len(self.genes) - 1), 1)


def known_pairs(analysis: "Analysis", *, whole_study: bool = False) -> Pairs:
    """STRING's pairs or the user's own, among the genes of the network or of the whole study."""
    if (file := analysis.settings.evidence.known_pairs) is None:
        return analysis.cache.call(_bundled_pairs, "known_pairs", analysis.untuned, whole_study)
    own = analysis.cache.call(_read_pairs, file, {file: analysis.files[file]})
    return analysis.cache.call(_own_pairs, own, analysis.untuned, whole_study)


def near_identical_pairs(analysis: "Analysis", *, whole_study: bool = False) -> Pairs:
    """Genes so alike in sequence that a probe or a read of one may count for the other."""
    return analysis.cache.call(_bundled_pairs, "near_identical_pairs", analysis.untuned, whole_study)


def is_known(analysis: "Analysis", method: str) -> Mask:
    network = analysis.estimate(method)
    return known_pairs(analysis).holds(network.rows, network.columns)


def is_near_identical(analysis: "Analysis", method: str) -> Mask:
    network = analysis.estimate(method)
    return near_identical_pairs(analysis).holds(network.rows, network.columns)


def known_shares(analysis: "Analysis") -> pd.DataFrame:
    """For each method, the share of its edges that are known, beside that of all pairs of these genes."""
    marks = {method: is_known(analysis, method) for method in analysis.settings.methods}
    table = pd.DataFrame(
        [(method, len(known), known.sum()) for method, known in marks.items()],
        columns=["method", "total", "known"],
    )
    chance = known_pairs(analysis).chance_share
    return table.assign(known_share=table["known"] / table["total"], chance_share=chance)


def known_sentence(analysis: "Analysis") -> str:
    """Empty where there is no edge, or the list has no pair of these genes."""
    pairs, shares = known_pairs(analysis), known_shares(analysis).query("total > 0")
    if shares.empty or not pairs.chance_share:
        return ""
    each = ", ".join(f"{title(row.method)} {row.known_share:.0%}" for row in shares.itertuples())
    chance = f"{pairs.chance_share:.{0 if pairs.chance_share >= 0.02 else 1}%}"
    return f"Connections already known from {pairs.source}: {each}; by chance {chance}."


@cache
def _bundled(name: str) -> pa.Table:
    return bundled_table(name)


def _bundled_pairs(name: str, analysis: "Analysis", whole_study: bool) -> Pairs:
    genes = _genes(analysis, whole_study)
    symbols = pa.array(_symbols(genes, analysis.study.organism), pa.string())
    ends = (pc.index_in(column, symbols).fill_null(-1).to_numpy() for column in _bundled(name).columns)
    return _among("STRING", genes, *ends)


@dataclass(frozen=True, eq=False)
class _PairFile:
    name: str
    cells: pd.DataFrame


def _read_pairs(file: File, files: Files) -> _PairFile:
    from robcov.studies.formats.tables.rows import open_grid

    with open_grid(given(file, files)) as grid:  # the first row may be a pair, and as a header does no harm
        return _PairFile(brief(file.name), pd.DataFrame([grid.header, *grid.rows()]).fillna(""))


def _own_pairs(file: _PairFile, analysis: "Analysis", whole_study: bool) -> Pairs:
    """From the two columns that name most of the study's genes, so that a database's export needs no edit."""
    organism, lookup = analysis.study.organism, analysis.prepared.lookup
    columns, found = [], []
    for _, cells in file.cells.items():
        codes, names = pd.factorize(cells)
        spellings = zip(names, map(key, names), _symbols(names, organism), strict=True)
        genes = [next(filter(None, map(lookup.get, each)), "") for each in spellings]
        columns.append(np.array(genes)[codes])
        # Short words such as "up" and "pp" are aliases of genes, so an alias counts for little.
        is_sure = np.array([key(name) in lookup or is_id(key(name)) for name in names])
        found.append((np.where(is_sure, 1, 0.1) * (np.array(genes) != ""))[codes].sum())
    best = _likeliest_columns(file.cells, found)
    if len(best) < 2 or min(found[at] for at in best) <= 0.1 * max(found):
        raise RobcovError(
            f"{file.name} does not have two columns of this study's genes, whose names are such as "
            f"{listed(analysis.prepared.unadjusted.columns[:3])}. Give one pair of genes on each line."
        )
    wanted = _genes(analysis, whole_study)
    return _among(file.name, wanted, *(wanted.get_indexer(columns[at]) for at in best))


def _likeliest_columns(cells: pd.DataFrame, found: list[float]) -> list[int]:
    """Symbols go before numbers, since a column of scores can pass for Entrez ids."""
    numeric = [column.str.isdigit().mean() >= 0.5 for _, column in cells.items()]
    plausible = [at for at, count in enumerate(found) if 2 * count >= max(found)]
    return sorted(range(len(found)), key=lambda at: (at not in plausible, numeric[at], -found[at]))[:2]


def _genes(analysis: "Analysis", whole_study: bool) -> pd.Index:
    return analysis.prepared.unadjusted.columns if whole_study else analysis.genes


def _symbols(names: Iterable[str], organism: str) -> list[str]:
    """In upper case. A mouse's Tlr4 stands for the human TLR4, but only human genes go by human aliases."""
    keys = [key(name) for name in names]
    human = human_symbols(keys) if may_be_human(organism) else {}
    return [(human.get(name) or name).upper() for name in keys]


def _among(source: str, genes: pd.Index, first: Ints, second: Ints) -> Pairs:
    both = (first >= 0) & (second >= 0) & (first != second)
    ends = first[both], second[both]
    matrix = sparse.csr_array((np.ones(both.sum(), dtype=bool), ends), shape=(len(genes),) * 2)
    return Pairs(genes, sparse.csr_array(matrix + matrix.T), source)
