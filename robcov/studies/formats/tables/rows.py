"""The rows of a text file or a workbook, and where its table starts."""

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
from robcov.studies.formats.geo.lines import BLOCK_BYTES, Lines, tab_cells
from robcov.studies.formats.streams import Input, encoding
from robcov.studies.formats.tables.workbooks import WORKBOOK_STARTS, workbook_as_text

Row = list[str]
_HEAD_ROWS, _HEAD_CELLS = 100, 5_000
_BLANK = " \t\r\n\0\u200b\ufeff"
_GCT = re.compile(r'"?#1\.([23])\W*\n(\d{1,9})\W(\d{1,9})(?:\W(\d{1,9})\W(\d{1,9}))?\W*\n')


@dataclass(frozen=True)
class GctShape:
    """What the second line of a GCT file says."""

    rows: int
    samples: int
    about_genes: int
    about_samples: int


@dataclass(frozen=True, eq=False)
class Grid:
    header: Row
    head: list[Row]
    """The first rows under the header, stripped of spaces."""
    rest: Iterator[Row]
    lines: Lines
    """The same rest before it is split. Taking from one takes from the other."""
    delimiter: str
    gct: GctShape | None
    notes: tuple[str, ...]

    def rows(self) -> Iterator[Row]:
        for count, row in enumerate(itertools.chain(self.head, self.rest)):
            limits.check_shape(self.lines.name, 1, count)
            yield stripped(row)


class _TextLines(Lines):
    """Lines in UTF-8 that end with a newline, however the file has them. A table runs to the end."""

    def __init__(self, name: str, text: io.TextIOWrapper) -> None:
        super().__init__(name, text.buffer)  # type: ignore[arg-type]
        self._text = text

    def in_table(self) -> bool:
        return self._fill()

    def _read_block(self) -> bytearray:
        return bytearray(self._text.read(BLOCK_BYTES) + self._text.readline(limits.MAX_LINE_BYTES), "utf-8")


def stripped(row: Iterable[str]) -> Row:
    return [(cell if cell.isascii() else unicodedata.normalize("NFKC", cell)).strip(_BLANK) for cell in row]


@contextmanager
def open_grid(file: Input) -> Iterator[Grid]:
    workbook = file.head().startswith(WORKBOOK_STARTS)
    file, notes = workbook_as_text(file) if workbook else (file, ())
    start = file.head()
    text_start = start.decode(encoding(start), "replace")
    if 10 * text_start.count("\0") > len(text_start) or start.startswith(
        (b"%PDF", b"\x89PNG", b"BZh", b"\xfd7z")
    ):
        raise RobcovError(f"{file.name} is neither text nor a workbook. Save it as CSV UTF-8 or xlsx.")
    with (
        file.open(limits.MAX_TABLE_BYTES) as stream,
        io.TextIOWrapper(stream, encoding(start), "replace") as text,
    ):
        lines, gct = _TextLines(file.name, text), None
        if (match := _GCT.match(text_start.replace("\r", "\n"))) and next(lines) and next(lines):
            gct = GctShape(int(match[2]), int(match[3]), int(match[4] or 1), int(match[5] or 0))
        first = next(itertools.filterfalse(_is_comment, lines), "")
        ahead = lines.block[lines.at : lines.at + 200_000].decode("utf-8", "replace").split("\n")[:30]
        delimiter = "\t" if workbook else _delimiter([first, *filter(str.strip, ahead)])
        rows = _split(itertools.chain([first], _rest(lines)), delimiter)
        try:
            yield Grid(*_header_and_head(file.name, rows), rows, lines, delimiter, gct, notes)
        except csv.Error:
            raise RobcovError(
                f"{file.name} is not a table, or has a quotation mark out of place. Check the file."
            ) from None


def _rest(lines: Lines) -> Iterator[str]:
    while lines.in_table():
        yield lines.take()


def _is_comment(line: str) -> bool:
    """featureCounts and GEO write comments above a table, but "#gene<tab>S1<tab>S2" is a header."""
    return line.isspace() or (line.startswith(("#", '"#', "```")) and line.rstrip().count("\t") < 2)


def _split(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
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
    for row in itertools.islice(rows, limits.MAX_ROWS):
        if any(row := stripped(row)):
            head.append(row)
            cells += len(row)
        if len(head) >= _HEAD_ROWS or (cells > _HEAD_CELLS and len(head) >= 20) or cells > 400 * _HEAD_CELLS:
            break
    if not head:
        raise RobcovError(f"{file} is empty. Check that it was saved or downloaded in full.")
    filled = [sum(map(bool, row)) for row in head]
    width = sorted(filled)[len(filled) * 3 // 4]
    for at, row in enumerate(head):
        full = filled[at] >= max(2, width - max(1, width // 4)) and 2 * len(set(row) - {""}) > filled[at] + 1
        if full or (width == len(row) == 2 and not row[0]):  # or R's blank corner above a single column
            if at + 1 == len(head):
                raise RobcovError(f"{file} is not a table: it has no rows under a header. Check the file.")
            return _with_row_names(row, head[at + 1 :]), head[at + 1 :]
    raise RobcovError(f"{file} is not a table: no row of distinct column names was found. Check the file.")


def _length(row: Row) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell), 0)


def _with_row_names(header: Row, rows: list[Row]) -> Row:
    """R's write.table gives the column of row names no heading, not even an empty one."""
    header = header[: _length(header)]
    usual = Counter(map(_length, rows)).most_common(1)
    return ["", *header] if usual and usual[0][0] == len(header) + 1 and header[0] else header
