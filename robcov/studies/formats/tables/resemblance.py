"""Which columns of numbers resemble one another, as the samples of one study do."""

import numpy as np
import pandas as pd

from robcov.studies.formats.tables.headings import pattern


class Resemblance:
    """`table` has some rows of the columns. Those with one pattern of heading are judged together."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._names = table.columns
        self._patterns = np.unique(list(map(pattern, table.columns)), return_inverse=True)[1]
        values = np.where(np.abs(table.to_numpy()) < 1e100, table, np.nan)
        self._values = values
        last = np.maximum(np.isfinite(values).sum(axis=0) - 1, 0)
        places = np.outer([0, 0.05, 0.5, 0.95, 1], last).round().astype(int)
        self._quantiles = np.take_along_axis(np.sort(values, axis=0), places, axis=0)
        self._fractional = np.asarray((values > np.floor(values)).any(axis=0))
        ranks = np.nan_to_num(table.rank(pct=True).to_numpy(), nan=0.5)
        ranks -= ranks.mean(axis=0)
        self._ranks = ranks / (np.linalg.norm(ranks, axis=0) + 1e-12)

    def probabilities(self) -> set[str]:
        return self._mostly((self._quantiles[0] >= 0) & (self._quantiles[-1] <= 1))

    def like(self, core: list[str]) -> set[str]:
        """Those that are like most of `core`: whole or not, in size, and in how they order the genes."""
        _, low, middle, high, _ = self._quantiles
        usual = np.flatnonzero(self._names.isin(core) & ~np.isnan(middle))
        if not usual.size:
            return set()
        _, usual_low, usual_middle, usual_high, _ = np.median(self._quantiles[:, usual], axis=1)
        profile = self._ranks[:, usual].mean(axis=1)
        agreement = profile @ self._ranks / (np.linalg.norm(profile) + 1e-12)
        usual_agreement = np.median(agreement[usual])
        return self._mostly(
            (self._fractional == (self._fractional[usual].mean() >= 0.5))
            & (np.maximum(usual_low - middle, low - usual_middle) <= 0)
            & (np.maximum(middle - usual_high, usual_middle - high) <= 0)
            # Ratios and scaled genes do not agree even between samples.
            & ((agreement > usual_agreement / 2) | (usual_agreement < 0.7))
        )

    def averages(self, names: list[str]) -> set[str]:
        """Those that are an exact mean of others among `names`, whatever they are called."""
        values = self._values[:, self._names.get_indexer(pd.Index(names))]
        values = values[np.isfinite(values).all(axis=1) & values.any(axis=1)]
        if not names or len(values) < 3 * len(names):
            return set()
        sizes = np.abs(values).mean(axis=1, keepdims=True)
        values /= sizes + np.median(sizes)
        inverse = np.linalg.inv(values.T @ values / len(values) + 1e-10 * np.eye(len(names)))
        # Each column's regression on the rest. A member of the group fits too, but with larger weights.
        residuals, weights = np.diag(inverse) ** -0.5, np.abs(inverse / np.diag(inverse) - np.eye(len(names)))
        fits = (residuals < 1e-3 * values.std(axis=0)) & (weights.max(axis=0) < 0.6)
        return {name for name, is_mean in zip(names, fits, strict=True) if is_mean}

    def are_copies(self, first: str, second: str) -> bool:
        """Whether two columns put the genes in the same order, as one sample does on two scales."""
        one, other = (self._ranks[:, self._names.get_loc(name)] for name in (first, second))
        return len(one) >= 25 and bool(one @ other > 0.9995)

    def _mostly(self, flags: np.ndarray) -> set[str]:
        shares = np.bincount(self._patterns, flags) / np.bincount(self._patterns)
        return set(self._names[shares[self._patterns] >= 0.5])
