"""One gene or one pair of genes, close up."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.huber import huber_location, huber_threshold
from robcov.estimators.scaling import robust_location_scale
from robcov.networks.analysis import Analysis
from robcov.networks.subsets import touching


@dataclass(frozen=True)
class PairEstimate:
    """`partial_correlation` is None where the method does not connect the pair."""

    method: str
    correlation: float
    partial_correlation: float | None


@dataclass(frozen=True, eq=False)
class Pair:
    """`excess` is how far each sample's product lies beyond the Huber pilot's limit H, or 0 within it."""

    expression: pd.DataFrame
    excess: Floats
    estimates: tuple[PairEstimate, ...]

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
    estimates = []
    for network in analysis.networks:
        weights = network.weights[touching(network, [first, second])]
        correlation = float(analysis.fit(network.method).correlation[first, second])
        estimates.append(
            PairEstimate(network.method, correlation, float(weights[0]) if len(weights) else None)
        )
    return Pair(analysis.table.expression.iloc[:, [first, second]], excess, tuple(estimates))


def neighbours(analysis: Analysis, gene: int) -> pd.DataFrame:
    """The gene's partial correlations, one column a method. Partners that more methods find come first."""
    columns = {}
    for network in analysis.networks:
        own = touching(network, [gene])
        partners = network.rows[own] + network.columns[own] - gene
        columns[network.method] = pd.Series(network.weights[own], analysis.genes[partners])
    table = pd.DataFrame(columns)
    return table.iloc[np.lexsort((-table.abs().max(axis=1), -table.count(axis=1)))]
