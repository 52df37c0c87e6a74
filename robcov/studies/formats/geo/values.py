"""The numbers in a table of a GEO file, parsed by a compiled loop straight into one array.

pyarrow.csv took three to four times as long, since it fills a column at a time and each must be copied.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from robcov import parallel, progress
from robcov.kernels import inline, kernel
from robcov.messages import brief
from robcov.studies import limits
from robcov.studies.formats import cells
from robcov.studies.formats.geo.lines import Lines, tab_cells
from robcov.studies.formats.streams import DamagedFile
from robcov.studies.preparation.normalisation import Values

Bytes = np.ndarray
SKIP, LABEL = -1, -2
TAB, NEWLINE, RETURN, PLUS, MINUS, POINT, ZERO, NINE, E, BANG, CARET = b"\t\n\r+-.09e!^"
LOWER_CASE = 32
_GAPS = tuple(int.from_bytes(word) for word in (b"null", b"na", b"nan"))
_POWERS = np.array([float(10**power) for power in range(23)])  # those that a float holds exactly

# No fast mathematics, which would round differently. Nothing is allocated, so nothing is reference-counted.
_kernel = partial(kernel, fastmath=False, _nrt=False)
_step = partial(inline, fastmath=False)


@dataclass(frozen=True, eq=False)
class GeoTable:
    labels: bytes
    """The label cells of each row, each followed by a tab."""
    values: Values
    """Rows × value columns."""

    def label_columns(self, count: int) -> list[list[str]]:
        labels = self.labels.decode("utf-8", "replace").split("\t")[:-1]
        return [[label.strip('" ') for label in labels[start::count]] for start in range(count)]


@_step
def _byte(text: Bytes, at: int) -> int:
    return text[np.uintp(at)]  # unsigned, so that no time goes to negative indices


@_step
def _digits(text: Bytes, at: int, value: int) -> tuple[int, int]:
    """Where a run of digits ends, and `value` with those digits appended."""
    while ZERO <= _byte(text, at) <= NINE:
        value = 10 * value + (_byte(text, at) - ZERO)
        at += 1
    return at, value


@_step
def _gap_end(text: Bytes, start: int) -> int:
    """The end of null, NA or NaN in any case, or else `start`."""
    at, word = start, 0
    while at - start < 5 and _byte(text, at) > RETURN:
        at, word = at + 1, word << 8 | _byte(text, at) | LOWER_CASE
    return at if word in _GAPS else start


@_step
def _decimal(text: Bytes, start: int) -> tuple[int, float]:
    """Where a number or a gap ends, and its value. Anything unusual ends where it starts."""
    first = start + (_byte(text, start) == MINUS)
    point, digits = _digits(text, first, 0)
    at, exponent = point, 0
    if _byte(text, at) == POINT:
        at, digits = _digits(text, at + 1, digits)
        exponent = point + 1 - at
    length = point - first - exponent
    if length == 0:
        return _gap_end(text, start), np.nan
    if _byte(text, at) | LOWER_CASE == E:
        sign = _byte(text, at + 1)
        after = at + 1 + (sign == MINUS) + (sign == PLUS)
        at, power = _digits(text, after, 0)
        if not 0 < at - after < 4:
            return start, np.nan
        exponent += -power if sign == MINUS else power
    if length > 18 or abs(exponent) >= len(_POWERS):
        return start, np.nan
    # One operation on two exact floats rounds correctly, which covers all numbers of up to 15 digits.
    size = digits / _POWERS[-exponent] if exponent <= 0 else digits * _POWERS[exponent]
    return at, -size if first > start else size


@_kernel
def _parse_rows(text: Bytes, slots: np.ndarray, values: Values, labels: Bytes) -> tuple[int, int, int]:
    """Parse plain rows, up to the first other one. Return the bytes, rows and label bytes done.

    `text` ends with a newline, at which every scan stops.
    """
    done = rows = written = 0
    while done < len(text) and rows < len(values):
        if text[done] <= BANG or text[done] == CARET:
            break
        at, label_end = done, written
        for column, slot in enumerate(slots):
            if slot >= 0:
                at, values[rows, slot] = _decimal(text, at)
            else:
                start = at
                while _byte(text, at) > RETURN:
                    at += 1
                if slot == LABEL:
                    for each in range(start, at + 1):
                        labels[label_end] = text[each] if each < at else TAB
                        label_end += 1
            last = column == len(slots) - 1
            at += last and _byte(text, at) == RETURN
            if _byte(text, at) != (NEWLINE if last else TAB):
                return done, rows, written
            at += 1
        done, rows, written = at, rows + 1, label_end
    return done, rows, written


def read_table(
    lines: Lines, header: list[str], slots: list[int], expected_rows: int, *, ragged: bool = False
) -> GeoTable:
    """Read the rows that come next. A column's slot is SKIP, LABEL or its place in the result."""
    width, slot_array = max(slots) + 1, np.array(slots, dtype=np.int64)
    limits.check_shape(lines.name, width, expected_rows)
    values, labels, rows, blanks = np.empty((expected_rows + 1, width)), bytearray(), 0, 0
    odd_in_a_row = 0
    while lines.in_table():
        # A try of the compiled loop costs more than a short odd row, so among such rows it is made seldom.
        worth_a_try = odd_in_a_row < 8 or odd_in_a_row % 64 == 0
        new_rows, new_labels = _parse_block(lines, slot_array, values[rows:]) if worth_a_try else (0, b"")
        odd_in_a_row = 0 if new_rows else odd_in_a_row + 1
        if not new_rows and (row := lines.take()).strip():
            new_rows, new_labels = 1, _parse_odd_row(lines.name, row, header, slots, values[rows], ragged)
        rows, blanks = rows + new_rows, blanks + (not new_rows)
        labels += new_labels
        limits.check_text(lines.name, len(labels) + 10_000 * blanks)
        limits.check_shape(lines.name, width, rows)
        if rows == len(values):
            values.resize((rows + rows // 4 + 16, width), refcheck=False)
    values.resize((rows, width), refcheck=False)
    return GeoTable(bytes(labels), values)


def _parse_block(lines: Lines, slots: np.ndarray, values: Values) -> tuple[int, bytes]:
    """Parse the plain rows that come next, and return their number and their labels."""
    block = lines.block
    # Plain rows usually fill a fresh block, so only that is worth sharing out.
    n_pieces = min(parallel.cores(), 4) if lines.at == 0 and values.shape[1] > 1 else 1
    cuts = [block.index(b"\n", len(block) * piece // n_pieces) + 1 for piece in range(1, n_pieces)]
    pieces = np.split(np.frombuffer(block, dtype=np.uint8)[lines.at :], cuts)
    first_rows = np.cumsum([0, *(np.count_nonzero(piece == NEWLINE) for piece in pieces[:-1])])

    def parse(piece: int, _: int) -> tuple[int, int, bytes]:
        labels = np.empty_like(pieces[piece])
        done, rows, written = _parse_rows(pieces[piece], slots, values[first_rows[piece] :], labels)
        return done, rows, labels[:written].tobytes()

    with progress.listening(None):
        results = parallel.run_slices(parse, n_pieces, 1, "")
    all_rows, all_labels = 0, b""
    for piece, (done, rows, labels) in zip(pieces, results, strict=True):
        lines.at, all_rows, all_labels = lines.at + done, all_rows + rows, all_labels + labels
        if done < len(piece):
            break
    return all_rows, all_labels


def _parse_odd_row(
    file: str, line: str, header: list[str], slots: list[int], out: Values, ragged: bool
) -> bytes:
    """A row with quotes, words, very long numbers or the wrong number of cells."""
    row = tab_cells(line)
    if any(row[len(slots) :]) or (len(row) < len(slots) and not ragged):
        raise DamagedFile.named(file, f"row {brief(row[0])} has {len(row):,} cells, not {len(slots):,}")
    row += [""] * (len(slots) - len(row))
    for cell, slot, column in zip(row, slots, header, strict=False):
        if slot >= 0:
            if "," in cell or (value := cells.number(cell)) is None:
                raise cells.not_a_number(file, cell, row[0], column)
            out[slot] = value
    return "".join(f"{cell}\t" for cell, slot in zip(row, slots, strict=False) if slot == LABEL).encode()
