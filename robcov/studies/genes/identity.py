"""Which gene each row of a study measures."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import counted, listed
from robcov.studies.genes.annotation import gene_share
from robcov.studies.genes.names import AMBIGUOUS, human_symbols, is_id, key
from robcov.studies.study import Study

_SEVERAL = re.compile(r"///?|[;,]")
_NO_GENE = re.compile(
    r"|-+|\.|N/A|NULL|NONE|\?|-*CONTROL|AFFX-.*|ERCC-\d+|PHAGE_LAMBDA.*|"
    r"(REV|CON)__.*|"  # MaxQuant's decoys and contaminants
    r"__.*|N_(UNMAPPED|MULTIMAPPING|NOFEATURE|AMBIGUOUS)"  # the tallies of HTSeq and STAR
)
_MONTHS = "(?:MAR|SEP|SEPT|OCT|DEC|FEB|NOV|APR)"
_DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTHS}(?:[- ]\d+)?|{_MONTHS}[- ]\d\d|\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}(?: .*)?"
)
_DATED_GENES = {
    date: f"{family}{day}"
    for month, family, days in (("MAR", "MARCH", range(3, 12)), ("SEP", "SEPT", range(1, 15)))
    for day in days
    for date in (f"{day}-{month}", f"{day:02}-{month}", f"{month}-{day:02}")
} | {"15-SEP": "SEP15", "1-DEC": "DEC1"}


@dataclass(frozen=True)
class Identities:
    genes: list[str]
    """Each row's gene; "" for a row that has none, or several."""
    lookup: dict[str, str]
    """The gene for the key of every name that the study gives it. Twins such as Dl and dl keep their case."""
    shared: set[str]
    """Keys of the genes named on rows that fit several genes."""
    notes: list[str]


def identify(study: Study) -> Identities:
    if study.annotation is None:
        table = f"the table of {study.platform}" if study.platform else "a table of probes and gene symbols"
        raise RobcovError(
            f"The rows of {study.name} ({listed(study.expression.columns, 2)}) are not names of genes. "
            f"Give {table} as the platform."
        )
    labels = _labels(study.annotation)
    twins = _case_twins({symbol for symbol, _ in labels})
    parts = {
        label: ((label[0],) if label[0] in twins else _split(label[0]), _split(label[1]))
        for label in set(labels)
    }
    symbols = {name for names, _ in parts.values() for name in names} - twins
    ids = {name for _, names in parts.values() for name in names}
    spelling = _spellings(symbol for symbol, _ in parts if symbol not in twins)
    current = _current_symbols(symbols, ids, spelling.values(), study.organism)
    if not _ids_agree(parts.values(), current):
        current = {name: symbol for name, symbol in current.items() if name in symbols}
        parts = {label: (names, ()) for label, (names, _) in parts.items()}

    gene_of = {}
    shared: set[str] = set()
    claims: dict[str, set[str]] = {}
    for label, (names, numbers) in parts.items():
        by_id = {current.get(number) for number in numbers}
        by_name = {current.get(name) or spelling.get(name, name) for name in names}
        # An id outlives a symbol, which may since have passed to another gene.
        genes = (
            by_id if len(by_name) <= len(by_id) and by_id and None not in by_id else by_name or set(numbers)
        )
        gene_of[label] = gene = str(next(iter(genes))) if len(genes) == 1 else ""
        if gene:
            for name in (*names, *numbers):
                claims.setdefault(name, set()).add(gene)
        elif genes:
            shared.update(names, numbers, (key(str(each)) for each in genes))
    lookup = {name: next(iter(genes)) for name, genes in claims.items() if len(genes) == 1}
    lookup |= {gene.upper(): gene for gene in sorted(gene_of.values()) if gene and gene not in twins}

    row_genes = [gene_of[label] for label in labels]
    several = sum(1 for label in labels if not gene_of[label] and any(parts[label]))
    renamed = sum(1 for name in symbols if not is_id(name) and lookup.get(name, name).upper() != name)
    dates = sorted({symbol for symbol, _ in parts if _DATE.fullmatch(symbol.upper())})
    unclear = [date for date in dates if not _split(date)]
    findings = (
        (several, f"Left out {counted(several, 'row')} shared by several genes, to avoid false edges."),
        (nameless := row_genes.count("") - several, f"Left out {counted(nameless, 'row')} with no gene."),
        (renamed, f"Brought {counted(renamed, 'former gene name')} up to date."),
        (unclear, f"Left out gene names that a spreadsheet turned into dates: {listed(unclear)}."),
    )
    return Identities(row_genes, lookup, shared, [note for found, note in findings if found])


