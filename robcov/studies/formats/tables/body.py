"""What stands under the header of a user's table, before it is known which columns are samples."""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from robcov.errors import RobcovError
from robcov.messages import brief, counted
from robcov.studies import limits
from robcov.studies.formats import cells
from robcov.studies.formats.parser import LABEL, SKIP
from robcov.studies.formats.streams import DamagedFile
from robcov.studies.formats.tables.rows import Grid, Row
from robcov.studies.formats.values import RowFormat, read_rows
from robcov.studies.preparation.normalisation import Values

REMARK = re.compile(r"^[#`]|\s|^$")
_ENOUGH_WORDS = 20


@dataclass(eq=False)
class Body:
    """By the columns' positions. A fault counts only if it lies in a column that is taken."""

    file: str
    header: Row
    value_at: list[int]
    text: dict[int, list[str]] = field(default_factory=dict)
    values: Values = field(default_factory=lambda: np.empty((0, 0)))
    words: dict[int, tuple[str, str]] = field(default_factory=dict)
    """The first word in a column of numbers, and the name of its row."""
    short_rows: list[tuple[int, str]] = field(default_factory=list)
    """The length and name of rows that end early."""

    def check(self, taken: list[int], last_row: str) -> tuple[str, ...]:
        """Raise for a fault in the columns `taken`, and return any warning."""
        for at in filter(self.words.__contains__, taken):
            raise cells.not_a_number(self.file, *self.words[at], self.header[at])
        end = max(taken)
        if not (short := [(length, name) for length, name in self.short_rows if length <= end]):
            return ()
        length, name = short[0]
        sign = f"row '{brief(name)}' has {counted(length, 'cell')} under {len(self.header):,} headings"
        if name == last_row:
            raise DamagedFile.named(self.file, sign)
        return (f"In {self.file}, {sign}. The last values of such rows were taken to be missing.",)


def read_body(file: str, grid: Grid, head: list[Row], text_at: list[int], name_at: int) -> Body:
    """`head` is the part of the grid's head that holds values."""
    width = len(grid.header)
    body = Body(file, grid.header, sorted(set(range(width)) - set(text_at)))
    first_cells = (row[at] for row in head[:100] for at in body.value_at[-50:] if at < len(row))
    decimal = cells.decimal_mark(file, first_cells, "," if grid.delimiter == ";" else None)
    slots = np.full(width, LABEL)
    slots[body.value_at] = range(len(body.value_at))
    needed = min(body.value_at[-1] + 1, *(len(row) for row in head if any(row[1:])))
    form = RowFormat(slots, needed, ord(grid.delimiter), ord(decimal) if decimal != grid.delimiter else -1)
    n_words: Counter[int] = Counter()

    def parse(row: Row, out: Values) -> bytes | None:
        if not "".join(row[1:]).strip() and REMARK.search("".join(row[:1]).strip()):
            return None
        if any(map(cells.is_number, filter(None, row[width:]))):
            raise RobcovError(
                f"In {file}, row '{brief(row[0])}' has {len(row):,} cells under {width:,} headings. Correct "
                "that row, or the header."
            )
        length, row = len(row), row + [""] * (width - len(row))
        if length < width:
            body.short_rows.append((length, row[name_at].strip()))
        numbers = [cells.number(row[at], decimal) for at in body.value_at]
        for at, number in zip(body.value_at, numbers, strict=True) if None in numbers else ():
            if number is None:
                body.words.setdefault(at, (row[at], row[name_at]))
                n_words[at] += 1
                if n_words[at] == _ENOUGH_WORDS:  # it can no longer be taken, so its rows may be plain again
                    slots[at] = SKIP
        out[:] = [math.nan if number is None else number for number in numbers]
        return "".join(row[at].replace("\t", " ") + "\t" for at in text_at).encode()

    def check_rows(count: int) -> None:
        limits.check_shape(file, *sorted((len(body.value_at), count)))

    values = np.empty((len(head), len(body.value_at)))
    labels: list[bytes] = []
    for row in head:
        if (label := parse(row, values[len(labels)])) is not None:
            labels.append(label)
    rest = read_rows(
        grid.lines, form, lambda out: parse(next(grid.rest), out), check_rows, values[: len(labels)]
    )
    check_rows(len(rest.values))
    body.values = rest.values
    body.values[:, slots[body.value_at] == SKIP] = np.nan
    texts = unicodedata.normalize("NFKC", b"".join([*labels, rest.labels]).decode()).split("\t")[:-1]
    body.text = {at: list(map(str.strip, texts[place :: len(text_at)])) for place, at in enumerate(text_at)}
    return body
