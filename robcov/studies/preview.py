"""A look at a user's table before it is analysed: its first rows, and which columns would be taken."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from robcov.errors import RobcovError
from robcov.settings import File, Files, Source
from robcov.studies.formats.reading import kind_of, read_sample_sheet
from robcov.studies.formats.streams import given
from robcov.studies.formats.tables.expression import gene_and_id_columns
from robcov.studies.formats.tables.headings import short_selection
from robcov.studies.formats.tables.layout import read_table
from robcov.studies.formats.tables.orientation import GenesIn
from robcov.studies.study import ColumnFamily

_ROWS = 8


@dataclass(frozen=True, eq=False)
class TablePreview:
    """Columns are named by the headings of `rows`. Their roles are those with genes in the rows."""

    rows: pd.DataFrame
    genes_in: GenesIn
    """It is "auto" if the table does not tell."""
    gene_column: str
    gene_choices: tuple[str, ...]
    sample_columns: tuple[str, ...]
    sample_choices: tuple[str, ...]
    families: tuple[ColumnFamily, ...]
    doubt: str
    """Why the user has to choose, if they do."""

    def selection(self, headings: Iterable[str]) -> tuple[str, ...]:
        """A short `Source.sample_columns` for these headings."""
        wanted = set(headings)
        return short_selection(
            list(self.sample_choices), [name for name in self.sample_choices if name in wanted]
        )


def preview_table(source: Source, files: Files | None) -> TablePreview | None:
    """None unless the study is a table of the user's own."""
    if not isinstance(source.study, File) or kind_of(file := given(source.study, files)) != "table":
        return None
    table = read_table(file, source.gene_column)
    genes_in: GenesIn = "auto"
    with suppress(RobcovError):
        genes_in = table.genes_in(source)
    sheet = read_sample_sheet(given(source.sample_sheet, files)) if source.sample_sheet else None
    choice = None if genes_in == "columns" else table.samples(source, sheet)
    doubt = f"It is not clear which columns are samples: {choice.doubt}." if choice and choice.doubt else ""
    width, families = len(table.headings), choice.families if choice else []
    return TablePreview(
        rows=pd.DataFrame(
            [(row + [""] * width)[:width] for row in table.head[:_ROWS]], columns=table.headings
        ),
        genes_in=genes_in,
        gene_column=table.headings[gene_and_id_columns(table)[0]],
        gene_choices=tuple(table.headings[at] for at in table.body.text),
        sample_columns=tuple(families[0]) if families else (),
        sample_choices=tuple(table.numeric),
        families=tuple(dict.fromkeys(map(table.family, families))),
        doubt="It is not clear whether the genes are the rows or the columns."
        if genes_in == "auto"
        else doubt,
    )
