"""The numbers in a table of a GEO file, parsed by a compiled loop straight into one array."""

from dataclasses import dataclass
from typing import Any

import numba
import numpy as np

from robcov.studies import cells, limits
from robcov.studies.scales import Values
from robcov.studies.streams import DamagedFile, Stream, read_line
from robcov.studies.wording import brief

Bytes = np.ndarray
SKIP, LABEL = -1, -2
TAB, NEWLINE, RETURN, PLUS, MINUS, POINT, ZERO, NINE, E, BANG, CARET = b"\t\n\r+-.09e!^"
NULL, LOWER_CASE = tuple(b"null"), 32
_POWERS = np.array([float(10**power) for power in range(23)])  # those that a float holds exactly

# No fast mathematics, which would round differently. Nothing is allocated, so nothing is reference-counted.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
_kernel = numba.njit(cache=True, nogil=True, **_OPTIONS)
_step = numba.njit(forceinline=True, **_OPTIONS)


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
def _decimal(text: Bytes, start: int) -> tuple[int, float]:
    """Where a number or "null" ends, and its value. Anything unusual ends where it starts."""
    first = start + (_byte(text, start) == MINUS)
    point, digits = _digits(text, first, 0)
    at, exponent = point, 0
    if _byte(text, at) == POINT:
        at, digits = _digits(text, at + 1, digits)
        exponent = point + 1 - at
    length = point - first - exponent
    if length == 0:
        for offset, letter in enumerate(NULL):
            if _byte(text, start + offset) | LOWER_CASE != letter:
                return start, np.nan
        return start + len(NULL), np.nan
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
    file: str,
    stream: Stream,
    header: list[str],
    slots: list[int],
    expected_rows: int,
    *,
    ragged: bool = False,
) -> GeoTable:
    """Read rows up to a line that starts with ! or ^. A slot is SKIP, LABEL or a column of the result."""
    width, slot_array = max(slots) + 1, np.array(slots, dtype=np.int64)
    limits.check_shape(file, width, expected_rows)
    values, labels, rows = np.empty((expected_rows + 1, width)), bytearray(), 0
    block, scratch = b"", np.empty(0, dtype=np.uint8)
    while True:
        if rows == len(values):
            limits.check_shape(file, width, rows)
            values.resize((rows + rows // 4 + 16, width), refcheck=False)
        if not (block := block or stream.peek()) or block[0] in (BANG, CARET):
            break
        text = np.frombuffer(block, dtype=np.uint8, count=block.rfind(b"\n") + 1)
        if len(scratch) < len(text):
            scratch = np.empty(len(text), dtype=np.uint8)
        done, new_rows, written = _parse_rows(text, slot_array, values[rows:], scratch)
        if done:
            stream.read(done)
            labels += scratch[:written].data
            rows += new_rows
        elif block[0] in (NEWLINE, RETURN):
            stream.read(done := len(block) - len(block.lstrip(b"\r\n")))
        else:
            line = read_line(file, stream)
            done = len(line)
            if line.strip():
                labels += _parse_odd_row(file, line, header, slots, values[rows], ragged)
                rows += 1
        block = block[done:]
        limits.check_text(file, len(labels))
    values.resize((rows, width), refcheck=False)
    return GeoTable(bytes(labels), values)


def _parse_odd_row(
    file: str, line: bytes, header: list[str], slots: list[int], out: Values, ragged: bool
) -> bytes:
    """A row with quotes, words or very long numbers, or one that straddles two blocks."""
    row = line.rstrip(b"\r\n").split(b"\t")
    if any(row[len(slots) :]) or (len(row) < len(slots) and not ragged):
        name = brief(row[0].decode("utf-8", "replace"))
        raise DamagedFile.named(file, f"row {name} has {len(row):,} cells, not {len(slots):,}")
    row += [b""] * (len(slots) - len(row))
    for cell, slot, column in zip(row, slots, header, strict=False):
        if slot >= 0:
            try:
                out[slot] = float(cell.replace(b"_", b"?"))
            except ValueError:
                text = cell.decode("utf-8", "replace").strip('" ')
                if "," in text or (value := cells.number(text)) is None:
                    raise cells.not_a_number(file, text, row[0].decode("utf-8", "replace"), column) from None
                out[slot] = value
    return b"".join(cell + b"\t" for cell, slot in zip(row, slots, strict=False) if slot == LABEL)
