"""A workbook in xlsx, xls or ods, which is measured before it is opened."""

import datetime
import io
import re
import zlib
from collections.abc import Iterator
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from robcov.errors import RobcovError
from robcov.studies import limits
from robcov.studies.formats.streams import DamagedFile, Input

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d{1,10})""")
_SHARED_TEXT = re.compile(rb"<(?:\w{1,20}:)?si\b")


def workbook_as_text(file: Input) -> tuple[Input, tuple[str, ...]]:
    """The largest sheet with tabs between its cells, and a note that names it if there are several."""
    from python_calamine import CalamineError, CalamineWorkbook

    content = file.read(limits.MAX_TABLE_BYTES)
    try:
        if content.startswith(b"PK"):
            with ZipFile(io.BytesIO(content)) as archive:
                _check(file.name, archive, len(content))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names)
        sheet = max(sheets, key=lambda each: each.height * each.width)
    except RobcovError:
        raise
    except (
        CalamineError,
        BadZipFile,
        expat.ExpatError,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
    ):
        raise DamagedFile.named(file.name, "it does not open as a workbook") from None
    text = io.BytesIO()
    for row in sheet.iter_rows() if sheet.height else ():
        text.write("\t".join(map(_text, row)).encode() + b"\n")
        limits.check_size(file.name, text.tell(), limits.MAX_TABLE_BYTES, "unpacks to more than")
    notes = (f"Read the largest sheet of {file.name}, '{sheet.name}'.",) * (len(workbook.sheet_names) > 1)
    return Input(file.name, text.getvalue()), notes


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return (
        str(cell).removesuffix(" 00:00:00")
        if isinstance(cell, datetime.date)
        else " ".join(str(cell).split())
    )


def _check(file: str, archive: ZipFile, packed: int) -> None:
    """The reader takes memory for every cell up to the farthest, and for every use of a shared text."""
    parts = set(archive.namelist())
    if not parts & {"xl/workbook.xml", "content.xml"}:
        raise RobcovError(f"{file} is an archive, not a workbook. Unpack it, or save it as xlsx.")
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_packing(file, packed, unpacked)
    limits.check_size(file, unpacked, limits.MAX_FILE_BYTES, "unpacks to more than")
    if "content.xml" in parts:
        _check_ods(file, archive)
    longest = max((_longest_text(archive, part) for part in parts if "sharedstr" in part.lower()), default=0)
    for part in parts:
        cells = uses = 0
        for block in _blocks(archive, part):
            cells += block.count(b"c>") + block.count(b"si>") // 2
            uses += block.count(b'"s"') + block.count(b"'s'")
            limits.check_cells(file, cells)
            limits.check_size(file, uses * longest, limits.MAX_UNPACKED_BYTES, "repeats its texts beyond")
    for part in parts:  # only now, since reading addresses takes ten times as long as counting cells
        width = height = 0
        for block in _blocks(archive, part):
            if addresses := _ADDRESS.findall(block):
                letters, numbers = map(set, zip(*addresses, strict=True))
                width, height = max(width, *map(_column_number, letters)), max(height, *map(int, numbers))
                limits.check_cells(file, width * height)


def _check_ods(file: str, archive: ZipFile) -> None:
    """A cell or a row may stand for any number of copies. Empty ones at the end cost nothing."""
    rows = columns = width = row_copies = cell_copies = size = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal rows, columns, width, row_copies, cell_copies
        if tag == "table:table":
            rows = 0
        elif tag == "table:table-row":
            row_copies = abs(int(attributes.get("table:number-rows-repeated", 1)))
            rows, columns = rows + row_copies, 0
        elif tag.endswith("table-cell"):
            cell_copies = abs(int(attributes.get("table:number-columns-repeated", 1)))
            columns += cell_copies
            if any("value" in name or "formula" in name for name in attributes):
                width = max(width, columns)
                limits.check_cells(file, rows * width)
        count(sum(map(len, attributes.values())) * ("office:string-value" in attributes))
        count(abs(int(attributes.get("text:c", 0))))

    def count(letters: int) -> None:
        nonlocal size
        size += letters * row_copies * cell_copies
        limits.check_size(file, size, limits.MAX_TABLE_BYTES, "repeats its texts beyond")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = start, lambda text: count(len(text.strip()))
    with archive.open("content.xml") as stream:
        parser.ParseFile(stream)


def _blocks(archive: ZipFile, part: str) -> Iterator[bytes]:
    """They overlap a little, so that none of their ends hides an address."""
    block = b""
    with archive.open(part) as stream:
        while more := stream.read(1 << 22):
            yield (block := block[-100:] + more)


def _longest_text(archive: ZipFile, part: str) -> int:
    longest = unfinished = 0
    for block in _blocks(archive, part):
        lengths = list(map(len, _SHARED_TEXT.split(block)))
        lengths[0] += unfinished
        longest, unfinished = max(longest, *lengths), lengths[-1]
    return longest


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:8])))
