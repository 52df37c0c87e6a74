"""A floor stands for "not detected": its value, be it 0, 1e-10 or −999, is no measurement."""

import numpy as np
from numpy.typing import NDArray

from robcov.messages import counted

Values = NDArray[np.float64]

_FAR, _FAR_ALONE = 3.0, 10.0  # doublings below every measurement, for a repeated value and for any


def repeated_floor(logs: Values) -> NDArray[np.bool_]:
    """The cells that share the lowest value, if it lies far below the rest in several rows and samples."""
    lowest = np.nanmin(logs)
    cells = logs == lowest
    if min(cells.any(axis=0).sum(), cells.any(axis=1).sum()) >= 3 and (others := logs[logs > lowest]).size:
        faint, middle = others.min(), np.median(others)
        if faint - lowest > max(_FAR, (middle - faint) / 2) and middle > faint:
            return cells
    return np.zeros_like(cells)


def with_floor_as_zero(values: Values) -> Values:
    """Unlogged values. Scaling the samples may have spread a floor, so all below a wide void is one."""
    if np.nanmin(values) < 0:
        return values
    logs = np.log2(values, out=np.full_like(values, np.nan), where=values > 0)
    lowest = np.nanmin(logs)
    counts = np.bincount((logs[values > 0] - lowest).astype(int))
    doublings = np.flatnonzero(counts)
    voids = doublings[:-1][np.diff(doublings) > _FAR_ALONE]
    # Above the floor lie the measurements, and not only a few wild values or one odd sample.
    if len(voids := voids[counts.cumsum()[voids] < 0.75 * counts.sum()]):
        return np.where(logs < lowest + voids[-1] + 1, 0.0, values)
    return np.where(repeated_floor(logs), 0.0, values)


def lifted(logs: Values, cells: NDArray[np.bool_], max_missing: float) -> tuple[Values, list[str]]:
    """Floors become gaps where they are few and the row is bright, and otherwise the row's lowest value."""
    if not cells.any():
        return logs, []
    measured = np.where(cells, np.nan, logs)
    lowest = np.fmin.reduce(measured)
    # A row that comes down to the faintest measurements has fallen below them; a bright one was lost.
    faint = np.nanquantile(measured.ravel()[:: measured.size // 100_000 + 1], 0.01)
    is_lost = (lowest > faint) & (np.isnan(measured).mean(axis=0) <= max_missing)
    result = np.where(cells & ~is_lost, np.nan_to_num(lowest, nan=faint), measured)
    note = (
        f"Took {counted(cells.sum(), 'value')} at a floor as not measured: as gaps where a bright gene has "
        "few, and otherwise as the gene's lowest measurement."
    )
    return result, [note]
