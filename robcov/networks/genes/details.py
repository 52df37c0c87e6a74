"""A closer look: at one gene, at one pair of genes, and at what two networks share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.network import Network
from robcov.estimators.pilots.huber import huber_location, huber_threshold
from robcov.estimators.scaling import robust_location_scale
from robcov.networks.analysis import Analysis


@dataclass(frozen=True, eq=False)
class Pair:
    """`excess` is how far each sample's product lies beyond the Huber pilot's limit H, or 0 within it."""

    expression: pd.DataFrame
    excess: Floats

    @property
    def clipped(self) -> Mask:
        return self.excess > 0


def describe_pair(analysis: Analysis, first: int, second: int) -> Pair:
    """The two genes with these indices. A sample is clipped where ψ in (10) cuts its product."""
    pilot, values = analysis.settings.pilot, analysis.values[:, [first, second]]
    h = huber_threshold(len(values), len(analysis.genes), pilot.k, pilot.epsilon)
    location, scale = robust_location_scale(values)
    standardised = (values - location) / scale
    products = (standardised - huber_location(standardised, h)).prod(axis=1, keepdims=True)
    excess = np.maximum(np.abs(products - huber_location(products, h))[:, 0] - h, 0)
    return Pair(analysis.table.expression.iloc[:, [first, second]], excess)


def neighbours(networks: Sequence[Network], gene: int) -> pd.DataFrame:
    """One row for each gene that any network connects with this one, the best supported first.

    `methods` counts those networks, and `frequency` is the highest among them.
    """
    own = [network.subset(network.touching([gene])) for network in networks]
    edges = pd.concat(
        pd.DataFrame(each.attributes, each.genes[each.rows + each.columns - gene]) for each in own
    )
    by_partner = edges.groupby(level=0)
    table = by_partner.first().assign(methods=by_partner.size())
    if "frequency" in table:
        table["frequency"] = by_partner["frequency"].max()
    return table.sort_values(["q_value", "p_value"], kind="stable")


def difference(first: Network, second: Network) -> tuple[Network, Network, Network]:
    """The edges of only the first, of both, and of only the second. A shared edge has the lower frequency."""
    both, in_first, in_second = np.intersect1d(first.codes, second.codes, return_indices=True)
    shared = first.subset(in_first)
    if "frequency" in first.attributes and "frequency" in second.attributes:
        frequencies = shared.attributes["frequency"], second.attributes["frequency"][in_second]
        shared = shared.assign(frequency=np.minimum(*frequencies))
    return first.subset(~np.isin(first.codes, both)), shared, second.subset(~np.isin(second.codes, both))
