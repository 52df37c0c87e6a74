"""A user's own table of expression, with genes in its rows or in its columns."""

import itertools
import re
from array import array
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from robcov.errors import RobcovError
from robcov.studies import cells, limits
from robcov.studies.annotation import PROBE, gene_columns, gene_share, heading, named_by, symbols_and_ids
from robcov.studies.grids import Grid, Row, open_grid, stripped
from robcov.studies.metadata import sample_table
from robcov.studies.scales import Values
from robcov.studies.streams import DamagedFile, Input
from robcov.studies.study import Study, check_sample_names
from robcov.studies.wording import brief, listed

GenesIn = Literal["auto", "rows", "columns"]

# Headings of numbers that are not expression.
_SUMMARY = re.compile(
    r"(grand|row|col|column)?(totals?|sum|mean|average|avg|median|stdev|sd|variance)|basemean|aveexpr|"
    r"log2?(fc|foldchange)|foldchange|lfcse|logcpm|pvalue|padj|adjpval|qvalue|fdr"
)
_ABOUT_GENES = re.compile(
    r"chr|chrom(osome)?(name)?|(gene)?(start|end)(position)?|strand|(gene|effective)?length|width"
)
_ABOUT_SAMPLES = re.compile(
    r"(age|batch|sex|gender|group|class|label|condition|status|treatment|time(point)?|days?|hours?|weeks?|dose|"
    r"weight|height|bmi|rin|stage|grade|replicate|plate|lane|run|subject|patient|donor|individual|sample)"
    r"(id|no|number|years|name)?"
)
_ROW_NAMES = re.compile(r"id|idref|probe(set)?(id)?|name|rownames?")
_GENE_NAME = re.compile(r"(gene|probe|g)[ _.-]?\d+", re.IGNORECASE)
_SAMPLE_NAME = re.compile(
    r"GSM\d+.*|[SED]RR\d+.*|TCGA.*|.*\.(bam|cel)|(sample|patient|subject|s)[ _.-]?\d+", re.I
)


def read_own_table(file: Input, genes_in: GenesIn = "auto") -> Study:
    with open_grid(file) as grid:
        header, headings = grid.header, [heading(name) for name in grid.header]
        limits.check_shape(file.name, 1, len(header))
        # Rows of words under the header give each column's group or unit.
        described = list(itertools.takewhile(lambda row: _is_words(row, len(header)), grid.head))
        head = [row + [""] * (len(header) - len(row)) for row in grid.head[len(described) :]]
        head = [row for row in head if sum(map(bool, row)) > 1]
        if not head:
            raise RobcovError(f"{file.name} has no rows of numbers. Give a table of expression values.")
        name_at, text_at, value_at = _column_roles(file.name, header, head)
        columns, values = _read_rows(file.name, grid, len(described), name_at, text_at, value_at)

    names, column_names = columns[name_at], [header[at] for at in value_at]
    measured = ~np.isnan(values).all(axis=1)
    keep_rows = [
        not _SUMMARY.fullmatch(heading(name)) if name else has
        for name, has in zip(names, measured, strict=True)
    ]
    keep_columns = [bool(name) and not _SUMMARY.fullmatch(heading(name)) for name in column_names]
    if any(
        not name and not np.isnan(column).all() for name, column in zip(column_names, values.T, strict=True)
    ):
        raise RobcovError(f"A column of numbers in {file.name} has no name. Name it, or remove it.")
    ignored = [
        name for name, kept in zip(names + column_names, keep_rows + keep_columns, strict=True) if not kept
    ]
    if ignored:
        values = values[np.ix_(keep_rows, keep_columns)]
        columns = {at: list(itertools.compress(column, keep_rows)) for at, column in columns.items()}
        names, value_at = columns[name_at], list(itertools.compress(value_at, keep_columns))
        column_names = [header[at] for at in value_at]
    if not values.size:
        raise RobcovError(f"{file.name} has no rows of numbers. Give a table of expression values.")
    if genes_in == "auto":
        genes_in = _orientation(file.name, header, name_at, columns, column_names)

    pairs: list[list[tuple[str, str]]]
    if genes_in == "rows":
        genes, samples, values = names, column_names, values.T
        symbols, ids = symbols_and_ids({headings[at]: column for at, column in columns.items()})
        pairs = [[(row[name_at] or "group", row[at]) for row in described] for at in value_at]
    else:
        genes, samples, symbols, ids = column_names, names, None, None
        others = [at for at in columns if at != name_at and header[at]]
        pairs = [[(header[at], columns[at][row]) for at in others] for row in range(len(names))]
    check_sample_names(file.name, samples)
    limits.check_shape(file.name, len(samples), len(genes))
    table = sample_table(file.name, dict(zip(samples, pairs, strict=True)))
    notes = [*grid.notes, f"Read {file.name} with genes in its {genes_in}."]
    if any(ignored):
        notes.append(f"Ignored what is not expression: {listed(filter(None, ignored))}.")
    study = Study(file.name, pd.DataFrame(values, table.index, genes, copy=False), table, title=file.name)
    study = replace(study, notes=tuple(notes))
    return named_by(study, symbols or ids or genes, ids) if symbols or ids or _are_genes(genes) else study


