"""The rows of a table of numbers. The compiled loop reads the plain ones, and the caller the rest."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from robcov import parallel, progress
from robcov.studies import limits
from robcov.studies.formats.geo.lines import Lines
from robcov.studies.formats.parser import NEWLINE, POINT, TAB, parse_rows
from robcov.studies.preparation.normalisation import Values

# Takes the next row from the lines and fills in its values. Returns its labels, or None if it is no row.
OddRow = Callable[[Values], bytes | None]


@dataclass(frozen=True, eq=False)
class RowFormat:
    slots: np.ndarray
    """For each column SKIP, LABEL or its place among the values."""
    needed: int
    """How many cells a plain row has at least."""
    delimiter: int = TAB
    decimal_mark: int = POINT


@dataclass(frozen=True, eq=False)
class ParsedRows:
    labels: bytes
    """The label cells of each row, each followed by a tab."""
    values: Values
    """Rows × value columns."""

    def label_columns(self, count: int) -> list[list[str]]:
        labels = self.labels.decode("utf-8", "replace").split("\t")[:-1]
        return [[label.strip('" ') for label in labels[start::count]] for start in range(count)]


def read_rows(
    lines: Lines,
    form: RowFormat,
    odd_row: OddRow,
    check_rows: Callable[[int], None],
    earlier: Values,
    expected_rows: int = 0,
) -> ParsedRows:
    """Add the rows that come next to the `earlier` ones. `check_rows` raises if they are too many."""
    rows, width = earlier.shape
    check_rows(expected_rows)
    values, labels, blanks = np.empty((rows + expected_rows + 2, width)), bytearray(), 0
    values[:rows] = earlier
    odd_in_a_row = 0
    while lines.in_table():
        if rows >= len(values) - 1 or (lines.at == 0 and not expected_rows):
            ahead = np.frombuffer(lines.block, dtype=np.uint8)[lines.at :]
            room = min(np.count_nonzero(ahead == NEWLINE), len(ahead) // width)
            values.resize((rows + room + 16, width), refcheck=False)
        # A try of the compiled loop costs more than a short odd row, so among such rows it is made seldom.
        worth_a_try = odd_in_a_row < 8 or odd_in_a_row % 64 == 0
        new_rows, new_labels = _parse_block(lines, form, values[rows:]) if worth_a_try else (0, b"")
        odd_in_a_row = 0 if new_rows else odd_in_a_row + 1
        if not new_rows and (odd_labels := odd_row(values[rows])) is not None:
            new_rows, new_labels = 1, odd_labels
        rows, blanks = rows + new_rows, blanks + (not new_rows)
        labels += new_labels
        limits.check_text(lines.name, len(labels) + 1000 * blanks)
        check_rows(rows)
    values.resize((rows, width), refcheck=False)
    return ParsedRows(bytes(labels), values)


def _parse_block(lines: Lines, form: RowFormat, values: Values) -> tuple[int, bytes]:
    """Parse the plain rows that come next, and return their number and their labels."""
    block = lines.block
    # Plain rows usually fill a fresh block, so only that is worth sharing out.
    n_pieces = min(parallel.cores(), 4) if lines.at == 0 and values.shape[1] > 1 else 1
    cuts = [block.index(b"\n", len(block) * piece // n_pieces) + 1 for piece in range(1, n_pieces)]
    pieces = np.split(np.frombuffer(block, dtype=np.uint8)[lines.at :], cuts)
    first_rows = np.cumsum([0, *(np.count_nonzero(piece == NEWLINE) for piece in pieces[:-1])])
    marks = form.delimiter, form.decimal_mark, form.needed

    def parse(piece: int, _: int) -> tuple[int, int, bytes]:
        labels = np.empty_like(pieces[piece])
        done, rows, written = parse_rows(
            pieces[piece], form.slots, *marks, values[first_rows[piece] :], labels
        )
        return done, rows, labels[:written].tobytes()

    with progress.listening(None):
        results = parallel.run_slices(parse, n_pieces, 1, "")
    all_rows, all_labels = 0, b""
    for piece, (done, rows, labels) in zip(pieces, results, strict=True):
        lines.at, all_rows, all_labels = lines.at + done, all_rows + rows, all_labels + labels
        if done < len(piece):
            break
    return all_rows, all_labels
