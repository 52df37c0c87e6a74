"""From stored values to a log scale on which samples can be compared. Arrays are samples × rows."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from robcov.errors import RobcovError
from robcov.messages import counted
from robcov.settings import Preparation
from robcov.studies.preparation import counts, floors
from robcov.studies.preparation.offsets import loading_offsets
from robcov.studies.study import Assay

Values = NDArray[np.float64]
Scale = Literal["log", "linear", "counts"]

MANY_ROWS = 1000  # from which a sample's distribution is that of the genome, and not of a chosen panel


MISSING, LOW, CONSTANT = "too many gaps", "low counts", "constant"


def on_log_scale(
    values: Values, scale: Scale, preparation: Preparation, good: NDArray[np.bool_] | None = None
) -> tuple[Values, np.ndarray, list[str]]:
    """The new values, the step at which each row fails ("" if none), and what was done.

    Only `good` samples, and no shallow library, choose the counted genes and are the norm for the others.
    """
    faults = np.full(values.shape[1], "", dtype=object)
    good = np.ones(len(values), dtype=bool) if good is None else good
    if scale != "counts":
        values, notes = without_floor(values, scale, preparation.max_missing)
    # Judged before normalising, which would make a constant row vary.
    faults[~(np.fmax.reduce(values) > np.fmin.reduce(values))] = CONSTANT
    if scale == "counts":
        if np.nanmin(values) < 0:
            raise RobcovError(
                "The values include negative numbers, so they are not counts. Change the scale."
            )
        trusted = counts.deep_enough(values) & good
        faults[~counts.well_counted(values[trusted], preparation.min_count, preparation.correct)] = LOW
        values, n_sparse = counts.log_counts(values, faults == "", trusted)
        notes = ["Treated the values as counts: normalised for depth and composition, then took log2(x + 1)."]
        if n_sparse:
            notes.append(
                f"Took negative binomial residuals for {counted(n_sparse, 'gene')} with small counts, so "
                "that depth and dropout make no connections."
            )
    elif (
        preparation.correct and not preparation.quantile and (offsets := loading_offsets(values)) is not None
    ):
        values = values - offsets[:, None]
        notes.append("Centred the samples, each of which was higher or lower by one amount in all genes.")
    faults[np.isnan(values).mean(axis=0) > preparation.max_missing] = MISSING
    if preparation.quantile:
        values = quantile_normalised(values, good)
        faults[(faults == "") & ~(np.fmax.reduce(values) > np.fmin.reduce(values))] = CONSTANT
        notes.append("Gave every sample the same distribution (quantile normalisation).")
    return values, faults, notes


def median(values: Values, axis: int) -> Values:
    """The median of the values that are there, or NaN. NumPy's own is slow, and warns."""
    ordered = np.sort(values, axis=axis)
    present = np.count_nonzero(~np.isnan(values), axis=axis, keepdims=True)
    low, high = (
        np.take_along_axis(ordered, np.maximum(i, 0), axis) for i in ((present - 1) // 2, present // 2)
    )
    return (low / 2 + high / 2).squeeze(axis)


def sample_quantiles(values: Values, shares: list[float]) -> Values:
    """Samples × shares; each quantile is one of the sample's values, so one wild value cannot move it."""
    quantiles = np.full((len(values), len(shares)), np.nan)
    for out, sample in zip(quantiles, values, strict=True):
        if (ordered := np.sort(sample[np.isfinite(sample)])).size:
            out[:] = ordered[(np.array(shares) * (ordered.size - 1)).astype(int)]
    return quantiles


def recognise_scale(values: Values, assay: Assay) -> Scale:
    """Judge by the typical sample, so that one odd array decides nothing."""
    shares = [0, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99 if values.shape[1] > 100 else 1.0]
    least, bottom, low, middle, high, upper, top = median(sample_quantiles(values, shares), axis=0)
    # Logs stay under about 22, except PCR cycles, which reach 40 but have no long upper tail.
    large = (top > 50 or top > max(22, 4 * high)) and low >= -high / 2
    if assay != "array" and not (values < 0).any() and _are_counts(values, large):
        return "counts"
    # Ratios and fractions are positive, lie around 1 or below, and are more symmetric once logged.
    if least > 0 and middle < 1.25 and bottom < upper:
        quantiles = np.array([bottom, middle, upper])
        large |= _skewness(np.log(quantiles)) < _skewness(quantiles)
    return "linear" if large else "log"


def _skewness(quantiles: Values) -> float:
    below, above = np.diff(quantiles)
    return abs(above - below) / (above + below + 1e-300)


def _are_counts(values: Values, large: bool) -> bool:
    """Counts may be estimated, as by RSEM or salmon, and then only some of them are whole."""
    some = values[:: len(values) // 20 + 1]
    positive, zeros = some[some > 0], np.mean(some == 0)
    whole = np.count_nonzero(positive % 1 == 0) / max(positive.size, 1)
    if not large:  # as in shallow sequencing. Counts vary at least as much as their mean; rounded logs do not
        full = np.where(np.isnan(some), np.nan_to_num(median(some, axis=0)), some)
        varied = full.var(axis=0).sum() > 0.75 * full.mean(axis=0).sum()
        return bool(whole == 1 and (varied or (zeros > 0.25 and values.shape[1] >= MANY_ROWS)))
    # TPM and CPM add up to a million, and FPKM to about that or less.
    return bool(whole > 0.25 or (zeros > 0.01 and np.median(np.nansum(some, axis=1)) > 2e6))


def without_floor(values: Values, scale: Scale, max_missing: float) -> tuple[Values, list[str]]:
    """Logs in which the value written for "not detected" plays no part, and what was done."""
    note = "The values are taken to be on a log scale already."
    if scale == "log":
        cells = floors.repeated_floor(values)
    else:
        values = floors.with_floor_as_zero(values)
        cells = (values == 0) & (np.nanmin(values) == 0)
        # Where measurements run down to zero, as in TPM, zero is one of them.
        cells &= cells.any() and np.quantile(values[values > 0], 0.001) >= 1
        values, note = logged(np.where(cells, np.nan, values))
    values, notes = floors.lifted(values, cells, max_missing)
    return values, [note, *notes]


def logged(values: Values) -> tuple[Values, str]:
    """log2 of linear values, and a sentence on how zeros and negative values were handled."""
    lowest = np.nanmin(values)
    if lowest > 0:
        return np.log2(values), "Took log2 of the values, which were not on a log scale."
    if lowest == 0:
        # Adding 1 to fractions would leave them unlogged.
        offset = min(1.0, float(f"{np.quantile(values[values > 0], 0.75):.1g}"))
        note = f"Took log2(x + {offset:g}) of the values, which were not logged and include zeros."
        return np.log2(values + offset), note
    # Negative values are noise around the background, so their size says where the log should level off.
    noise = 2 * np.median(-values[values < 0])
    return (
        np.arcsinh(values / noise) / np.log(2) + np.log2(noise / 2),
        "Took a generalised log2 of the values, which were not logged and include negative numbers.",
    )


def quantile_normalised(values: Values, good: NDArray[np.bool_]) -> Values:
    """Give each sample the median of the samples' distributions. Ties stay tied and gaps stay gaps."""
    grid = np.linspace(0, 1, values.shape[1])
    curves = np.empty_like(values)
    for curve, sample in zip(curves, values, strict=True):
        ordered = np.sort(sample[~np.isnan(sample)])
        curve[:] = np.interp(grid, np.linspace(0, 1, len(ordered)), ordered)
    target = median(curves[good], axis=0)
    for out, sample in zip(curves, values, strict=True):
        present = ~np.isnan(sample)
        _, position, ties = np.unique(sample[present], return_inverse=True, return_counts=True)
        ranks = (np.cumsum(ties) - (ties + 1) / 2) / max(present.sum() - 1, 1)
        out[~present], out[present] = np.nan, np.interp(ranks, grid, target)[position]
    return curves
