"""Lesson 2: how far each estimate of a mean strays in its unlucky experiments."""

import math
from dataclasses import dataclass

import numpy as np

from robcov.estimators.arrays import Floats
from robcov.estimators.huber import huber_location
from robcov.estimators.means import catoni_mean, huber_mean, median_of_means, trimmed_mean
from robcov.lessons.tails import independent_values

N_SAMPLES = 60
N_EXPERIMENTS = 4000
DELTA = 0.01  # the failure probability that the estimators are tuned for
WILD_VALUE = 15.0
DEGREES_OF_FREEDOM = (math.inf, 10, 5, 4, 3, 2.5)
DEFAULT_DF = 2.5
MAX_WILD = 6
ODDS = np.geomspace(2, 1000, 16)  # an error is exceeded in one experiment out of this many
THRESHOLDS = np.geomspace(0.1, 100, 10)


@dataclass(frozen=True, eq=False)
class MeanErrors:
    """Error quantiles at `ODDS`; and the Huber mean's bias and last quantile at each of `THRESHOLDS`."""

    quantiles: dict[str, Floats]
    bound: Floats
    huber_bias: Floats
    huber_rare_error: Floats


def mean_errors(df: float = DEFAULT_DF, n_wild: int = 0, *, seed: int = 0) -> MeanErrors:
    """The true mean is zero, so an estimate is its own error. Skewed tails make clipping cost a bias."""
    X = independent_values(N_SAMPLES, N_EXPERIMENTS, df, seed, "skewed-t")
    X[:n_wild] = WILD_VALUE
    # The proofs' 8 log(1/δ) would leave nothing but the median of so few samples.
    margin = math.ceil(math.log(1 / DELTA))
    estimates = {
        "sample": X.mean(axis=0),
        "median-of-means": median_of_means(X, n_blocks=2 * n_wild + margin),
        "catoni": catoni_mean(X, delta=DELTA, variance=1.0),
        "huber": huber_mean(X, delta=DELTA, moment=1.0),
        "trimmed": trimmed_mean(X, k=n_wild + margin),
    }
    by_threshold = np.array([huber_location(X, h) for h in THRESHOLDS])
    return MeanErrors(
        quantiles={name: np.quantile(np.abs(errors), 1 - 1 / ODDS) for name, errors in estimates.items()},
        bound=np.sqrt(2 * np.log(2 * ODDS) / N_SAMPLES),
        huber_bias=np.abs(by_threshold.mean(axis=1)),
        huber_rare_error=np.quantile(np.abs(by_threshold), 1 - 1 / ODDS[-1], axis=1),
    )
