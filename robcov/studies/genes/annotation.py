"""Which genes a study's rows are said to measure, by a platform's table or by their own names."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import listed
from robcov.studies.genes.names import human_symbols, is_id, key
from robcov.studies.study import Study

# Headings without case or punctuation, the most trusted first.
SYMBOL_HEADINGS = (
    *("genesymbol", "genesymbols", "symbol", "hgncsymbol", "mgisymbol", "officialsymbol", "externalgenename"),
    *("ilmngene", "identifier", "orf", "gene", "genename"),
    *("genesym", "genes", "genenames", "pggenes"),
)
ID_HEADINGS = (
    *(
        "entrezgeneid",
        "entrezgene",
        "entrezid",
        "entrez",
        "geneid",
        "ncbigeneid",
        "locuslinkid",
        "locuslink",
        "gene",
    ),
    *("ensemblgeneid", "ensemblid", "ensembl", "geneids"),
)
PROBE = re.compile(r".+_[as]t|ILMN_\d+|A_\d\d_P\d+|TC\d+\.\w+\.\d|AFFX.*|GI_\d+-[SAI]", re.IGNORECASE)
_ENSEMBL = r"ENS[A-Z]*G\d+(?:\.\d+)?"
_COMPOUND = re.compile(
    rf"([^|]+)\|([^|]+)|(\S+) ?\((\d+|{_ENSEMBL})\)|(\S+)[_: -]({_ENSEMBL})|"
    rf"({_ENSEMBL})[_: -]+(?!at$|PAR_Y$)\(?([A-Za-z][^\s()]*)\)?"
)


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


def symbol_and_id_columns(
    header: Sequence[str], columns: Mapping[int, list[str]]
) -> tuple[int | None, int | None]:
    """The best column of symbols and of ids. Under an unknown heading, human symbols show themselves."""
    some = {at: _some_names(column) for at, column in columns.items()}
    by_heading = {heading(header[at]): at for at in reversed(list(columns)) if some[at]}

    def best(headings: Iterable[str], fits: Callable[[str], bool]) -> int | None:
        found = (by_heading[name] for name in headings if name in by_heading)
        return next((at for at in found if 2 * sum(map(fits, some[at])) >= len(some[at])), None)

    # "Gene name" may head symbols or descriptions, and "gene" symbols or ids.
    symbol_at = best(SYMBOL_HEADINGS, lambda name: not is_id(name) and " " not in name)
    if symbol_at is None:
        known = {at: len(human_symbols([n for n in some[at] if not is_id(n)], ["symbol"])) for at in some}
        symbol_at = max(
            (at for at in known if known[at] > max(4, 0.4 * len(some[at]))),
            key=known.__getitem__,
            default=None,
        )
    return symbol_at, best((*ID_HEADINGS, "orf"), is_id)


def symbols_and_ids(
    header: Sequence[str], columns: Mapping[int, list[str]]
) -> tuple[list[str] | None, list[str] | None]:
    symbol_at, id_at = symbol_and_id_columns(header, columns)
    return None if symbol_at is None else columns[symbol_at], None if id_at is None else columns[id_at]


def _some_names(column: list[str]) -> list[str]:
    filled = [cell for cell in column[:: len(column) // 2000 + 1] if cell.strip("-")]
    return [key(re.split("[/;]", symbol_and_id(cell)[0])[0]) for cell in filled[:: len(filled) // 100 + 1]]


def symbol_and_id(name: str) -> tuple[str, str]:
    """The parts of `TLR4|7099`, `TLR4 (7099)` or `ENSG00000136869_TLR4`. Any other name comes back whole."""
    if match := _COMPOUND.fullmatch(name):
        symbol, number = sorted(filter(None, match.groups()), key=lambda part: is_id(key(part)))
        return symbol, number
    return name, ""


def are_brainarray(names: Sequence[str]) -> bool:
    """Brainarray calls a gene's probes `7099_at` after its Entrez id. Affymetrix's own numbers run on."""
    some = [name for name in names[:: len(names) // 500 + 1] if not name.startswith("AFFX")]
    if some and all(name.endswith("_at") and is_id(key(name)) for name in some):
        return True
    if not (some and all(re.fullmatch(r"[0-9]{1,12}_at", name) for name in some)):
        return False
    numbers = [int(name[:-3]) for name in some]
    spread = max(numbers) - min(numbers) > 2 * len(names)
    return spread and gene_share(list(map(str, numbers)), numbers=True) > 0.9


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
    keys = [key(symbol_and_id(name)[0]) for name in names[:: len(names) // 500 + 1]]
    known = human_symbols(keys, ["symbol", "former"])
    good = ((numbers and name in known) if name.isdigit() else is_id(name) or name in known for name in keys)
    return sum(good) / max(len(keys), 1)


def named_by(study: Study, symbols: Sequence[str], ids: Sequence[str] | None = None) -> Study:
    """The study with these names for its rows. `TP53|7157` gives a symbol and an id."""
    symbols, ids = list(symbols), list(ids or [""] * len(symbols))
    if are_brainarray(symbols):
        symbols = [name.removesuffix("_at") for name in symbols]
    elif any(map(_COMPOUND.fullmatch, symbols[:: len(symbols) // 500 + 1])):
        parts = list(map(symbol_and_id, symbols))
        symbols, ids = (
            [part[0] for part in parts],
            [part[1] or own for part, own in zip(parts, ids, strict=True)],
        )
    return replace(study, annotation=pd.DataFrame({"symbol": symbols, "id": ids}, study.expression.columns))


def self_annotated(study: Study) -> Study:
    """Some GEO tables have genes for rows, and need no platform. Their numbers are never Entrez ids."""
    rows = study.expression.columns.tolist()
    needed = study.annotation is None and gene_share(rows, numbers=False) > 0.5
    return named_by(study, rows) if needed else study
