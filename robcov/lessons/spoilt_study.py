"""Lesson 7: how much of each method's network outlives a few bad arrays in the demo study."""

from dataclasses import dataclass

import numpy as np

from robcov import progress
from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.scaling import reciprocal, robust_location_scale
from robcov.networks.analysis import Analysis
from robcov.networks.methods import TITLES, Selection, fit_method
from robcov.simulation import contaminate_samples

METHODS = ("sample", "huber", "kendall", "stable")
MAX_SPOILT = 25
NOISE_SIZES = (1, 2, 3, 5, 10, 20)
DEFAULT_SPOILT, DEFAULT_NOISE = 5, 5


@dataclass(frozen=True, eq=False)
class SpoiltStudy:
    """`distances` is each array's root mean square distance from the genes' medians, in standard deviations.

    Of a method's `before` edges on the untouched study, `kept` are still there.
    """

    distances: Floats
    spoilt: Mask
    before: dict[str, int]
    kept: dict[str, int]


def spoilt_study(
    demo: Analysis, n_spoilt: int = DEFAULT_SPOILT, noise: float = DEFAULT_NOISE, *, seed: int = 0
) -> SpoiltStudy:
    X, settings = demo.values, demo.settings
    spoilt = contaminate_samples(X, n_spoilt / len(X), seed, size=noise)
    before, kept = {}, {}
    for done, method in enumerate(METHODS):
        progress.report(f"Estimating: {TITLES[method]}", done / len(METHODS))
        edges = _pairs(demo.fit(method).select(settings.tuning))
        after = fit_method(method, spoilt.values, settings.pilot, demo.table.subjects).select(settings.tuning)
        before[method], kept[method] = len(edges), len(edges & _pairs(after))
    location, scale = robust_location_scale(X)
    distances = np.sqrt(np.mean(((spoilt.values - location) * reciprocal(scale)) ** 2, axis=1))
    return SpoiltStudy(distances, spoilt.bad, before, kept)


def _pairs(selection: Selection) -> set[tuple[int, int]]:
    return set(zip(selection.rows.tolist(), selection.columns.tolist(), strict=True))
