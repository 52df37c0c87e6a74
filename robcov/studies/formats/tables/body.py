"""What stands under the header of a user's table. Arrow reads plain lines, and Python the others."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow as pa
from pyarrow import csv

from robcov.messages import brief
from robcov.studies import limits
from robcov.studies.formats import cells
from robcov.studies.formats.streams import DamagedFile
from robcov.studies.formats.tables.column_roles import Roles
from robcov.studies.formats.tables.rows import Grid, Row, split, stripped
from robcov.studies.preparation.normalisation import Values

_BATCH_CELLS = 1_000_000
_BATCH_LINES = 500  # at least, since Arrow spends as long on each column as on a hundred cells
_USUAL_GAPS = ["", "NA", "N/A", "#N/A", "null", "NULL"]


@dataclass(frozen=True, eq=False)
class Body:
    """By the columns' positions."""

    text: dict[int, list[str]]
    value_at: list[int]
    values: Values


def read_body(file: str, grid: Grid, head: list[Row], roles: Roles) -> Body:
    """`head` is the part of the grid's head that holds values."""
    first_cells = (row[at] for row in head[:100] for at in roles.values[:100] if at < len(row))
    decimal = cells.decimal_mark(file, first_cells, "," if grid.delimiter == ";" else None)
    reader = _Reader(file, grid, roles, decimal)
    reader.add_rows(head)
    while lines := list(islice(grid.lines, max(_BATCH_LINES, _BATCH_CELLS // len(grid.header)))):
        limits.check_shape(file, *sorted((len(roles.values), len(reader.text[roles.name]) + len(lines))))
        if not reader.add_plain_lines(lines):
            # A quoted cell may span lines, and so run on past the batch.
            reader.add_rows(islice(split(chain(lines, grid.lines), grid.delimiter), len(lines)))
    reader.add_rows(grid.rest)
    return Body(reader.text, roles.values, np.frombuffer(reader.values).reshape(-1, len(roles.values)))


class _Reader:
    def __init__(self, file: str, grid: Grid, roles: Roles, decimal: str) -> None:
        self.file, self.grid, self.roles, self.decimal = file, grid, roles, decimal
        self.text: dict[int, list[str]] = {at: [] for at in roles.text}
        self.values = array("d")

    def add_plain_lines(self, lines: list[str]) -> bool:
        """Add all of the lines, or none if one of them needs a closer look."""
        names = list(map(str, range(len(self.grid.header))))
        content, no_values = "".join(lines).encode(), self.grid.delimiter * (len(names) - 1) + "\n"
        if len(lines) < 100 or lines[-1].count('"') % 2 or any(line.endswith(no_values) for line in lines):
            return False
        types = {name: pa.string() if at in self.text else pa.float64() for at, name in enumerate(names)}
        try:
            table = csv.read_csv(
                pa.py_buffer(content),
                csv.ReadOptions(column_names=names, block_size=len(content) + 1, use_threads=False),
                csv.ParseOptions(delimiter=self.grid.delimiter),
                csv.ConvertOptions(column_types=types, null_values=_USUAL_GAPS, decimal_point=self.decimal),
            )
        except pa.ArrowInvalid:
            return False
        text = {at: stripped(table[at].to_pylist()) for at in self.text}
        if len(table) != len(lines) or any(cell[:1] == '"' for cell in chain(*text.values())):
            return False
        for at, column in text.items():
            self.text[at] += column
        for batch in table.select(self.roles.values).to_batches():
            self.values.frombytes(batch.to_tensor(null_to_nan=True).to_numpy().tobytes())
        return True

    def add_rows(self, rows: Iterable[Row]) -> None:
        width = len(self.grid.header)
        for row in filter(any, rows):
            if len(row) != width or not row[0] or not row[-1]:
                if not "".join(row[1:]).strip() and re.search(r"^[#`]|\s|^$", stripped(row[:1])[0]):
                    continue  # a blank row, or a remark
                if len(row) < width or any(map(cells.is_number, filter(None, row[width:]))):
                    sign = f"row '{brief(row[0])}' has {len(row):,} cells under {width:,} headings"
                    raise DamagedFile.named(self.file, sign)
            self.values.fromlist(self._numbers(row))
            for column, cell in zip(self.text.values(), stripped(row[at] for at in self.text), strict=True):
                column.append(cell)
            limits.check_shape(self.file, *sorted((len(self.roles.values), len(self.text[self.roles.name]))))

    def _numbers(self, row: Row) -> list[float]:
        numbers = []
        for at in self.roles.values:
            if (number := cells.number(row[at], self.decimal)) is None:
                raise cells.not_a_number(self.file, row[at], row[self.roles.name], self.grid.header[at])
            numbers.append(number)
        return numbers
