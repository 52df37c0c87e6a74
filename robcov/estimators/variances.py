"""A safeguard for pilots that can discard all of a variable's variation."""

import numpy as np

from robcov.estimators.arrays import Floats


def usable_variances(variances: Floats, standardized: Floats) -> Floats:
    """Where a varying column is left with under 1% of its robust variance, that variance instead.

    This befalls a mostly zero gene, whose few other values all count as outliers.
    """
    return np.where((variances < 0.01) & standardized.any(axis=0), 1.0, variances)
