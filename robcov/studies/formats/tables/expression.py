"""A study from a user's own table of expression, with genes in its rows or in its columns."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import brief, counted, listed
from robcov.settings import Source
from robcov.studies import limits
from robcov.studies.formats import cells
from robcov.studies.formats.metadata import sample_table
from robcov.studies.formats.streams import Input
from robcov.studies.formats.tables.headings import shared_ends
from robcov.studies.formats.tables.layout import TOTALS, Table, read_table
from robcov.studies.formats.tables.orientation import are_genes
from robcov.studies.formats.tables.sample_sheets import Sheet
from robcov.studies.genes.annotation import gene_share, heading, named_by, symbol_and_id_columns
from robcov.studies.genes.names import is_id, key
from robcov.studies.preparation.normalisation import Values
from robcov.studies.study import Study, UnclearColumns, check_sample_names


def read_own_table(file: Input, source: Source, sheet: Sheet | None = None) -> Study:
    """`source` says how the table is laid out, as far as the user has."""
    table = read_table(file, source.gene_column)
    if table.genes_in(source) == "columns":
        return _genes_in_columns(table)
    choice = table.samples(source, sheet)
    if choice.doubt:
        cause = f"It is not clear which columns of {file.name} are samples: {choice.doubt}."
        raise UnclearColumns(cause, tuple(map(table.family, choice.families)))
    return _genes_in_rows(table, set(choice.families[0]))


def gene_and_id_columns(table: Table) -> tuple[int, int | None]:
    """The column that names the genes, and any other that has their ids."""
    text = table.body.text
    symbol_at, id_at = symbol_and_id_columns(table.body.header, text)
    if id_at is None and symbol_at is not None and is_id(key(table.names[0])) and are_genes(table.names):
        id_at = table.name_at
    by_names = table.name_at if id_at is None or gene_share(table.names, numbers=False) > 0.5 else id_at
    gene_at = next(at for at in (table.gene_at, symbol_at, by_names) if at is not None)
    return gene_at, None if id_at == gene_at else id_at


def _genes_in_rows(table: Table, samples: set[str]) -> Study:
    body, (gene_at, id_at) = table.body, gene_and_id_columns(table)
    taken = [at for at in body.value_at if table.headings[at] in samples]
    rows, symbols = table.names, body.text[gene_at]
    named = gene_at not in (table.name_at, table.gene_at) or are_genes(symbols)
    if not named:
        rows = symbols  # probes, for a platform to name
    elif id_at is None and gene_at != table.name_at and are_genes(rows):
        symbols = [row if cells.is_gap(symbol) else symbol for symbol, row in zip(symbols, rows, strict=True)]
    pairs = [
        [(row[0] or row[table.name_at] or "group", row[at]) for row in table.described if row[at:]]
        for at in taken
    ]
    names = [body.header[at] for at in taken]
    notes = [
        f"Read {body.file} with genes in its rows, named in the column '{brief(table.headings[gene_at])}'.",
        f"Took {counted(len(taken), 'column')} as samples: {listed(names)}.",
    ]
    if left := [name for name in table.numeric if name not in samples]:
        notes.append(f"Left out {counted(len(left), 'other column')} of numbers: {listed(left, 12)}.")
    values, labels = _values(table, taken), " ".join([body.header[table.name_at], *shared_ends(names)])
    if proteins := re.search(r"(?i)\blfq|\bibaq|^(majority |pg.)?protein.?(ids|group)", labels):
        values[values == 0] = np.nan
        notes.append("Took zeros to be proteins that were not measured.")
    study = _study(table, taken, values.T, names, pairs, rows, notes)
    if proteins or re.search("(?i)signal|intensity", labels):
        study = replace(study, assay="array")  # whole numbers, perhaps, but no counts
    ids = None if id_at is None else body.text[id_at]
    if ids and not named:
        return named_by(study, ids)
    return named_by(study, symbols, ids) if named else study


def _genes_in_columns(table: Table) -> Study:
    body, header = table.body, table.body.header
    # Among human or mouse symbols, a phrase such as "follow-up months" says something about the samples.
    symbols = gene_share(table.numeric, numbers=False) > 0.7
    phrases = [at for at in body.value_at if symbols and re.fullmatch(r"[a-z]+|\D+[ _]\D+", header[at])]
    about = {at for at in phrases if not gene_share([header[at]], numbers=False)}
    taken = [at for at in body.value_at if at not in about and heading(header[at]) not in TOTALS]
    if not taken:
        raise RobcovError(f"{body.file} has only summaries. Give a table of expression values.")
    text = {at: column for at, column in body.text.items() if at != table.name_at and header[at]}
    text |= {
        at: [f"{each:.15g}" for each in _values(table, [at])[:, 0]] for at in sorted(about - {*body.words})
    }
    pairs = [[(header[at], column[row]) for at, column in text.items()] for row in range(len(table.names))]
    genes, notes = [header[at] for at in taken], [f"Read {body.file} with genes in its columns."]
    study = _study(table, taken, _values(table, taken), table.names, pairs, genes, notes)
    return named_by(study, genes) if are_genes(genes) else study


def _values(table: Table, taken: list[int]) -> Values:
    values, places = table.body.values, np.searchsorted(table.body.value_at, taken)
    return values if len(places) == values.shape[1] else values[:, places]


def _study(
    table: Table,
    taken: list[int],
    values: Values,
    samples: list[str],
    pairs: list[list[tuple[str, str]]],
    genes: list[str],
    notes: list[str],
) -> Study:
    file = table.body.file
    warnings = table.body.check(taken, table.names[-1])
    if not all(table.body.header[at] for at in taken):
        raise RobcovError(f"A column of numbers in {file} has no name. Name it, or remove it.")
    check_sample_names(file, samples)
    limits.check_shape(file, len(samples), len(genes))
    about = sample_table(file, dict(zip(samples, pairs, strict=True)))
    expression = pd.DataFrame(values, about.index, genes, copy=False)
    return Study(file, expression, about, title=file, notes=(*table.notes, *notes), warnings=warnings)
