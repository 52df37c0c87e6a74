"""The numbers in a table of a GEO file, read block by block into one array."""

from array import array
from dataclasses import dataclass

import numpy as np

from robcov.messages import brief
from robcov.studies import limits
from robcov.studies.formats import cells
from robcov.studies.formats.geo.lines import Lines, tab_cells
from robcov.studies.formats.plain_rows import read_plain
from robcov.studies.formats.streams import DamagedFile


@dataclass(frozen=True, eq=False)
class GeoTable:
    labels: list[list[str]]
    values: np.ndarray


def read_table(
    lines: Lines,
    header: list[str],
    label_at: list[int],
    value_at: list[int],
    expected_rows: int,
    *,
    ragged: bool = False,
) -> GeoTable:
    """Read the rows that come next. With `ragged` a row may lack its last cells."""
    limits.check_shape(lines.name, len(value_at), expected_rows)
    table = GeoTable([[] for _ in label_at], np.empty((expected_rows, len(value_at))))
    n_rows = text_bytes = 0
    while lines.in_table():
        block = lines.take_rows()
        n_lines = block.count(b"\n")
        limits.check_shape(lines.name, 1, n_rows + n_lines)
        # Quotes are left in, since a stray one must not swallow the next rows.
        plain = read_plain(block, len(header), label_at, value_at, delimiter="\t", quote_char=False)
        labels, values = plain or _read_odd(lines.name, block, header, label_at, value_at, ragged)
        text_bytes += sum(len("".join(column)) for column in labels) + 10_000 * (n_lines - len(values))
        limits.check_text(lines.name, text_bytes)
        limits.check_shape(lines.name, len(value_at), n_rows := n_rows + len(values))
        if n_rows > len(table.values):
            table.values.resize((n_rows + n_rows // 4, len(value_at)), refcheck=False)
        table.values[n_rows - len(values) : n_rows] = values
        for column, more in zip(table.labels, labels, strict=True):
            column += [label.strip('" ') for label in more]
    table.values.resize((n_rows, len(value_at)), refcheck=False)
    return table


def _read_odd(
    file: str, block: bytearray, header: list[str], label_at: list[int], value_at: list[int], ragged: bool
) -> tuple[list[list[str]], np.ndarray]:
    """Rows among which are quotes, words or the wrong number of cells."""
    labels: list[list[str]] = [[] for _ in label_at]
    width, values = len(header), array("d")
    for row in map(tab_cells, filter(str.strip, block.decode("utf-8", "replace").split("\n"))):
        if any(row[width:]) or (len(row) < width and not ragged):
            raise DamagedFile.named(file, f"row {brief(row[0])} has {len(row):,} cells, not {width:,}")
        row += [""] * (width - len(row))
        for at in value_at:
            if "," in row[at] or (value := cells.number(row[at])) is None:
                raise cells.not_a_number(file, row[at], row[0], header[at])
            values.append(value)
        for column, at in zip(labels, label_at, strict=True):
            column.append(row[at])
    return labels, np.array(values).reshape(-1, len(value_at))
