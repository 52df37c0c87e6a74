"""Rows of a table that need no closer look, which Arrow reads many times as fast as Python."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from robcov import parallel

_USUAL_GAPS = ["", "NA", "N/A", "#N/A", "null", "NULL"]
_PIECE_BYTES = 1 << 22


def read_plain(
    content: Any,
    width: int,
    text_at: Sequence[int],
    value_at: Sequence[int],
    decimal: str = ".",
    **dialect: Any,
) -> tuple[list[list[str]], np.ndarray] | None:
    """The columns of text, and rows × the columns of numbers. None if any cell or row does not fit."""
    types = {str(at): pa.string() for at in text_at} | {str(at): pa.float64() for at in value_at}
    threads = parallel.cores() > 1 and len(content) > _PIECE_BYTES
    try:
        table = csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(
                use_threads=threads,
                block_size=_PIECE_BYTES if threads else len(content) + 1,
                column_names=list(map(str, range(width))),
            ),
            csv.ParseOptions(**dialect),
            csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=_USUAL_GAPS,
                decimal_point=decimal,
            ),
        )
    except pa.ArrowInvalid:
        return None
    batches = table.select(list(map(str, value_at))).to_batches()
    values = [batch.to_tensor(null_to_nan=True).to_numpy() for batch in batches if len(batch)]
    return [table[str(at)].to_pylist() for at in text_at], np.concatenate(
        values or [np.empty((0, len(value_at)))]
    )
