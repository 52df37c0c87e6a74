"""The projection (4), for covariance and precision estimates alike."""

import numpy as np
from numpy.typing import ArrayLike

from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, checked_symmetric


def project_spectral(matrix: ArrayLike, eps: float = 0.0, *, keep_zeros: bool = False) -> Floats:
    """A nearest matrix in spectral norm whose eigenvalues are at least `eps`.

    There are many. Raising the low eigenvalues gives the one that is also nearest in Frobenius norm;
    `keep_zeros` raises the diagonal instead, which leaves a sparse matrix sparse.

    Parameters
    ----------
    matrix : symmetric array of shape (p, p)
    eps : float, default=0.0
    keep_zeros : bool, default=False

    Examples
    --------
    >>> robcov.project_spectral([[1, 2], [2, 1]], keep_zeros=True).round(1).tolist()
    [[2.0, 2.0], [2.0, 2.0]]
    """
    symmetric = checked_symmetric(matrix, "matrix")
    if not 0 <= eps < np.inf:
        raise RobcovError(f"eps must be a finite number, zero or more, not {eps!r}.")
    if keep_zeros:
        return symmetric + max(eps - np.linalg.eigvalsh(symmetric)[0], 0) * np.eye(len(symmetric))
    values, vectors = np.linalg.eigh(symmetric)
    low = values < eps
    lift = vectors[:, low] * np.sqrt(eps - values[low])
    return symmetric + lift @ lift.T
