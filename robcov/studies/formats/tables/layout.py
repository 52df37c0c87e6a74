"""A user's table once it is read: which way round it is, and which columns are taken."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import brief, listed
from robcov.settings import Source
from robcov.studies import limits
from robcov.studies.formats import cells
from robcov.studies.formats.streams import DamagedFile, Input
from robcov.studies.formats.tables.body import REMARK, Body, read_body
from robcov.studies.formats.tables.column_roles import text_columns
from robcov.studies.formats.tables.headings import EVERY, pattern, selected, short_selection, unique_headings
from robcov.studies.formats.tables.orientation import GenesIn, orientation
from robcov.studies.formats.tables.rows import GctShape, Row, open_grid
from robcov.studies.formats.tables.sample_columns import Choice, choose_samples
from robcov.studies.formats.tables.sample_sheets import Sheet, match_sheet
from robcov.studies.genes.annotation import heading
from robcov.studies.study import ColumnFamily

TOTALS = {"total", "totals", "grandtotal", "sum", "mean", "average", "avg", "median", "stdev", "variance"}


@dataclass(frozen=True, eq=False)
class Table:
    body: Body
    headings: list[str]
    """As in the header, but unique."""
    name_at: int
    gene_at: int | None
    """The column that the user has said to name the genes."""
    head: list[Row]
    described: list[Row]
    """Rows under the header that give each column's group or unit."""
    gct: GctShape | None
    notes: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return self.body.text[self.name_at]

    @property
    def numeric(self) -> list[str]:
        return [self.headings[at] for at in self.body.value_at]

    def family(self, columns: list[str]) -> ColumnFamily:
        return ColumnFamily(tuple(columns), short_selection(self.numeric, columns))

    def genes_in(self, source: Source) -> GenesIn:
        if source.genes_in != "auto":
            return source.genes_in
        if self.gct or source.gene_column or set(source.sample_columns) - {EVERY}:
            return "rows"
        return orientation(
            self.body.file, self.body.header, self.headings[self.name_at], self.names, self.numeric
        )

    def samples(self, source: Source, sheet: Sheet | None) -> Choice:
        """The user decides, or else a GCT's second line, or else the columns themselves and a sheet."""
        if set(source.sample_columns) - {EVERY}:
            return Choice([selected(self.body.file, self.numeric, source.sample_columns)])
        if self.gct:
            return Choice([self.numeric])
        values = self.body.values
        choice = choose_samples(pd.DataFrame(values[:: len(values) // 500 + 1], columns=self.numeric))
        if source.sample_columns:
            return Choice([choice.possible or choice.families[0], *choice.families])
        return _with_sheet(choice, self.numeric, sheet) if sheet else choice


def _with_sheet(choice: Choice, numeric: list[str], sheet: Sheet) -> Choice:
    likeliest = choice.possible or choice.families[0]
    named = max(
        (list(match_sheet(sheet, each)[1]) for each in (choice.families[0], likeliest, numeric)), key=len
    )
    patterns, in_sheet = set(map(pattern, named)), set(named)
    absent = [name for name in likeliest if name not in in_sheet]
    if not named:
        return choice
    if choice.doubt and not any(pattern(name) in patterns or name in choice.families[0] for name in absent):
        return Choice([named, *choice.families])
    if 10 * len(absent) > len(likeliest):
        return Choice([named, likeliest], f"{sheet.file} has no row for {listed(absent)}")
    return choice if absent else Choice([named, *choice.families])


def read_table(file: Input, gene_column: str | None) -> Table:
    with open_grid(file) as grid:
        header, gct = grid.header, grid.gct
        limits.check_shape(file.name, 1, len(header))
        headings = unique_headings(header)
        if gene_column and gene_column not in headings:
            raise RobcovError(
                f"{file.name} has no column '{brief(gene_column)}'. Choose from: {listed(headings, 12)}."
            )
        gene_at = headings.index(gene_column) if gene_column else None
        declared = set() if gene_at is None else {gene_at}
        if gct:
            if len(header) != 1 + gct.about_genes + gct.samples:
                raise _belied(file.name, f"{gct.samples:,} samples", len(header) - 1 - gct.about_genes)
            late = [at for at, name in enumerate(header) if name == "Description" and at > gct.about_genes]
            declared |= {*range(1 + gct.about_genes - len(late)), *late}
            grid.head.extend(itertools.islice(grid.rest, min(gct.about_samples, limits.MAX_CHARACTERISTICS)))
            described = grid.head[: gct.about_samples]
        else:
            described = list(itertools.takewhile(lambda row: _is_words(row, len(header)), grid.head))
        head = grid.head[len(described) :]
        name_at, text_at = text_columns(file.name, header, head, declared)
        body = read_body(file.name, grid, head, text_at, name_at)
    if gct and len(body.values) != gct.rows:
        raise _belied(file.name, f"{gct.rows:,} rows", len(body.values))
    totals = _drop_totals_and_remarks(body, name_at)
    notes = grid.notes + (f"Left out the rows {listed(totals)}.",) * bool(totals)
    return Table(body, headings, name_at, gene_at, head, described, gct, notes)


def _belied(file: str, promised: str, found: int) -> DamagedFile:
    return DamagedFile.named(file, f"its second line promises {promised}, and it has {found:,}")


def _is_words(row: Row, width: int) -> bool:
    return len(row) >= width and not any(map(cells.is_number, row)) and sum(map(cells.is_word, row)) > 1


def _drop_totals_and_remarks(body: Body, name_at: int) -> list[str]:
    """Totals stand at either end of a table, and their names are returned. A remark has no numbers."""
    names = body.text[name_at]
    ends = sorted({*range(len(names))[:10], *range(len(names))[-10:]})
    totals = [row for row in ends if heading(names[row]) in TOTALS]
    gaps = np.flatnonzero(np.isnan(body.values[:, -1]))
    remarks = [row for row in gaps if REMARK.search(names[row]) and np.isnan(body.values[row]).all()]
    kept = np.ones(len(names), dtype=bool)
    kept[totals + remarks] = False
    if not kept.any():
        raise RobcovError(f"{body.file} has only summaries. Give a table of expression values.")
    if not kept.all():
        body.values = body.values[kept]
        body.text = {at: list(itertools.compress(column, kept)) for at, column in body.text.items()}
    return [names[row] for row in totals]
