"""The numbers in a table of a GEO file."""

from functools import partial

import numpy as np

from robcov.messages import brief
from robcov.studies import limits
from robcov.studies.formats import cells
from robcov.studies.formats.geo.lines import Lines, tab_cells
from robcov.studies.formats.parser import LABEL
from robcov.studies.formats.streams import DamagedFile
from robcov.studies.formats.values import ParsedRows, RowFormat, read_rows
from robcov.studies.preparation.normalisation import Values


def read_table(
    lines: Lines, header: list[str], slots: list[int], expected_rows: int, *, ragged: bool = False
) -> ParsedRows:
    """Read the rows that come next. A column's slot is SKIP, LABEL or its place in the result."""
    form = RowFormat(np.array(slots, dtype=np.int64), 1 if ragged else len(slots))

    def odd_row(out: Values) -> bytes | None:
        """A row with stray quotes, words, very long numbers or the wrong number of cells."""
        if not (line := lines.take()).strip():
            return None
        row = tab_cells(line)
        if any(row[len(slots) :]) or len(row) < form.needed:
            sign = f"row {brief(row[0])} has {len(row):,} cells, not {len(slots):,}"
            raise DamagedFile.named(lines.name, sign)
        row += [""] * (len(slots) - len(row))
        for cell, slot, column in zip(row, slots, header, strict=False):
            if slot >= 0:
                if "," in cell or (value := cells.number(cell)) is None:
                    raise cells.not_a_number(lines.name, cell, row[0], column)
                out[slot] = value
        return "".join(f"{cell}\t" for cell, slot in zip(row, slots, strict=False) if slot == LABEL).encode()

    width = max(slots) + 1
    check_rows = partial(limits.check_shape, lines.name, width)
    return read_rows(lines, form, odd_row, check_rows, np.empty((0, width)), expected_rows)
