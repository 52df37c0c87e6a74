"""Which genes a study's rows are said to measure, by a platform's table or by their own names."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import listed
from robcov.studies import limits
from robcov.studies.genes.names import human_symbols, is_id, key
from robcov.studies.study import Study

# Headings without case or punctuation, the most trusted first.
SYMBOL_HEADINGS = (
    *("genesymbol", "genesymbols", "symbol", "hgncsymbol", "mgisymbol", "officialsymbol", "externalgenename"),
    *("ilmngene", "geneassignment", "identifier", "orf", "gene", "genename"),
)
ID_HEADINGS = (
    *("entrezgeneid", "entrezgene", "entrezid", "entrez", "geneid", "locuslinkid", "locuslink", "gene"),
    *("ensemblgeneid", "ensemblid", "ensembl"),
)
PROBE = re.compile(r".+_[as]t|ILMN_\d+|A_\d\d_P\d+|TC\d+\.\w+\.\d|AFFX.*|GI_\d+-[SAI]", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Platform:
    file: str
    accession: str
    genes: dict[str, tuple[str, str]]
    """The symbol and id of each probe, by its name in lower case."""


def heading(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def gene_columns(header: Sequence[str]) -> list[int]:
    return [at for at, name in enumerate(header) if heading(name) in (*SYMBOL_HEADINGS, *ID_HEADINGS)]


def symbols_and_ids(columns: dict[str, list[str]]) -> tuple[list[str] | None, list[str] | None]:
    """The best column of symbols and of ids, among columns under their `heading`."""

    def best(headings: Iterable[str], fits: Callable[[str], bool]) -> list[str] | None:
        for name in filter(columns.__contains__, headings):
            column = list(map(_assigned_genes, columns[name])) if name == "geneassignment" else columns[name]
            filled = [cell for cell in column if cell.strip("-")]
            some = [key(cell.split("/")[0]) for cell in filled[:: len(filled) // 200 + 1]]
            if some and 2 * sum(map(fits, some)) >= len(some):
                return column
        return None

    # "Gene name" may head symbols or descriptions, and "gene" symbols or ids.
    symbols = best(SYMBOL_HEADINGS, lambda name: not is_id(name) and " " not in name)
    return symbols, best((*ID_HEADINGS, "orf"), is_id)


def _assigned_genes(cell: str) -> str:
    """Affymetrix lists transcripts as `accession // symbol // ... /// accession // symbol // ...`."""
    records = (record.split(" // ") for record in cell.split(" /// "))
    return " /// ".join(dict.fromkeys(record[1] for record in records if len(record) > 1))


def platform_from_rows(
    file: str, accession: str, header: Sequence[str], rows: Iterable[Sequence[str]]
) -> Platform | None:
    """The probes of a table, which are in its ID column or else its first. None if it names no genes."""
    headings = [heading(name) for name in header]
    probe_at = next(
        (at for at, name in enumerate(headings) if re.fullmatch("id|idref|probe(set)?id", name)), 0
    )
    if len(header) == 2 and not gene_columns(header[1 - probe_at : 2 - probe_at]):
        headings[1 - probe_at] = "symbol"
    wanted = {headings[at]: at for at in reversed(gene_columns(headings)) if at != probe_at}
    columns: dict[str, list[str]] = {name: [] for name in wanted}
    probes = []
    for row in rows:
        if len(row) > probe_at and row[probe_at]:
            probes.append(row[probe_at].lower())
            limits.check_shape(file, 1, len(probes))
            for name, at in wanted.items():
                columns[name].append(row[at] if at < len(row) else "")
    symbols, ids = symbols_and_ids(columns)
    if symbols is None and ids is None:
        return None
    blank = [""] * len(probes)
    genes: dict[str, tuple[str, str]] = {}
    for probe, gene in zip(probes, zip(symbols or blank, ids or blank, strict=True), strict=True):
        # A probe that is listed again with another gene fits both.
        if (earlier := genes.setdefault(probe, gene)) != gene and len(earlier[0] + earlier[1]) < 1000:
            genes[probe] = f"{earlier[0]} /// {gene[0]}", f"{earlier[1]} /// {gene[1]}"
    return Platform(file, accession, genes)


def annotated(study: Study, platform: Platform) -> Study:
    rows = study.expression.columns.tolist()
    probes = [row.lower() for row in rows]
    probes = [probe if probe in platform.genes else key(probe).lower() for probe in probes]
    found = sum(probe in platform.genes for probe in probes)
    other = study.platform and platform.accession and study.platform != platform.accession
    # Platforms that number their probes share the numbers, but not what they mean.
    if not found or (other and (found < 0.9 * len(rows) or rows[0].isdigit())):
        raise RobcovError(
            f"{platform.file} does not describe the probes of {study.name} ({listed(rows, 2)}). Give the "
            f"table of {study.platform or 'its platform'}."
        )
    genes = [platform.genes.get(probe, ("", "")) for probe in probes]
    note = f"Took the probes' genes from {platform.file}, which lists {found:,} of the {len(rows):,} rows."
    return replace(study, annotation=pd.DataFrame(genes, rows, ["symbol", "id"]), notes=(*study.notes, note))


def gene_share(names: Sequence[str], *, numbers: bool) -> float:
    """The share of names that are approved symbols, Ensembl ids or, if `numbers`, human Entrez ids."""
    keys = [key(name.split("|")[0]) for name in names[:: len(names) // 2000 + 1]]
    known = human_symbols(keys, ["symbol", "former"])
    good = ((numbers and name in known) if name.isdigit() else is_id(name) or name in known for name in keys)
    return sum(good) / max(len(keys), 1)


def named_by(study: Study, symbols: Sequence[str], ids: Sequence[str] | None = None) -> Study:
    """The study with these names for its rows. `TP53|7157` gives a symbol and an id."""
    genes = [
        sorted(symbol.split("|"), key=lambda name: is_id(key(name)))
        if symbol.count("|") == 1
        else [symbol, own]
        for symbol, own in zip(symbols, ids or [""] * len(symbols), strict=True)
    ]
    return replace(study, annotation=pd.DataFrame(genes, study.expression.columns, ["symbol", "id"]))


def self_annotated(study: Study) -> Study:
    """Some GEO tables have genes for rows, and need no platform. Their numbers are never Entrez ids."""
    rows = study.expression.columns.tolist()
    needed = study.annotation is None and gene_share(rows, numbers=False) > 0.5
    return named_by(study, rows) if needed else study
