"""A user's own table of expression, with genes in its rows or in its columns."""

import itertools
import re

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from robcov.errors import RobcovError
from robcov.messages import listed
from robcov.studies import limits
from robcov.studies.formats import cells
from robcov.studies.formats.metadata import sample_table
from robcov.studies.formats.streams import Input
from robcov.studies.formats.tables.body import Body, read_body
from robcov.studies.formats.tables.column_roles import column_roles
from robcov.studies.formats.tables.orientation import GenesIn, are_genes, orientation
from robcov.studies.formats.tables.rows import Row, open_grid
from robcov.studies.genes.annotation import gene_columns, heading, named_by, symbols_and_ids
from robcov.studies.study import Study, check_sample_names

# Headings of numbers that are not expression.
_SUMMARY = re.compile(
    r"(grand|row|col|column)?(totals?|sum|mean|average|avg|median|stdev|sd|variance)|basemean|aveexpr|"
    r"log2?(fc|foldchange)|foldchange|lfcse|logcpm|pvalue|padj|adjpval|qvalue|fdr"
)


def read_own_table(file: Input, genes_in: GenesIn = "auto") -> Study:
    with open_grid(file) as grid:
        header = grid.header
        limits.check_shape(file.name, 1, len(header))
        # Rows of words under the header give each column's group or unit.
        described = list(itertools.takewhile(lambda row: _is_words(row, len(header)), grid.head))
        head = grid.head[len(described) :]
        roles = column_roles(file.name, header, head)
        name_at, body = roles.name, read_body(file.name, grid, head, roles)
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


def _without_summaries(file: str, header: Row, name_at: int, body: Body) -> tuple[Body, list[str]]:
    """Leave out totals and the like, whose names are returned, and empty rows and columns with no name."""

    def wanted(names: list[str], empty: ArrayLike) -> list[bool]:
        pairs = zip(names, np.asarray(empty), strict=True)
        return [not (_SUMMARY.fullmatch(heading(name)) if name else blank) for name, blank in pairs]

    gaps = np.isnan(body.values)
    row_names, column_names = body.text[name_at], [header[at] for at in body.value_at]
    rows, columns = wanted(row_names, gaps.all(axis=1)), wanted(column_names, gaps.all(axis=0))
    if "" in itertools.compress(column_names, columns):
        raise RobcovError(f"A column of numbers in {file} has no name. Name it, or remove it.")
    if not (any(rows) and any(columns)):
        raise RobcovError(f"{file} has only summaries. Give a table of expression values.")
    if all(rows + columns):
        return body, []
    text = {at: list(itertools.compress(column, rows)) for at, column in body.text.items()}
    kept = Body(text, list(itertools.compress(body.value_at, columns)), body.values[np.ix_(rows, columns)])
    return kept, [
        name for name, keep in zip(row_names + column_names, rows + columns, strict=True) if name and not keep
    ]


def _is_words(row: Row, width: int) -> bool:
    return len(row) >= width and not any(map(cells.is_number, row)) and sum(map(cells.is_word, row)) > 1