def _is_words(row: Row, width: int) -> bool:
    words = sum(cells.number(cell) is None and not cells.is_number(cell) for cell in row)
    return len(row) >= width and words > 1 and not any(map(cells.is_number, row))


def _column_roles(file: str, header: Row, head: list[Row]) -> tuple[int, list[int], list[int]]:
    """The column that names the rows, all columns of text, and the columns of values."""
    headings = [heading(name) for name in header]
    columns = [[cell for cell in column if cell] for column in zip(*head, strict=False)][: len(header)]
    labelled = set(gene_columns(header))
    text_at, wordy = [], []
    for at, (name, column) in enumerate(zip(headings, columns, strict=True)):
        some = column[:: len(column) // 20 + 1]
        if 2 * sum(cells.number(cell) is None and not cells.is_number(cell) for cell in some) > len(some):
            wordy.append(at)
        known = at in labelled or any(
            rule.fullmatch(name) for rule in (_ABOUT_GENES, _ABOUT_SAMPLES, _ROW_NAMES)
        )
        if known or wordy[-1:] == [at] or (at == 0 and not name):
            text_at.append(at)

    def fitness(at: int) -> tuple[bool, ...]:
        names = (
            at in labelled or bool(_ROW_NAMES.fullmatch(headings[at])) or headings[at].startswith("sample")
        )
        counter = not header[at] and columns[at][:3] in (["0", "1", "2"], ["1", "2", "3"])
        distinct = len(set(columns[at])) > 0.6 * len(head)
        return distinct, not counter, at == 0 or names, at == 0 or at in wordy

    name_at = max(text_at, key=fitness, default=0)
    if not (text_at and fitness(name_at)[0]) and 0 not in text_at:
        # Whole numbers under some other heading can be ids, if they do not repeat.
        numbered = all(map(str.isdigit, columns[0])) and len(set(columns[0])) == len(head)
        if not numbered or _SAMPLE_NAME.fullmatch(header[0]):
            raise RobcovError(f"{file} has no column of gene or sample names. Add one as its first column.")
        name_at, text_at = 0, [0, *text_at]
    value_at = sorted(set(range(len(header))) - set(text_at))
    names = [header[at] for at in value_at]
    fractions = sum(cells.is_number(name) and not name.isdigit() for name in names)
    if (
        names
        and all(map(cells.is_number, names))
        and (fractions or gene_share([header[name_at]], numbers=False))
    ):
        raise RobcovError(f"{file} has no header: its first row holds numbers. Add a row of column names.")
    if not names:
        raise RobcovError(f"{file} has no columns of numbers. Give a table of expression values.")
    return name_at, text_at, value_at


def _read_rows(
    file: str, grid: Grid, skipped: int, name_at: int, text_at: list[int], value_at: list[int]
) -> tuple[dict[int, list[str]], Values]:
    """The columns of text, and rows × values."""
    header, head = grid.header, grid.head[skipped:]
    first_cells = (row[at] for row in head[:100] for at in value_at[:100] if at < len(row))
    decimal = cells.decimal_mark(file, first_cells, "," if grid.delimiter == ";" else None)
    columns: dict[int, list[str]] = {at: [] for at in text_at}
    values = array("d")
    run = slice(value_at[0], value_at[-1] + 1) if value_at[-1] - value_at[0] < len(value_at) else None
    for row in itertools.chain(head, grid.rest):
        if len(row) != len(header) or not row[0] or not row[-1]:
            row = stripped(row)
            if not any(row) or (not any(row[1:]) and re.search(r"^[#`]|\s", row[0])):
                continue  # a blank row, or a remark
            if len(row) < len(header) or any(map(cells.is_number, row[len(header) :])):
                sign = f"row '{brief(row[0])}' has {len(row):,} cells under {len(header):,} headings"
                raise DamagedFile.named(file, sign)
        texts = row[run] if run else [row[at] for at in value_at]
        try:
            if decimal != "." or "_" in "".join(texts):
                raise ValueError
            values.fromlist(list(map(float, texts)))
        except ValueError:
            for at, text in zip(value_at, texts, strict=True):
                if (value := cells.number(text, decimal)) is None:
                    raise cells.not_a_number(file, text, row[name_at], header[at]) from None
                values.append(value)
        for at, text in zip(text_at, stripped(row[at] for at in text_at), strict=True):
            columns[at].append(text)
        limits.check_shape(file, *sorted((len(value_at), len(columns[name_at]))))
    return columns, np.frombuffer(values).reshape(-1, len(value_at))


def _is_counter(names: list[str]) -> bool:
    """Whether names are nearly consecutive numbers, as those of rows, samples and some probes are."""
    if not all(name.isdecimal() and len(name) < 15 for name in names):
        return False
    numbers = [int(name) for name in names]
    return max(numbers) - min(numbers) < 1.5 * len(numbers)


def _are_genes(names: list[str]) -> bool:
    """Names are taken as genes, of whatever organism, unless they look like those of probes."""
    if 2 * sum(name.isdigit() for name in names) > len(names):
        return not _is_counter(names) and gene_share(names, numbers=True) > 0.6
    return 2 * sum(bool(PROBE.fullmatch(name)) for name in names) < len(names)


def _gene_likeness(names: list[str]) -> float:
    """From 1 if all names are those of genes or probes to -1 if all are those of samples."""
    some = names[:: len(names) // 2000 + 1]
    made_up = sum(bool(PROBE.fullmatch(name) or _GENE_NAME.fullmatch(name)) for name in some) / len(some)
    samples = sum(bool(_SAMPLE_NAME.fullmatch(name)) for name in some) / len(some)
    # C1, C2, F2 and T are genes, but far more often samples.
    telling = [name if len(name) > 2 else "" for name in some]
    symbols, with_ids = (gene_share(telling, numbers=numbers) for numbers in (False, not _is_counter(names)))
    return max(made_up, (symbols + with_ids) / 2) - samples


def _orientation(
    file: str, header: Row, name_at: int, columns: dict[int, list[str]], column_names: Row
) -> GenesIn:
    names, corner = columns[name_at], heading(header[name_at])
    lean = _gene_likeness(names) - _gene_likeness(column_names)
    if abs(lean) > 0.25:
        return "rows" if lean > 0 else "columns"
    if gene_columns(header) or corner.startswith(("gene", "probe", "idref", "transcript")):
        return "rows"
    if _ABOUT_SAMPLES.fullmatch(corner):
        return "columns"
    fewer, more = sorted((len(names), len(column_names)))
    if more >= max(1000, 5 * fewer):
        return "rows" if len(names) == more else "columns"
    raise RobcovError(
        f"It is not clear whether the genes of {file} are its rows ({listed(names, 2)}) or its columns "
        f"({listed(column_names, 2)}). Say where the genes are, or head the first column 'gene' or 'sample'."
    )
