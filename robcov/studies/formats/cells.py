"""What one cell of a table says: a number, a gap or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable

from robcov.errors import RobcovError
from robcov.messages import brief

_GAPS = {"", "na", "n/a", "<na>", "nan", "null", "-", "--", "---", ".", "?", "missing"}
_SPREADSHEET_ERROR = re.compile(r"#[\w/]+[!?]?")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[,' ]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[.' ]\d{3})+(?:,\d*)?"),
}


def is_gap(cell: str) -> bool:
    return cell.lower() in _GAPS


def number(cell: str, decimal: str = ".") -> float | None:
    """A cell's value, NaN for a gap, or None for a word."""
    if "_" not in cell and (decimal == "." or "." not in cell):
        try:
            return float(cell.replace(decimal, "."))
        except ValueError:
            pass
    text = unicodedata.normalize("NFKC", cell).strip().replace("\u2212", "-")
    if _GROUPED[decimal].fullmatch(text):
        text = re.sub(rf"[^-\d{decimal}]", "", text)
    if "_" in text or (decimal == "," and "." in text and len(text) > 1):
        return None
    try:
        return float(text.replace(decimal, "."))
    except ValueError:
        return (
            math.nan if is_gap(text) or text.lower() == "none" or _SPREADSHEET_ERROR.fullmatch(text) else None
        )


def is_number(cell: str) -> bool:
    """Whether a cell holds a number, with either decimal mark."""
    return any(value is not None and not math.isnan(value) for value in (number(cell), number(cell, ",")))


def is_word(cell: str) -> bool:
    return number(cell) is None and not is_number(cell)


def not_a_number(file: str, cell: str, row: str, column: str) -> RobcovError:
    return RobcovError(
        f"{file} has '{brief(cell)}' where a number should be, in row '{brief(row)}' and column "
        f"'{brief(column)}'. Correct that cell, or leave it empty."
    )


def decimal_mark(file: str, cells: Iterable[str], usual: str | None) -> str:
    """The mark that fits these cells. `usual` settles 1,234 where no cell looks like a small count."""
    cells = list(cells)
    marked = [cell for cell in cells if ("," in cell or "." in cell) and is_number(cell)]
    misfits = {mark: sum(number(cell, mark) is None for cell in marked) for mark in ".,"}
    if misfits["."] != misfits[","] or not marked:
        return min(misfits, key=misfits.__getitem__)
    mark = "," if "," in marked[0] else "."
    small_counts = sum(cell.isdigit() and len(cell) < 4 and cell != "0" for cell in cells)
    if mark in (".", usual) and 10 * small_counts < len(marked):
        return mark
    raise RobcovError(
        f"In {file}, '{brief(marked[0])}' may have a decimal mark or a thousands separator. Save the numbers "
        "without thousands separators and with a decimal point."
    )
