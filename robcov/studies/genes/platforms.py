"""The genes that a platform's table gives its probes, in a column of their own or within descriptions."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence

from robcov.studies import limits
from robcov.studies.genes.annotation import Platform, gene_columns, heading, symbols_and_ids
from robcov.studies.genes.names import refseq_genes

_FIRST_ROWS = 5000  # more than the controls with which a table may start
_LONGEST_NAME = 200
_CLONE = re.compile(r"OTT[A-Z]+\d+|(RP\d+|CT[A-D]|XXbac|KB|LL\w+|GS\d)-\S+\.\d+|A[A-Z]\d{6}\.\d+|LOC\d+|-+")
_DESCRIBED = re.compile(
    r"// RefSeq // [^/]*(?:/[^/]+)*?\(([^\s()]+)\), (?:transcript|mRNA|long|non-|micro|small)"
)


def _assigned_genes(cell: str) -> str:
    """Affymetrix lists transcripts as `accession // symbol // ... /// accession // symbol // ...`.

    A clone or a locus number beside a real symbol is another database's name for the same place.
    """
    records = (record.split(" // ") for record in cell.split(" /// "))
    symbols = list(dict.fromkeys(record[1].strip() for record in records if len(record) > 1))
    return " /// ".join([name for name in symbols if not _CLONE.fullmatch(name)] or symbols)


def _described_genes(cell: str) -> str:
    """Clariom S has only RefSeq's sentences: `NM_005101 // RefSeq // Homo sapiens ... (ISG15), mRNA.`"""
    found = (_DESCRIBED.search(record[:1000]) for record in cell.split(" /// "))
    symbols = list(dict.fromkeys(match[1] for match in found if match))
    return " /// ".join([name for name in symbols if not _CLONE.fullmatch(name)] or symbols)


def _reader(name: str, first_cells: list[str]) -> tuple[str, Callable[[str], str]]:
    """The heading under which a column counts, and what to keep of each of its cells."""
    if name == "geneassignment":
        return "symbol", _assigned_genes
    if any("// RefSeq //" in cell for cell in first_cells):
        return "genenames", _described_genes
    return name, str if gene_columns([name]) else lambda cell: cell[:_LONGEST_NAME]


def platform_from_rows(
    file: str, accession: str, header: Sequence[str], rows: Iterable[Sequence[str]]
) -> Platform | None:
    """The probes of a table, which are in its ID column or else its first. None if it names no genes."""
    headings = [heading(name) for name in header]
    probe_at = next(
        (at for at, name in enumerate(headings) if re.fullmatch("id|idref|probe(set)?id", name)), 0
    )
    rows = (row for row in rows if len(row) > probe_at and row[probe_at])
    first, readers = list(itertools.islice(rows, _FIRST_ROWS)), {}
    for at in range(min(len(header), 100)):
        headings[at], readers[at] = _reader(headings[at], [row[at] for row in first[::10] if at < len(row)])
    # With a column that is called a symbol, the others need not be kept and searched.
    named = "symbol" in " ".join(headings[at] for at in gene_columns(headings))
    wanted = [at for at in (gene_columns(headings[:100]) if named else readers) if at != probe_at]
    columns: dict[int, list[str]] = {at: [] for at in wanted}
    probes = []
    for row in itertools.chain(first, rows):
        probes.append(row[probe_at].lower())
        limits.check_shape(file, 1, len(probes))
        for at, column in columns.items():
            column.append(readers[at](row[at]) if at < len(row) else "")
    symbols, ids = symbols_and_ids(headings, columns)
    if symbols is None and ids is None:
        ids = next(filter(None, map(refseq_genes, columns.values())), None)
    if symbols is None and ids is None and len(header) == 2:
        symbols, _ = symbols_and_ids(["symbol"] * 2, columns)
    if symbols is None and ids is None:
        return None
    blank = [""] * len(probes)
    genes: dict[str, tuple[str, str]] = {}
    for probe, gene in zip(probes, zip(symbols or blank, ids or blank, strict=True), strict=True):
        # A probe that is listed again with another gene fits both.
        if (earlier := genes.setdefault(probe, gene)) != gene and len(earlier[0] + earlier[1]) < 1000:
            genes[probe] = f"{earlier[0]} /// {gene[0]}", f"{earlier[1]} /// {gene[1]}"
    return Platform(file, accession, genes)
