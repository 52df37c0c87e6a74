"""Lesson 3: the max-norm error of a pilot as genes are added, against the rate of (1)."""

import math
from dataclasses import dataclass

import numpy as np

from robcov.estimators.arrays import Floats
from robcov.estimators.pilots import pilot_covariance
from robcov.estimators.scaling import rate
from robcov.lessons.tails import independent_values
from robcov.simulation import max_error

GENE_COUNTS = (4, 10, 30, 100, 300)
DEGREES_OF_FREEDOM = (math.inf, 10, 6, 5, 4.2, 3)
SAMPLE_SIZES = (50, 100, 200, 400)
DEFAULT_DF, DEFAULT_N = 4.2, 200
PILOTS = ("sample", "huber", "median-of-means")
N_STUDIES = 5


@dataclass(frozen=True, eq=False)
class WorstEntries:
    """At each of `GENE_COUNTS`, √(log p / n) and each pilot's mean error over `N_STUDIES` studies."""

    rates: Floats
    errors: dict[str, Floats]

    @property
    def slope(self) -> float:
        """C₀ of (1), fitted to the Huber pilot's errors by least squares."""
        return float(self.rates @ self.errors["huber"] / (self.rates @ self.rates))


def worst_entries(df: float = DEFAULT_DF, n: int = DEFAULT_N, *, seed: int = 0) -> WorstEntries:
    studies = [independent_values(n, GENE_COUNTS[-1], df, [seed, study]) for study in range(N_STUDIES)]

    def error(pilot: str, p: int) -> float:
        return float(np.mean([max_error(pilot_covariance(pilot, X[:, :p]), np.eye(p)) for X in studies]))

    return WorstEntries(
        rates=np.array([rate(n, p) for p in GENE_COUNTS]),
        errors={pilot: np.array([error(pilot, p) for p in GENE_COUNTS]) for pilot in PILOTS},
    )
