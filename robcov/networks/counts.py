"""Connections within and between pathways: Table 3, with the share that chance would give."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from robcov.estimators.arrays import Ints, Mask
from robcov.estimators.network import Network
from robcov.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Membership:
    """Which genes (rows of `matrix`) belong to which pathways (its columns)."""

    genes: pd.Index
    pathways: Mapping[str, Sequence[str]]

    @cached_property
    def matrix(self) -> Mask:
        return np.column_stack([self.genes.isin(members) for members in self.pathways.values()])

    def within(self, rows: Ints, columns: Ints) -> Mask:
        """Whether the two genes of each pair share a pathway."""
        return np.asarray((self.matrix[rows] & self.matrix[columns]).any(axis=1))

    def label(self, network: Network) -> Network:
        """The network on these genes, with each edge's `kind`."""
        kind = np.where(self.within(network.rows, network.columns), "within", "between")
        return replace(network, genes=self.genes, pathways=self.pathways).assign(kind=kind)

    @cached_property
    def chance_share(self) -> float:
        """The share of all pairs of genes that lie within a pathway."""
        patterns, sizes = np.unique(self.matrix, axis=0, return_counts=True)
        sharing = patterns @ patterns.T
        n_genes = len(self.matrix)
        return float((sizes @ sharing @ sizes - sizes @ sharing.diagonal()) / (n_genes * (n_genes - 1)))


def counts_table(networks: Iterable[Network], membership: Membership) -> pd.DataFrame:
    """One row a network."""
    rows = []
    for network in networks:
        within, total = int(network.within.sum()), len(network)
        share = within / total if total else np.nan
        lam = np.nan if network.lam is None else network.lam
        rows.append((network.method, within, total - within, total, share, membership.chance_share, lam))
    names = ["method", "within", "between", "total", "within_share", "chance_share", "lam"]
    return pd.DataFrame(rows, columns=names)
