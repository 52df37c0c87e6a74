"""From correlations and their degrees of freedom to p-values, q-values and intervals."""

import numpy as np
from scipy.special import betainc, stdtrit

from robcov.estimators.arrays import Floats

FDR, MOST_FDR = 0.05, 0.5
LEAST_UNEXPLAINED = 1e-6  # of a variance; the rest is rounding


def p_values(correlations: Floats, df: Floats) -> Floats:
    """Two-sided, from Student's t. Without degrees of freedom nothing can be shown."""
    return betainc(np.maximum(df, 1e-30) / 2, 0.5, np.maximum(1 - correlations**2, LEAST_UNEXPLAINED))


def q_values(p: Floats, n_tests: int | None = None) -> Floats:
    """Benjamini and Hochberg's, among `n_tests` of which those not given count as p = 1."""
    order, q = np.argsort(p)[::-1], np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * (n_tests or len(p)) / np.arange(len(p), 0, -1))
    return np.minimum(q, 1)


def intervals(
    correlations: Floats, df: Floats, level: Floats | float, gain: Floats | float = 1.0
) -> tuple[Floats, Floats]:
    """On Fisher's z, and just so wide that they leave out zero when p < `level`.

    The ridge that gives the `gain` can also shrink an estimate, so the end away from zero gains nothing.
    """
    usable = np.maximum(df, 0.2)
    reach = np.where(df >= 0.2, np.arcsinh(-stdtrit(usable, level / 2) / np.sqrt(usable)), np.inf)
    size, sign = np.abs(correlations), np.where(correlations < 0, -1, 1)
    tested, plain = np.arctanh(np.minimum([amplified(size, gain), size], 1 - 1e-15))
    ends = sign * amplified(np.tanh(tested - reach), 1 / gain), sign * np.tanh(plain + reach)
    return np.minimum(*ends), np.maximum(*ends)


def amplified(correlations: Floats, gain: Floats | float) -> Floats:
    """The correlations whose t is `gain` times as large."""
    return gain * correlations / np.sqrt(1 + (gain**2 - 1) * correlations**2)
