"""Each array's or library's quality, and which are bad. Arrays are samples × genes on a log scale."""

import numpy as np
import pandas as pd

from robcov.studies.preparation.adjustment import standardised, thinned
from robcov.studies.preparation.counts import WELL_COUNTED, deep_enough
from robcov.studies.preparation.normalisation import MANY_ROWS, Values, median, sample_quantiles

MIN_GENES = 100  # below which an odd sample may be an extreme of the very genes that are studied
FAR, APART = 2.0, 1.5  # times the typical distance from the median sample
UNLIKE = 1.4  # times the typical distance from the neighbours
ALONE = 6.0  # the product of both ratios
UNEXPLAINED = 2.0
ODD_SPREAD = 4 / 3
_N_GENES, _N_TYPICAL = 3000, 40


def array_quality(values: Values, samples: pd.DataFrame) -> pd.DataFrame:
    """One row a sample.

    `distance` from the median sample is relative to the typical sample's. `background` is the lower quartile
    of a sample's values, and `spread` their interquartile range. Being far out does not make a sample `bad`,
    since the height of an infection does that too. It must be alone there or have an odd spread, and not
    merely lie far along a direction in which the others vary too.
    """
    values = thinned(values, _N_GENES) if values.size else np.zeros((len(values), 1))
    low, high = np.nan_to_num(sample_quantiles(values, [0.25, 0.75]).T)
    if is_genome := values.shape[1] >= MANY_ROWS:  # a gene at the background says little
        levels = median(values, axis=0)
        values = values[:, levels >= np.nanmedian(levels)]
    scores = np.clip(standardised(values), -10, 10)
    distance, spread = _relative(np.nan_to_num(median(np.abs(scores), axis=1))), _relative(high - low)
    is_odd = is_genome & ((spread > ODD_SPREAD) | (spread < 1 / ODD_SPREAD))
    bad = ((distance > FAR) | is_odd) & (values.shape[1] >= MIN_GENES)
    if bad.any() and not bad.all():
        scores = np.nan_to_num(scores)
        typical = np.flatnonzero(~bad)[np.argsort(distance[~bad], kind="stable")][
            :: max(1, len(values) // _N_TYPICAL)
        ]
        limit = np.maximum(UNLIKE, ALONE * ~is_odd[bad] / np.maximum(distance[bad], FAR))
        is_alone = _isolation(scores, bad) > limit * np.median(_isolation(scores, typical))
        bad[bad] = is_alone & (_unexplained(scores[bad], scores[typical]) > UNEXPLAINED)
        bad &= ~_in_a_group_apart(samples, (distance > APART) | is_odd)
    return pd.DataFrame(
        {"distance": distance, "background": low, "spread": high - low, "bad": bad}, samples.index
    )


def library_quality(reads: Values, samples: pd.DataFrame) -> pd.DataFrame:
    """As `array_quality`, from the genes with many reads, and with the log of each library's `depth`.

    Where such genes are many, a shallow library is bad too, as is one whose reads went to a few genes.
    Elsewhere the model of counts allows for depth.
    """
    is_deep = median(reads, axis=0) >= WELL_COUNTED
    logs = np.log2(np.maximum(thinned(reads[:, is_deep], _N_GENES), 0) + 0.5)
    sizes = np.zeros(len(logs))
    if logs.size:
        sizes = np.nan_to_num(median(logs - median(logs, axis=0), axis=1))
    quality = array_quality(logs - sizes[:, None], samples)
    if logs.shape[1] >= MANY_ROWS:
        quality["bad"] |= ~(deep_enough(reads) & deep_enough(2 ** sizes[:, None]))
    return quality.assign(depth=np.log10(np.maximum(np.nansum(reads, axis=1), 1)))


def _relative(sizes: Values) -> Values:
    return sizes / typical if (typical := np.median(sizes)) > 0 else np.ones(len(sizes))


def _isolation(scores: Values, which: np.ndarray) -> Values:
    """The distance to the second nearest sample, so that two arrays that failed alike do not hide."""
    return np.array([np.sort(np.abs(scores - sample).sum(axis=1))[2] for sample in scores[which]])


def _unexplained(scores: Values, typical: Values) -> Values:
    """What the typical samples' main axes leave of each sample, over what they leave of a typical one."""
    centre, n_axes = typical.mean(axis=0), min(len(typical) // 5, 5)
    axes = np.linalg.svd(typical - centre, full_matrices=False)[2][:n_axes]
    left, usual = (
        median(np.abs(rows - rows @ axes.T @ axes), axis=1) for rows in (scores - centre, typical - centre)
    )
    return left / max(np.median(usual), 0.01)


def _in_a_group_apart(samples: pd.DataFrame, apart: np.ndarray) -> np.ndarray:
    """A few tumours among many normal tissues are far out and unlike one another, and are no fault."""
    spared = np.zeros(len(samples), dtype=bool)
    for _, column in samples.items():
        groups = pd.Series(apart, samples.index).groupby(column)
        spared |= ((groups.transform("mean") > 0.7) & (groups.transform("size") >= 4)).to_numpy()
    return spared
