"""Which genes are not expressed. Arrays are samples × genes on a log scale."""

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


def silent_genes(values: Values, genes: pd.Index, *, is_array: bool) -> np.ndarray:
    """Genes at the background that rise above it in no group of samples."""
    n, p = values.shape
    if p < MANY_ROWS:
        return np.zeros(p, dtype=bool)
    ordered = np.sort(values, axis=0)
    low, level, high = ordered[n // 4], ordered[n // 2], ordered[-max(3, n // 25)]
    rise = high - low
    if not _has_levels(level, ordered[3 * n // 4] - low):
        return np.zeros(p, dtype=bool)
    background = _background(level, genes, is_array)
    if not (dim := level <= background).any():
        return dim
    # The background's noise changes with its level, so a gene is held against the genes beside it.
    order = np.flatnonzero(dim)[np.argsort(level[dim], kind="stable")]
    noise = np.zeros(p)
    noise[order] = pd.Series(rise[order]).rolling(301, center=True, min_periods=1).median()
    stands_out = (rise > 3 * noise) & (high > background) | (high > background + 1.5 * noise[order[-1]])
    return dim & ~(stands_out & (rise > 1))


def reliability(values: Values, genes: pd.Index) -> pd.Series | None:
    """The share of genes that each outshines. A bright gene is measured better than a dim one."""
    if values.shape[1] < MANY_ROWS:
        return None
    low, level, high = np.sort(values, axis=0)[np.arange(1, 4) * len(values) // 4]
    return pd.Series(level, genes).rank(pct=True) if _has_levels(level, high - low) else None


def _has_levels(level: Values, spread: Values) -> bool:
    """In centred values, ratios and simulations the genes differ less than the samples do, or lie about 0."""
    low, middle, high = np.quantile(level, [0.1, 0.5, 0.9])
    return bool(high - low > max(1.5 * np.median(spread), 1) and high > 2 * -low and middle >= 0)


def _background(level: Values, genes: pd.Index, is_array: bool) -> float:
    """The highest level of a silent gene, or −∞ if the table shows no background, as when it was filtered."""
    controls = level[genes.str.upper().str.fullmatch(_CONTROLS)]
    if len(controls) >= MIN_CONTROLS and np.median(controls) <= np.quantile(level, 0.35):
        return float(min(np.quantile(controls, 0.9), np.quantile(level, 0.4)))
    steps = np.quantile(level, np.linspace(0, 1, 21))
    widths = np.diff(steps)
    peak = int(np.argmin(widths))
    if peak < 7 and widths[peak] < np.median(widths) / 2:  # the genes pile up at the bottom
        mode = (steps[peak] + steps[peak + 1]) / 2
        return float(mode + 4 * np.median(mode - level[level <= mode]))
    return float(steps[5]) if is_array else -np.inf
