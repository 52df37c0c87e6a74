"""A user's own table of expression, with genes in its rows or in its columns."""

import itertools
import re
from array import array
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from robcov.errors import RobcovError
from robcov.studies import cells, limits
from robcov.studies.annotation import gene_columns, gene_share, heading, named_by, symbols_and_ids
from robcov.studies.grids import Grid, Row, open_grid, stripped
from robcov.studies.metadata import sample_table
from robcov.studies.orientation import ABOUT_SAMPLES, SAMPLE_NAME, GenesIn, are_genes, orientation
from robcov.studies.scales import Values
from robcov.studies.streams import DamagedFile, Input
from robcov.studies.study import Study, check_sample_names
from robcov.studies.wording import brief, listed

# Headings of numbers that are not expression.
_SUMMARY = re.compile(
    r"(grand|row|col|column)?(totals?|sum|mean|average|avg|median|stdev|sd|variance)|basemean|aveexpr|"
    r"log2?(fc|foldchange)|foldchange|lfcse|logcpm|pvalue|padj|adjpval|qvalue|fdr"
)
_ABOUT_GENES = re.compile(
    r"chr|chrom(osome)?(name)?|(gene)?(start|end)(position)?|strand|(gene|effective)?length|width"
)
_ROW_NAMES = re.compile(r"id|idref|probe(set)?(id)?|name|rownames?")


@dataclass(frozen=True, eq=False)
class _Body:
    """What stands under a header, by the columns' positions."""

    text: dict[int, list[str]]
    value_at: list[int]
    values: Values


def read_own_table(file: Input, genes_in: GenesIn = "auto") -> Study:
    with open_grid(file) as grid:
        header = grid.header
        limits.check_shape(file.name, 1, len(header))
        # Rows of words under the header give each column's group or unit.
        described = list(itertools.takewhile(lambda row: _is_words(row, len(header)), grid.head))
        name_at, text_at, value_at = _column_roles(file.name, header, grid.head[len(described) :])
        body = _read_rows(file.name, grid, len(described), name_at, text_at, value_at)
    body, ignored = _without_summaries(file.name, header, name_at, body)
    row_names, column_names = body.text[name_at], [header[at] for at in body.value_at]
    others = [at for at in body.text if at != name_at and header[at]]
    if genes_in == "auto":
        genes_in = orientation(file.name, header, header[name_at], row_names, column_names)

    if genes_in == "rows":
        genes, samples, values = row_names, column_names, body.values.T
        symbols, ids = symbols_and_ids({heading(header[at]): column for at, column in body.text.items()})
        pairs = [[(row[name_at] or "group", row[at]) for row in described] for at in body.value_at]
        ignored += [header[at] for at in others if not gene_columns([header[at]])]
    else:
        genes, samples, values, symbols, ids = column_names, row_names, body.values, None, None
        pairs = [[(header[at], body.text[at][row]) for at in others] for row in range(len(samples))]
    check_sample_names(file.name, samples)
    limits.check_shape(file.name, len(samples), len(genes))
    table = sample_table(file.name, dict(zip(samples, pairs, strict=True)))
    notes = [*grid.notes, f"Read {file.name} with genes in its {genes_in}."]
    if ignored:
        notes.append(f"Ignored what is not expression: {listed(ignored)}.")
    expression = pd.DataFrame(values, table.index, genes, copy=False)
    study = Study(file.name, expression, table, title=file.name, notes=tuple(notes))
    symbols = symbols or (genes if are_genes(genes) else ids)
    return named_by(study, symbols, ids) if symbols else study


def _without_summaries(file: str, header: Row, name_at: int, body: _Body) -> tuple[_Body, list[str]]:
    """Leave out totals and the like, whose names are returned, and empty rows and columns with no name."""

    def wanted(names: list[str], empty: ArrayLike) -> list[bool]:
        pairs = zip(names, np.asarray(empty), strict=True)
        return [not (_SUMMARY.fullmatch(heading(name)) if name else blank) for name, blank in pairs]

    gaps, row_names, column_names = (
        np.isnan(body.values),
        body.text[name_at],
        [header[at] for at in body.value_at],
    )
    rows, columns = wanted(row_names, gaps.all(axis=1)), wanted(column_names, gaps.all(axis=0))
    if "" in itertools.compress(column_names, columns):
        raise RobcovError(f"A column of numbers in {file} has no name. Name it, or remove it.")
    if not (any(rows) and any(columns)):
        raise RobcovError(f"{file} has only summaries. Give a table of expression values.")
    if all(rows + columns):
        return body, []
    text = {at: list(itertools.compress(column, rows)) for at, column in body.text.items()}
    kept = _Body(text, list(itertools.compress(body.value_at, columns)), body.values[np.ix_(rows, columns)])
    return kept, [
        name for name, keep in zip(row_names + column_names, rows + columns, strict=True) if name and not keep
    ]


def _is_words(row: Row, width: int) -> bool:
    words = sum(cells.number(cell) is None and not cells.is_number(cell) for cell in row)
    return len(row) >= width and words > 1 and not any(map(cells.is_number, row))


def _column_roles(file: str, header: Row, head: list[Row]) -> tuple[int, list[int], list[int]]:
    """The column that names the rows, all columns of text, and the columns of values."""
    head = [row + [""] * (len(header) - len(row)) for row in head if sum(map(bool, row)) > 1]
    if not head:
        raise RobcovError(f"{file} has no rows of numbers. Give a table of expression values.")
    headings = [heading(name) for name in header]
    columns = [[cell for cell in column if cell] for column in zip(*head, strict=False)][: len(header)]
    labelled = set(gene_columns(header))
    text_at, wordy = [], set()
    for at, (name, column) in enumerate(zip(headings, columns, strict=True)):
        some = column[:: len(column) // 20 + 1]
        if 2 * sum(cells.number(cell) is None and not cells.is_number(cell) for cell in some) > len(some):
            wordy.add(at)
        known = at in labelled or any(
            rule.fullmatch(name) for rule in (_ABOUT_GENES, ABOUT_SAMPLES, _ROW_NAMES)
        )
        if known or at in wordy or (at == 0 and not name):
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
        if not numbered or SAMPLE_NAME.fullmatch(header[0]):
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
) -> _Body:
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
    return _Body(columns, value_at, np.frombuffer(values).reshape(-1, len(value_at)))
