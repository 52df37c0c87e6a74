"""A first look at prepared data: its samples' distributions, its main axes and its genes' tails."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov.studies.preparation.normalisation import Values, sample_quantiles
from robcov.studies.preparation.prepared import PreparedStudy
from robcov.studies.preparation.selection import GeneTable

N_COMPONENT_GENES = 500
_N_NORMAL_GENES = 2000


@dataclass(frozen=True, eq=False)
class Components:
    scores: pd.DataFrame
    """Samples × the first two principal components."""
    shares: tuple[float, float]
    """The share of variance along each."""


@dataclass(frozen=True, eq=False)
class Tails:
    kurtosis: pd.Series
    """Each gene's kurtosis, heaviest first."""
    normal: Values
    """What normal data of the same size would give at each of those ranks."""
    limit: float
    """The kurtosis that one normal gene in a hundred exceeds."""

    @property
    def n_heavy(self) -> int:
        return int((self.kurtosis > self.limit).sum())

    @property
    def sentence(self) -> str:
        share = self.n_heavy / len(self.kurtosis)
        verdict = (
            "Robustness matters here." if share >= 0.1 else "Robust and plain estimates should be close."
        )
        return (
            f"{self.n_heavy:,} of the {len(self.kurtosis):,} chosen genes ({share:.0%}) have tails so "
            f"heavy that only 1% of normal genes would. {verdict}"
        )


def sample_distributions(prepared: PreparedStudy) -> pd.DataFrame:
    """The quantiles of each sample over all genes, before any adjustment."""
    shares = [0.05, 0.25, 0.5, 0.75, 0.95]
    return pd.DataFrame(
        sample_quantiles(prepared.unadjusted.to_numpy(), shares), prepared.samples.index, shares
    )


def principal_components(prepared: PreparedStudy) -> Components:
    """Of the most variable genes. Not robust, on purpose: a bad array should stand out."""
    values = prepared.genes(prepared.by_variability[:N_COMPONENT_GENES]).to_numpy()
    left, singular, right = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    # The signs are arbitrary, so fix them, or the picture would flip when a sample is excluded.
    scores = (left * singular * np.where(right.sum(axis=1) < 0, -1, 1))[:, :2]
    first, second = singular[:2] ** 2 / np.sum(singular**2)
    return Components(pd.DataFrame(scores, prepared.samples.index, ["PC1", "PC2"]), (first, second))


def gene_tails(table: GeneTable) -> Tails:
    """Kurtosis is the measure because a sample covariance's error grows with the fourth moment."""
    expression = table.expression
    n, p = expression.shape
    kurtosis = pd.Series(_kurtosis(expression.to_numpy()), expression.columns)
    rng = np.random.default_rng(0)
    normal = np.concatenate([_kurtosis(rng.normal(size=(n, 200))) for _ in range(_N_NORMAL_GENES // 200)])
    expected = np.quantile(normal, 1 - (np.arange(p) + 0.5) / p)
    return Tails(kurtosis.sort_values(ascending=False), expected, float(np.quantile(normal, 0.99)))


def _kurtosis(values: Values) -> Values:
    deviations = values - values.mean(axis=0)
    squares = (deviations / np.abs(deviations).max(axis=0)) ** 2
    return np.mean(squares**2, axis=0) / np.mean(squares, axis=0) ** 2
