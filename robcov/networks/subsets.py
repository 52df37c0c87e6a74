"""Parts of a network: the edges of a gene, and those that two networks do and do not share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from robcov.estimators.arrays import Mask
from robcov.networks.network import Network
from robcov.networks.rerun import codes_of


@dataclass(frozen=True, eq=False)
class Difference:
    """A shared edge has the mean of its two weights."""

    first_only: Network
    shared: Network
    second_only: Network


def touching(network: Network, genes: Sequence[int]) -> Mask:
    """Which edges end at every one of these genes."""
    chosen = np.ones(len(network), dtype=bool)
    for gene in genes:
        chosen &= (network.rows == gene) | (network.columns == gene)
    return chosen


def subset(network: Network, chosen: np.ndarray) -> Network:
    parts = {name: getattr(network, name)[chosen] for name in ("rows", "columns", "weights", "within")}
    return replace(network, **parts)


def difference(first: Network, second: Network) -> Difference:
    codes = codes_of(first), codes_of(second)
    both, in_first, in_second = np.intersect1d(codes[0], codes[1], return_indices=True)
    weights = (first.weights[in_first] + second.weights[in_second]) / 2
    return Difference(
        subset(first, ~np.isin(codes[0], both)),
        replace(subset(first, in_first), weights=weights),
        subset(second, ~np.isin(codes[1], both)),
    )
