"""Orders and random numbers that follow from a table's content, and not from how it happens to be sorted."""

import numpy as np


def scramble(numbers: np.ndarray) -> np.ndarray:
    """A hash of each number, so that sums tell different collections apart."""
    mixed = (numbers + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    return mixed * mixed + (mixed >> np.uint64(32))


def content_order(table: np.ndarray) -> tuple[tuple[np.ndarray, ...], np.random.Generator]:
    """An index that sorts the rows and columns of a table of whole numbers, and a generator seeded by it."""
    cells = np.clip(np.nan_to_num(table, nan=2.0**40), -(2.0**62), 2.0**62).astype(np.int64).view(np.uint64)
    columns = scramble(cells).sum(axis=0)
    rows = scramble(cells + columns).sum(axis=1)
    columns = scramble(cells + rows[:, None]).sum(axis=0)  # columns with the same values differ by their rows
    return np.ix_(np.argsort(rows), np.argsort(columns)), np.random.default_rng(columns.sum())
