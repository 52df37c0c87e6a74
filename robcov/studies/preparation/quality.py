"""Each array's or library's quality, and which are bad. Arrays are samples × genes on a log scale."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from robcov.studies.preparation.adjustment import standardised, thinned
from robcov.studies.preparation.normalisation import Values, median, sample_quantiles

MIN_GENES = 100  # below which an odd sample may be an extreme of the very genes that are studied
FAR, ISOLATED, APART = 2.0, 1.3, 1.5
_N_GENES, _N_TYPICAL = 1500, 40


def array_quality(values: Values, samples: pd.DataFrame) -> pd.DataFrame:
    """One row a sample.

    `distance` from the median sample is relative to the typical sample's. `background` is the lower quartile
    of a sample's values, and `spread` their interquartile range. A `bad` sample is far from the median, has
    no two close neighbours, and is in no described group that lies apart as a whole.
    """
    values = thinned(values, _N_GENES)
    scores = np.clip(np.nan_to_num(standardised(values)), -10, 10)
    distance = median(np.abs(scores), axis=1)
    distance = distance / np.median(distance) if np.median(distance) > 0 else np.ones(len(values))
    bad = (distance > FAR) & (values.shape[1] >= MIN_GENES)
    if bad.any():
        typical = np.argsort(distance, kind="stable")[:: max(1, len(values) // _N_TYPICAL)]
        bad[bad] = _isolation(scores, bad) > ISOLATED * np.median(_isolation(scores, typical))
        bad &= ~_in_a_group_apart(samples, distance > APART)
    low, high = sample_quantiles(values, [0.25, 0.75]).T
    return pd.DataFrame(
        {"distance": distance, "background": low, "spread": high - low, "bad": bad}, samples.index
    )


def _isolation(scores: Values, which: np.ndarray) -> Values:
    """The distance to the second nearest sample, so that two arrays that failed alike do not hide."""
    return np.sort(cdist(scores[which], scores, "cityblock"), axis=1)[:, 2]


def _in_a_group_apart(samples: pd.DataFrame, apart: np.ndarray) -> np.ndarray:
    """A few tumours among many normal tissues are far out and unlike one another, and are no fault."""
    spared = np.zeros(len(samples), dtype=bool)
    for _, column in samples.items():
        groups = pd.Series(apart, samples.index).groupby(column)
        spared |= ((groups.transform("mean") > 0.7) & (groups.transform("size") >= 4)).to_numpy()
    return spared
