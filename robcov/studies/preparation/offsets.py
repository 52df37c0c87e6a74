"""Samples of which more was loaded: all their genes are higher by one amount on the log scale."""

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

_FEWEST_GENES, _MOST_GENES = 50, 2000
_UNEQUAL = 0.15  # the spread of genes' slopes from which a shared rise is biology, and not loading


def loading_offsets(logs: Values) -> Values | None:
    """Each sample's offset, if samples plainly have one. Values without levels, such as ratios, have none."""
    some = logs[:, :: logs.shape[1] // _MOST_GENES + 1]
    some = some[:, np.isnan(some).mean(axis=0) < 0.5]
    n, p = some.shape
    if p < _FEWEST_GENES or np.std(levels := np.nanmedian(some, axis=0)) < 0.5:
        return None
    deviations = np.nan_to_num(some - levels)
    offsets = np.median(deviations, axis=1)
    # Judged on the typical sample, so that a bad array or two change nothing.
    usual = np.abs(offsets) <= 5 * np.median(np.abs(offsets))
    x, y = offsets[usual] - offsets[usual].mean(), deviations[usual] - deviations[usual].mean(axis=0)
    if not x.any():
        return None
    slopes = x @ y / (x @ x)
    noise = (y - np.outer(x, slopes)).var(axis=0)
    is_plain = x.var() > max(0.05, 8 / p) * np.median(noise)
    unequal = (slopes - 1) ** 2 - noise / (x @ x) * n / (n - 2)
    is_equal = unequal.mean() < _UNEQUAL**2 + 2 * unequal.std() / np.sqrt(p)
    return offsets if is_plain and is_equal else None
