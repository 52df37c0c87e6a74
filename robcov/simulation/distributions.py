"""The four distributions of section 6, and ways to spoil any data."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, Mask, check_choice, check_number
from robcov.estimators.scaling import robust_location_scale
from robcov.simulation.models import Model, Seed

# Degrees of freedom, and the value of every entry of the skew vector.
_SHAPES = {
    "normal": (math.inf, 0.0),
    "t": (3.5, 0.0),
    "skewed-t": (4.0, 20.0),
    "contaminated-skewed-t": (4.0, 10.0),
}
DISTRIBUTIONS = tuple(_SHAPES)


def draw(
    model: Model, n: int, distribution: str = "normal", seed: Seed = 0, *, df: float | None = None
) -> Floats:
    """`n` samples whose uncontaminated part has mean zero and covariance Σ*.

    Parameters
    ----------
    model : Model
    n : int
    distribution : {"normal", "t", "skewed-t", "contaminated-skewed-t"}, default="normal"
    seed : int or sequence of int, default=0
    df : float, default=None
        Replaces the degrees of freedom of a t distribution.

    Examples
    --------
    >>> robcov.simulation.draw(robcov.simulation.make_model("hub", 10), 5).shape
    (5, 10)
    """
    check_choice("The distribution", distribution, DISTRIBUTIONS)
    check_number("n", n, whole=True)
    rng = np.random.default_rng(seed)
    white = rng.standard_normal((n, len(model.covariance)))
    if distribution != "normal":
        stated_df, skew = _SHAPES[distribution]
        df = stated_df if df is None else df
        check_number("df", df, above=2)
        slant = model.root @ (skew / np.sqrt(np.diag(model.covariance)))
        white = _white_skewed_t(white, df, slant, rng)
    X = white @ model.root
    if distribution == "contaminated-skewed-t":
        bad = rng.random(n) < 0.05
        X[bad] = rng.normal(-8.0, 1.0, X[bad].shape)
    return X


def _white_skewed_t(normal: Floats, df: float, slant: Floats, rng: np.random.Generator) -> Floats:
    """Azzalini's skewed t with skew vector `slant`, mapped to mean zero and identity covariance."""
    kept = normal @ slant > rng.standard_normal(len(normal))
    draws = normal * (np.where(kept, 1.0, -1.0) * np.sqrt((df - 2) / rng.chisquare(df, len(normal))))[:, None]
    # The second moments are now I, so the covariance is I − mean meanᵀ.
    mean = math.sqrt((df - 2) / math.pi) * math.exp(math.lgamma((df - 1) / 2) - math.lgamma(df / 2))
    mean_vector = mean * slant / math.sqrt(1 + slant @ slant)
    narrowing = math.sqrt(1 - mean_vector @ mean_vector)
    draws -= mean_vector
    return draws + np.outer(draws @ mean_vector, mean_vector) / (narrowing * (1 + narrowing))


@dataclass(frozen=True, eq=False)
class Contaminated:
    """A spoilt copy of the data, and which rows or cells were replaced."""

    values: Floats
    bad: Mask


def contaminate_samples(X: ArrayLike, share: float, seed: Seed = 0, *, size: float = 5.0) -> Contaminated:
    """Replace a share of the rows by independent noise, `size` times as wide as each variable.

    Parameters
    ----------
    X : array of shape (n, p)
    share : float
    seed : int or sequence of int, default=0
    size : float, default=5.0

    Examples
    --------
    >>> int(robcov.simulation.contaminate_samples(X, 0.05).bad.sum())
    5
    """
    values, rng = _table(X), np.random.default_rng(seed)
    location, scale = robust_location_scale(values)
    bad = _chosen(len(values), share, rng)
    values[bad] = location + size * scale * rng.standard_normal(values[bad].shape)
    return Contaminated(values, bad)


def contaminate_cells(X: ArrayLike, share: float, seed: Seed = 0, *, size: float = 5.0) -> Contaminated:
    """Move a share of the cells to between `size` and twice `size` standard deviations from the median.

    Parameters
    ----------
    X : array of shape (n, p)
    share : float
    seed : int or sequence of int, default=0
    size : float, default=5.0

    Examples
    --------
    >>> int(robcov.simulation.contaminate_cells(X, 0.05).bad.sum())
    50
    """
    values, rng = _table(X), np.random.default_rng(seed)
    location, scale = robust_location_scale(values)
    bad = _chosen(values.size, share, rng).reshape(values.shape)
    distances = size * rng.uniform(1, 2, values.shape) * rng.choice([-1.0, 1.0], values.shape)
    return Contaminated(np.where(bad, location + scale * distances, values), bad)


def _table(X: ArrayLike) -> Floats:
    values = np.array(X, dtype=np.float64)
    if values.ndim != 2 or not values.size or not np.isfinite(values).all():
        raise RobcovError("X must be a samples × variables table with no NaN or infinity.")
    return values


def _chosen(size: int, share: float, rng: np.random.Generator) -> Mask:
    """With one seed, a larger share keeps the choices of a smaller one."""
    if not 0 <= share <= 1:
        raise RobcovError(f"share must be between 0 and 1, not {share!r}.")
    return rng.permutation(size) < round(share * size)
