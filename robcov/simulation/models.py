"""True covariance and precision matrices: models (i) and (ii) of section 6, and two kinds of tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import toeplitz

from robcov.estimators.arrays import Floats, Ints, Mask, check_choice, check_number
from robcov.estimators.scaling import to_correlation
from robcov.lazy import cached_property

Seed = int | Sequence[int] | np.random.Generator

HUB_GROUP = 10  # a hub and its neighbours
TREE_STRENGTH = 0.8  # a tree's partial correlations are ±0.8 / √(product of the two degrees)


@dataclass(frozen=True, eq=False)
class Model:
    """Σ*, Ω*, and the edges of whichever is sparse: Σ* in model (i), Ω* in the others."""

    covariance: Floats
    precision: Floats
    adjacency: Mask

    @property
    def n_edges(self) -> int:
        return int(self.adjacency.sum()) // 2

    @cached_property
    def root(self) -> Floats:
        """The symmetric square root of Σ*."""
        values, vectors = np.linalg.eigh(self.covariance)
        return (vectors * np.sqrt(values)) @ vectors.T


def make_model(name: str, p: int, seed: Seed = 0) -> Model:
    """A covariance on `p` variables, with its inverse and its graph.

    Parameters
    ----------
    name : {"sparse-covariance", "banded", "hub", "scale-free"}
    p : int
    seed : int or sequence of int, default=0

    Examples
    --------
    >>> robcov.simulation.make_model("hub", 10).n_edges
    9
    """
    check_choice("The model", name, MODELS)
    check_number("p", p, above=1, whole=True)
    return _BUILDERS[name](p, np.random.default_rng(seed))


def _sparse_covariance(p: int, rng: np.random.Generator) -> Model:
    """Model (i): a random sparse block, shifted until positive definite, beside 4I."""
    half = p // 2
    block = np.triu(rng.uniform(0.3, 0.8, (half, half)) * (rng.random((half, half)) < 0.2))
    block += np.triu(block, 1).T
    covariance = 4 * np.eye(p)
    covariance[:half, :half] = block + (max(-np.linalg.eigvalsh(block)[0], 0) + 0.01) * np.eye(half)
    return Model(covariance, _inverse(covariance), _support(covariance))


def _banded(p: int, rng: np.random.Generator) -> Model:
    """Model (ii)."""
    precision = toeplitz(np.r_[1.0, 0.6, 0.3, np.zeros(p)][:p])
    return Model(_inverse(precision), precision, _support(precision))


def _hub(p: int, rng: np.random.Generator) -> Model:
    """Separate stars."""
    spokes = np.flatnonzero(np.arange(p) % HUB_GROUP)
    return _forest(p, spokes, spokes - spokes % HUB_GROUP, rng)


def _scale_free(p: int, rng: np.random.Generator) -> Model:
    """Each variable joins an earlier one, chosen in proportion to its degree."""
    ends = [1, 0]
    for newcomer in range(2, p):
        ends += [newcomer, ends[rng.integers(len(ends))]]
    return _forest(p, np.array(ends[::2]), np.array(ends[1::2]), rng)


def _forest(p: int, children: Ints, parents: Ints, rng: np.random.Generator) -> Model:
    """Unit variances. Dividing by the degrees keeps Ω* well conditioned, however large a hub is."""
    signs = np.zeros((p, p))
    signs[children, parents] = signs[parents, children] = rng.choice([-1.0, 1.0], len(children))
    degrees = np.maximum(np.abs(signs).sum(axis=0), 1)
    precision = np.eye(p) + TREE_STRENGTH * signs / np.sqrt(np.outer(degrees, degrees))
    covariance, scale = to_correlation(_inverse(precision))
    return Model(covariance, precision * np.outer(scale, scale), _support(precision))


def _inverse(matrix: Floats) -> Floats:
    inverse = np.linalg.inv(matrix)
    return (inverse + inverse.T) / 2


def _support(matrix: Floats) -> Mask:
    return (matrix != 0) & ~np.eye(len(matrix), dtype=bool)


_BUILDERS: dict[str, Callable[[int, np.random.Generator], Model]] = {
    "sparse-covariance": _sparse_covariance,
    "banded": _banded,
    "hub": _hub,
    "scale-free": _scale_free,
}
MODELS = tuple(_BUILDERS)
