"""What stands under the header of a user's table. Arrow reads plain lines, and Python the others."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from robcov.messages import brief
from robcov.studies import limits
from robcov.studies.formats import cells
from robcov.studies.formats.plain_rows import read_plain
from robcov.studies.formats.streams import DamagedFile
from robcov.studies.formats.tables.column_roles import Roles
from robcov.studies.formats.tables.rows import Grid, Row, split, stripped
from robcov.studies.preparation.normalisation import Values

_BATCH_CELLS = 1_000_000
_BATCH_LINES = 500  # at least, since Arrow spends as long on each column as on a hundred cells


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
        width, delimiter = len(self.grid.header), self.grid.delimiter
        no_values = delimiter * (width - 1) + "\n"
        if len(lines) < 100 or lines[-1].count('"') % 2 or any(line.endswith(no_values) for line in lines):
            return False
        plain = read_plain(
            "".join(lines).encode(),
            width,
            list(self.text),
            self.roles.values,
            self.decimal,
            delimiter=delimiter,
        )
        text = list(map(stripped, plain[0])) if plain else []
        if not plain or len(plain[1]) != len(lines) or any(cell[:1] == '"' for cell in chain(*text)):
            return False
        for column, more in zip(self.text.values(), text, strict=True):
            column += more
        self.values.frombytes(plain[1].tobytes())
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
