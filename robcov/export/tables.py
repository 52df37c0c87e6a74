"""Tables for spreadsheets and for reading. Names from users' files stay text in each."""

import io
from collections.abc import Mapping
from datetime import datetime

import numpy as np
import pandas as pd

from robcov.estimators.network import Network
from robcov.networks.analysis import Analysis
from robcov.networks.counts import counts_table

FORMULA_SIGNS = ("=", "+", "-", "@")
EQUAL = "Equal tuning parameters"


def covariance_networks(analysis: Analysis) -> list[Network]:
    return [analysis.covariance_network(method) for method in analysis.settings.methods]


def counts_tables(analysis: Analysis, covariance: bool = False) -> dict[str, pd.DataFrame]:
    """The halves of Table 3, by title. At a given λ they are one."""
    tuning = analysis.settings.tuning
    if tuning.lam is not None:
        tables = {f"Connections at lambda = {tuning.lam:g}": analysis.counts}
    else:
        title = f"Top {tuning.edges} connections" if tuning.edges else "Connections chosen from the data"
        tables = {title: analysis.counts, EQUAL: analysis.counts_equal_lambda}
    if covariance:
        tables["Thresholded covariance"] = counts_table(covariance_networks(analysis), analysis.membership)
    return {title: table for title, table in tables.items() if len(table)}


def readable(counts: pd.DataFrame) -> pd.DataFrame:
    """A table of counts as text."""
    formats = {"within_share": "{:.0%}", "chance_share": "{:.0%}", "lam": "{:.3f}"}
    text = {
        name: ["-" if pd.isna(value) else formats.get(str(name), "{}").format(value) for value in column]
        for name, column in counts.items()
    }
    return pd.DataFrame(text).rename(columns=lambda name: name.replace("lam", "lambda").replace("_", " "))


def _inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_SIGNS) else cell


def csv_bytes(table: pd.DataFrame) -> bytes:
    table = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map(_inert)
    # CRLF is the standard's, and makes the writer quote either kind of line break inside a name.
    return table.rename(columns=_inert).to_csv(index=False, lineterminator="\r\n").encode()


def workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """One sheet a table, with typed cells: a spreadsheet would read MARCH1 in a CSV file as a date."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # equal results give equal bytes
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            sheet = book.add_worksheet(name[:31])
            sheet.freeze_panes(1, 0)
            for column, (title, cells) in enumerate(table.items()):
                sheet.set_column(column, column, max(12, len(str(title)) + 2))
                sheet.write_string(0, column, str(title), bold)
                for row, cell in enumerate(cells.tolist(), 1):
                    if isinstance(cell, str):
                        sheet.write_string(row, column, cell)
                    elif not pd.isna(cell):
                        sheet.write(row, column, cell)
    return content.getvalue()


def precision_table(matrix: pd.DataFrame) -> pd.DataFrame:
    labelled = matrix.reset_index(drop=True)
    labelled.insert(0, "", matrix.index)
    return labelled


def precision_entries(matrix: pd.DataFrame) -> pd.DataFrame:
    """The entries on and above the diagonal that are not zero."""
    values = matrix.to_numpy()
    rows, columns = np.nonzero(values)
    rows, columns = rows[rows <= columns], columns[rows <= columns]
    genes = matrix.index
    return pd.DataFrame({"gene_a": genes[rows], "gene_b": genes[columns], "precision": values[rows, columns]})
