"""Independent values with mean zero, variance one, and tails as heavy as asked."""

import math

import numpy as np

from robcov.estimators.arrays import Floats
from robcov.simulation import Model, draw
from robcov.simulation.models import Seed


def independent_values(n: int, p: int, df: float, seed: Seed, distribution: str = "t") -> Floats:
    """An n × p table with `df` degrees of freedom; infinity gives normal data."""
    one_gene = Model(np.eye(1), np.eye(1), np.zeros((1, 1), dtype=bool))
    return draw(one_gene, n * p, distribution if math.isfinite(df) else "normal", seed, df=df).reshape(n, p)
