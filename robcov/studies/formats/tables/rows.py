"""The rows of a CSV, TSV or xlsx file as text, and where its table starts."""

import csv
import io
import itertools
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from robcov.errors import RobcovError
from robcov.studies import limits
from robcov.studies.formats.geo.lines import tab_cells
from robcov.studies.formats.streams import DamagedFile, Input
from robcov.studies.formats.tables.workbooks import workbook_rows

Row = list[str]
_HEAD_ROWS, _HEAD_CELLS = 300, 200_000


@dataclass(frozen=True, eq=False)
class Grid:
    header: Row
    head: list[Row]
    """The first rows under the header, stripped of spaces."""
    rest: Iterator[Row]
    lines: Iterable[str] = ()
    """In a text file, the same rest before it is split. Taking from one takes from the other."""
    delimiter: str = ""
    notes: tuple[str, ...] = ()

    def rows(self) -> Iterator[Row]:
        return itertools.chain(self.head, map(stripped, filter(any, self.rest)))


def stripped(row: Iterable[str]) -> Row:
    return [unicodedata.normalize("NFKC", cell).strip().strip("\0") for cell in row]


@contextmanager
def open_grid(file: Input) -> Iterator[Grid]:
    start = file.head()
    if start.startswith(b"PK"):
        rows, notes = workbook_rows(file)
        yield Grid(*_header_and_head(file.name, rows), rows, notes=notes)
        return
    if 10 * start.count(0) > len(start) or start.startswith((b"%PDF", b"\x89PNG", b"BZh", b"\xfd7zXZ")):
        raise RobcovError(
            f"{file.name} is neither UTF-8 text nor an xlsx workbook. Save it as CSV UTF-8 or xlsx."
        )
    with (
        file.open(limits.MAX_TABLE_BYTES) as stream,
        io.TextIOWrapper(stream, "utf-8-sig", "replace") as text,
    ):
        lines = _table_lines(file.name, text)
        try:
            first_lines = list(itertools.islice(lines, 30))
            delimiter = _delimiter(first_lines)
            lines = itertools.chain(first_lines, lines)
            rows = split(lines, delimiter)
            yield Grid(*_header_and_head(file.name, rows), rows, lines, delimiter)
        except csv.Error:
            raise DamagedFile.named(file.name, "a quotation mark is out of place") from None


def _table_lines(file: str, text: io.TextIOWrapper) -> Iterator[str]:
    """Lines other than blank ones and the comments above a table, which featureCounts and GEO write."""
    started = False
    for count, line in enumerate(iter(lambda: text.readline(limits.MAX_LINE_BYTES), "")):
        limits.check_line(file, len(line))
        limits.check_shape(file, 1, count - 1000)
        # "#gene<tab>S1<tab>S2" is a header.
        comment = line.startswith(("#", '"#', "```")) and line.rstrip().count("\t") < 2
        if not line.isspace() and (started or not comment):
            started = True
            yield line


def split(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    if delimiter == "\t":
        # Annotations are full of lone quotes, as in 5" end, which must not swallow the next rows.
        return map(tab_cells, lines)
    if delimiter == " ":
        lines = (line.strip() for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _delimiter(lines: list[str]) -> str:
    """A tab if most lines have one, else the mark that they have most of outside quotes."""
    if 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"
    bare = [re.sub(r'"[^"]*"', "", line[:100_000]) for line in lines]
    usual = {mark: statistics.median_high(line.count(mark) for line in bare) for mark in ";,|"}
    return max(usual, key=usual.__getitem__) if any(usual.values()) else " "


def _header_and_head(file: str, rows: Iterator[Row]) -> tuple[Row, list[Row]]:
    """The header is the first row that is nearly full and mostly distinct, unlike titles and group names."""
    head: list[Row] = []
    cells = 0
    for row in filter(any, rows):
        if any(row := stripped(row)):
            head.append(row)
            cells += len(row)
        if len(head) >= _HEAD_ROWS or (cells > _HEAD_CELLS and len(head) >= 8) or cells > 10 * _HEAD_CELLS:
            break
    if not head:
        raise RobcovError(f"{file} is empty. Check that it was saved or downloaded in full.")
    filled = [sum(map(bool, row)) for row in head]
    width = sorted(filled)[len(filled) * 3 // 4]
    for at, row in enumerate(head):
        if filled[at] >= max(2, width - max(1, width // 4)) and 2 * len(set(row) - {""}) > filled[at] + 1:
            if at + 1 == len(head):
                raise RobcovError(f"{file} has no rows under its header. Check that it was saved in full.")
            return _with_row_names(row, head[at + 1 :]), head[at + 1 :]
    raise RobcovError(f"{file} is not a table: no row of distinct column names was found. Check the file.")


def _length(row: Row) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell), 0)


def _with_row_names(header: Row, rows: list[Row]) -> Row:
    """R's write.table gives the column of row names no heading, not even an empty one."""
    header = header[: _length(header)]
    usual = Counter(map(_length, rows)).most_common(1)
    return ["", *header] if usual and usual[0][0] == len(header) + 1 and header[0] else header
