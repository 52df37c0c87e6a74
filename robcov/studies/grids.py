"""The rows of a CSV, TSV or xlsx file as text, and where its table starts."""

import csv
import datetime
import io
import itertools
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from robcov.errors import RobcovError
from robcov.studies import limits
from robcov.studies.lines import tab_cells
from robcov.studies.streams import DamagedFile, Input, check_packing

Row = list[str]
_HEAD_ROWS, _HEAD_CELLS = 300, 200_000
_CELL_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d{1,10})""")


@dataclass(frozen=True, eq=False)
class Grid:
    header: Row
    head: list[Row]
    """The first rows under the header, stripped of spaces."""
    rest: Iterator[Row]
    delimiter: str
    notes: tuple[str, ...]

    def rows(self) -> Iterator[Row]:
        return itertools.chain(self.head, map(stripped, self.rest))


def stripped(row: Iterable[str]) -> Row:
    return [unicodedata.normalize("NFKC", cell).strip().strip("\0") for cell in row]


@contextmanager
def open_grid(file: Input) -> Iterator[Grid]:
    start = file.head()
    if start.startswith(b"PK"):
        rows, notes = _workbook_rows(file)
        yield _find_table(file.name, rows, "", notes)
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
            yield _find_table(
                file.name, _split(itertools.chain(first_lines, lines), delimiter), delimiter, ()
            )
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


def _split(lines: Iterable[str], delimiter: str, *, strict: bool = True) -> Iterator[Row]:
    if delimiter == "\t":
        # Annotations are full of lone quotes, as in 5" end, which must not swallow the next rows.
        return map(tab_cells, lines)
    if delimiter == " ":
        lines = (line.strip() for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _delimiter(lines: list[str]) -> str:
    """A tab if most lines have one, else the mark that gives them the most cells."""

    def width(delimiter: str) -> int:
        starts = (line[:100_000] for line in lines)
        widths = sorted(len(row) for row in _split(starts, delimiter, strict=False))
        return widths[len(widths) // 2] if widths else 0

    best = "\t" if width("\t") > 1 else max(";,|", key=width)
    return best if width(best) > 1 else " "


def _find_table(file: str, rows: Iterator[Row], delimiter: str, notes: tuple[str, ...]) -> Grid:
    """The header is the first row that is nearly full and mostly distinct, unlike titles and group names."""
    head: list[Row] = []
    cells = 0
    for row in rows:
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
            header = _with_row_names(row, head[at + 1 :])
            if at + 1 == len(head):
                raise RobcovError(f"{file} has no rows under its header. Check that it was saved in full.")
            return Grid(header, head[at + 1 :], rows, delimiter, notes)
    raise RobcovError(f"{file} is not a table: no row of distinct column names was found. Check the file.")


def _length(row: Row) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell), 0)


def _with_row_names(header: Row, rows: list[Row]) -> Row:
    """R's write.table gives the column of row names no heading, not even an empty one."""
    header = header[: _length(header)]
    usual = Counter(map(_length, rows)).most_common(1)
    return ["", *header] if usual and usual[0][0] == len(header) + 1 and header[0] else header


def _workbook_rows(file: Input) -> tuple[Iterator[Row], tuple[str, ...]]:
    """The rows of the largest sheet."""
    from python_calamine import CalamineError, CalamineWorkbook

    content = file.read(limits.MAX_TABLE_BYTES)
    try:
        _check_workbook(file.name, content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names)
        sheet = max(sheets, key=lambda each: each.height * each.width)
    except RobcovError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise DamagedFile.named(file.name, "it does not open as an xlsx workbook") from None
    notes = (f"Read the largest sheet of {file.name}, '{sheet.name}'.",) * (len(workbook.sheet_names) > 1)
    return ([_text(cell) for cell in row] for row in (sheet.iter_rows() if sheet.height else ())), notes


def _check_workbook(file: str, content: bytes) -> None:
    """The reader sets memory aside for every cell up to the farthest one, so look at the addresses first."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise RobcovError(f"{file} is an archive, not an xlsx workbook. Unpack it, or save it as xlsx.")
        unpacked = sum(member.file_size for member in archive.infolist())
        check_packing(file, len(content), unpacked)
        limits.check_size(file, unpacked, limits.MAX_FILE_BYTES, "unpacks to more than")
        for member in archive.infolist():
            columns, last_row, tail = {b""}, 0, b""
            with archive.open(member) as stream:
                while block := stream.read(1 << 22):
                    if addresses := _CELL_ADDRESS.findall(tail + block):
                        letters, numbers = zip(*addresses, strict=True)
                        columns.update(letters)
                        last_row = max(last_row, *map(int, set(numbers)))
                    tail = block[-100:]
            farthest = max(columns, key=lambda name: (len(name), name.upper())).upper()[:8]
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(farthest)))
            if width * last_row > limits.MAX_WORKBOOK_CELLS:
                raise RobcovError(
                    f"{file} has more than the limit of {limits.MAX_WORKBOOK_CELLS:,} cells. Save it as CSV."
                )


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime.date) else str(cell)
