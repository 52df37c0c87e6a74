"""The names of human genes, from HGNC: symbols old and new, Entrez and Ensembl ids."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from robcov.studies.demos import bundled_table

AMBIGUOUS = ""
_DECORATED_ID = re.compile(r"(ENS[A-Z]*G\d+)(?:\.\d+)?(?:_AT)?|(\d+)\.0")


@dataclass(frozen=True)
class Gene:
    symbol: str
    name: str
    entrez: str | None
    ensembl: str | None


def key(name: str) -> str:
    """What all spellings of a name share: no letter case, no Ensembl version, no ".0" on an Entrez id."""
    upper = name.strip().upper()
    match = _DECORATED_ID.fullmatch(upper)
    return match[1] or match[2] if match else upper


def is_id(name: str) -> bool:
    """Whether a key is an Entrez or Ensembl id. Unlike symbols, these belong to one organism."""
    return name.isdigit() or (name.startswith("ENS") and name[-6:].isdigit())


@cache
def _names(kind: str) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    if kind in ("former", "alias"):
        table = bundled_table("other_names")
        table = table.filter(pc.equal(table["kind"], kind))
        return table["name"], table["symbol"]
    table = bundled_table("genes", list({kind, "symbol"}))
    return pc.ascii_upper(table[kind]), table["symbol"]


def human_symbols(
    keys: Iterable[str], kinds: Iterable[str] = ("symbol", "former", "alias")
) -> dict[str, str]:
    """The approved symbol of each key that HGNC knows, as an id or as the first of `kinds` that has it.

    A former symbol or alias that fits several genes gives `AMBIGUOUS`.
    """
    wanted = set(keys) - {""}
    ids = {name for name in wanted if is_id(name)}
    found: dict[str, str] = {}
    for left, tiers in ((ids, ("entrez", "ensembl")), (wanted - ids, kinds)):
        for kind in tiers:
            if left := left - found.keys():
                names, symbols = _names(kind)
                known = pc.is_in(names, pa.array(list(left), pa.string()))
                found.update(
                    zip(names.filter(known).to_pylist(), symbols.filter(known).to_pylist(), strict=True)
                )
    return found


def refseq_genes(accessions: list[str]) -> list[str] | None:
    """The Entrez id for each human RefSeq transcript, such as NM_005101.3. None if few are such."""
    names = pa.array([name.partition(".")[0].strip() for name in accessions], pa.string())
    if 5 * (pc.sum(pc.match_substring_regex(names, "^N[MR]_")).as_py() or 0) <= sum(map(bool, accessions)):
        return None
    table = bundled_table("refseq")
    genes = table["entrez"].take(pc.index_in(names, table["accession"])).cast(pa.string())
    return genes.fill_null("").to_pylist() if 10 * genes.null_count < 9 * len(genes) else None


def describe_gene(symbol: str) -> Gene | None:
    """A human gene's full name and ids, or None if HGNC has no such approved symbol."""
    row = pc.index(_names("symbol")[0], key(symbol)).as_py()
    if row < 0:
        return None
    [gene] = _genes().slice(row, 1).to_pylist()
    return Gene(gene["symbol"], gene["name"], gene["entrez"] or None, gene["ensembl"] or None)


@cache
def _genes() -> pa.Table:
    return bundled_table("genes")
