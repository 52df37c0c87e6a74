"""Array types, and the checks that public functions run on their arguments."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robcov.errors import RobcovError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def peak_bytes(n_samples: int, n_variables: int) -> int:
    """The memory that one fit needs at most: some fifteen p × p matrices, and five copies of the data."""
    return 8 * (15 * n_variables**2 + 5 * n_samples * n_variables)


def checked_symmetric(matrix: ArrayLike, name: str) -> Floats:
    """An exactly symmetric copy of a matrix that is symmetric up to rounding."""
    values = np.asarray(matrix, dtype=np.float64)
    if values.ndim != 2 or values.shape[0] != values.shape[1] or not values.size:
        raise RobcovError(f"{name} must be a square matrix, not of shape {values.shape}.")
    largest = max(values.max(), -values.min())
    if not np.isfinite(largest):
        raise RobcovError(f"{name} contains NaN or infinity.")
    symmetric = np.ascontiguousarray(values + values.T)
    symmetric *= 0.5
    if (values - symmetric).max() > 1e-6 * largest:
        raise RobcovError(f"{name} must be symmetric.")
    return symmetric


def check_number(
    name: str, value: Any, *, above: float = 0, at_most: float = np.inf, whole: bool = False
) -> None:
    kind = numbers.Integral if whole else numbers.Real
    if not (isinstance(value, kind) and above < float(value) <= at_most and float(value) < np.inf):
        limit = f" and at most {at_most:g}" if at_most < np.inf else ""
        noun = "a whole number" if whole else "a finite number"
        raise RobcovError(f"{name} must be {noun} above {above:g}{limit}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Any) -> None:
    if not (isinstance(value, str) and value in choices):
        raise RobcovError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