def _labels(annotation: pd.DataFrame) -> list[tuple[str, str]]:
    """Each row's symbol and id, blank where they are not meant as a gene's."""
    rows, symbols, ids = (
        each.tolist() for each in (annotation.index, annotation["symbol"], annotation["id"])
    )
    # One NA is a gene, and many are how R writes a gap.
    gap = "NA" if symbols.count("NA") > 3 else ""
    # Affymetrix's controls measure real genes, but only to check the array.
    return [
        ("", "")
        if row[:4].upper() == "AFFX"
        else ("" if symbol == gap else symbol, "" if number == "NA" else number)
        for row, symbol, number in zip(rows, symbols, ids, strict=True)
    ]


def _case_twins(symbols: set[str]) -> set[str]:
    """Genes whose names differ only in case, as the fly's Dl and dl do. A mammal's Tlr4 and TLR4 are one."""
    counts = Counter(map(str.upper, symbols))
    twins = {name for name in symbols if counts[name.upper()] > 1 and _split(name) == (name.upper(),)}
    if twins and gene_share(sorted(symbols), numbers=False) > 0.5:
        lower = {name.upper() for name in twins if name[0].islower()}
        lower -= human_symbols(lower, ["symbol"]).keys()
        return {name for name in twins if name.upper() in lower}
    return twins


def may_be_human(organism: str) -> bool:
    return not organism or "homo sapiens" in organism.lower()


def _ids_agree(rows: Iterable[tuple[tuple[str, ...], tuple[str, ...]]], current: dict[str, str]) -> bool:
    """False for a column that is called "gene id" but holds some other numbers."""
    pairs = [(current.get(names[0]), current.get(ids[0])) for names, ids in rows if names and ids]
    verdicts = [by_name == by_id for by_name, by_id in pairs if by_name and by_id]
    return 2 * sum(verdicts) >= len(verdicts)


def _split(label: str) -> tuple[str, ...]:
    """The keys of the genes that one cell names."""
    if label.isalnum() and label.upper() not in ("NULL", "NONE", "CONTROL"):
        return (label.upper(),)
    names = (_undated(key(part)) for part in _SEVERAL.split(label))
    return tuple(name for name in names if not _NO_GENE.fullmatch(name))


def _undated(name: str) -> str:
    """3-Mar was MARCH3 and 9-Sep was SEPT9, but 1-Mar may have been MARCH1 or MARC1."""
    if not _DATE.fullmatch(name):
        return name
    # A workbook stores the whole date. The first of a month may have come from a year, as in Sep-09.
    if whole := re.fullmatch(r"\d{4}-(03|09)-(?!01)(\d\d)", name):
        name = f"{whole[2]}-{'MAR' if whole[1] == '03' else 'SEP'}"
    return _DATED_GENES.get(name, "")


def _spellings(symbols: Iterable[str]) -> dict[str, str]:
    return {symbol.strip().upper(): symbol.strip() for symbol in sorted(symbols)}


def _current_symbols(
    symbols: set[str], ids: set[str], spellings: Iterable[str], organism: str
) -> dict[str, str]:
    """Approved symbols for the keys of human genes. Other organisms keep their own names."""
    if not may_be_human(organism):
        return {}
    # Mouse and rat symbols are written Tlr4. They follow human symbols, but not human aliases.
    capitalised = sum(name[:1].isupper() and name[1:].islower() for name in spellings)
    rodent = not organism and 2 * capitalised > len(symbols)
    direct = human_symbols(symbols | ids, ["symbol"])
    former = human_symbols(symbols - direct.keys(), ["former"])
    aliases = human_symbols(symbols - direct.keys() - former.keys(), [] if rodent else ["alias"])
    unknown = symbols - direct.keys() - former.keys() - aliases.keys()
    if not organism and 2 * len(symbols & direct.keys()) < len(unknown):
        return {name: symbol for name, symbol in direct.items() if is_id(name)}
    # An alias that stands beside the gene's own symbol means some other gene.
    present = {*(direct[name] for name in symbols & direct.keys()), *former.values()}
    others = former | {name: symbol for name, symbol in aliases.items() if symbol not in present}
    return direct | {name: symbol for name, symbol in others.items() if symbol != AMBIGUOUS}
