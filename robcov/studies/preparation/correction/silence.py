"""Which genes are not expressed. Arrays are samples × genes on a log scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from robcov.studies.preparation.normalisation import MANY_ROWS, Values

# Families of which a tissue expresses few or none: olfactory and taste receptors, type I interferons,
# lens crystallins, hair keratin proteins, protamines, caseins and opsins.
_CONTROLS = (
    r"OR\d+[A-Z]+\d+|OLFR\d+|TAS2R\d+|IFNA\d+|IFN[BW]1|CRY(BA|G)[A-D1-4]|KRTAP\d+-\d+|PRM\d|TNP\d|CSN[23]|"
    r"OPN1[LMS]W|RHO"
)
MIN_CONTROLS = 15
FOLLOWS = 0.55  # a correlation with the background that is beyond this by two standard errors


@dataclass(frozen=True, eq=False)
class Levels:
    """How brightly each gene is expressed."""

    genes: pd.Index
    values: Values
    low: Values
    middle: Values
    high: Values
    """What the highest small group of samples reaches: three, or one in 25."""

    @classmethod
    def of(cls, values: Values, genes: pd.Index) -> Self | None:
        """None for a small panel, and for centred values, ratios and simulations, which have no level."""
        if values.shape[1] < MANY_ROWS:
            return None
        ordered, n = np.sort(values, axis=0), np.count_nonzero(~np.isnan(values), axis=0)
        places = np.maximum([n // 4, n // 2, 3 * n // 4, n - np.maximum(3, n // 25)], 0)
        low, middle, upper, high = np.nan_to_num(np.take_along_axis(ordered, places, axis=0))
        dim, bright = np.quantile(middle, [0.1, 0.9])
        # Levels differ between genes by more than between samples, and do not lie evenly about 0.
        has_levels = bright - dim > max(1.5 * np.median(upper - low), 1) and bright > 1.5 * -dim
        return cls(genes, values, low, middle, high) if has_levels else None

    def reliability(self, genes: pd.Index) -> pd.Series:
        """The share of `genes` that each outshines. A bright gene is measured better than a dim one."""
        return pd.Series(self.middle, self.genes)[genes].rank(pct=True)

    def silent(self, *, is_array: bool) -> np.ndarray:
        """The genes that lie at the background or only follow it, and rise in no group of samples."""
        background, rise = _background(self.middle, self.genes, is_array), self.high - self.low
        if not (dim := self.middle <= background).any():
            return dim
        # The background's noise changes with its level, so a gene is held against the genes beside it.
        order = np.flatnonzero(dim)[np.argsort(self.middle[dim], kind="stable")]
        noise = np.zeros(len(dim))
        noise[order] = pd.Series(rise[order]).rolling(301, center=True, min_periods=1).median()
        usual = noise[order[-1]]
        margin = np.where(rise > 3 * noise, 0, 1.5 * usual)
        silent = dim & ~((self.high > background + margin) & (rise > 1))
        return silent | (self._follow(silent) & (rise < 3 * usual))

    def _follow(self, silent: np.ndarray) -> np.ndarray:
        """The genes that move with the silent ones from sample to sample, as hardly any bright gene does.

        Such a probe has a bright background of its own, so its level does not give it away.
        """
        if (n := len(self.values)) < 8 or silent.sum() < MIN_CONTROLS:
            return np.zeros_like(silent)
        moves = np.clip(self.values, 2 * self.low - self.high, self.high) - self.middle
        moves[np.isnan(moves)] = 0
        moves -= moves.mean(axis=0)
        moves /= np.maximum(np.sqrt(np.einsum("ij,ij->j", moves, moves)), 1e-12)
        background, bright = moves @ silent, self.middle >= np.quantile(self.middle, 0.75)
        r = background @ moves / np.maximum(np.linalg.norm(background), 1e-12)
        least = max(np.tanh(np.arctanh(FOLLOWS) + 2 / np.sqrt(n - 3)), np.quantile(r[bright], 0.975))
        return (r > least) & ~bright


def _background(level: Values, genes: pd.Index, is_array: bool) -> float:
    """The highest level of a silent gene, or −∞ if the table shows no background, as when it was filtered."""
    controls = level[genes.str.upper().str.fullmatch(_CONTROLS)]
    if len(controls) >= MIN_CONTROLS and np.median(controls) <= np.quantile(level, 0.35):
        return float(min(np.quantile(controls, 0.93), np.quantile(level, 0.4)))
    steps = np.quantile(level, np.linspace(0, 1, 21))
    widths = np.diff(steps)
    peak = int(np.argmin(widths))
    if peak < 7 and widths[peak] < np.median(widths) / 2:  # the genes pile up at the bottom
        mode = (steps[peak] + steps[peak + 1]) / 2
        return float(mode + 4 * np.median(mode - level[level <= mode]))
    return float(steps[5]) if is_array else -np.inf
