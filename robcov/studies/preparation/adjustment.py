"""What the samples' characteristics explain in genes, and how to remove it. Arrays are samples × genes."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import linalg, sparse, special

from robcov import progress
from robcov.studies.preparation.normalisation import Values, median

HUBER_CONSTANT = 1.345
MIN_SHARE = 0.1
_LABELS = re.compile(
    r"batch|subject|patient|donor|individual|participant|animal|plate\b|chip|slide|array|lane|group|site|"
    r"cent(er|re)|replicate|family|pair|date|\brun\b|(\b|_)id\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Covariate:
    """Groups of samples with a level each, or a quantity with a straight-line effect."""

    name: str
    design: sparse.csr_array
    """Samples × levels. No sample has two entries, so each level can be fitted alone."""
    quantity: bool

    @property
    def freedom(self) -> int:
        return int(np.ptp(self.design.toarray()) > 0) if self.quantity else self.design.shape[1] - 1

    def part(self, samples: np.ndarray) -> Self:
        design = self.design[np.arange(self.design.shape[0])[samples]]
        return replace(self, design=design if self.quantity else design[:, np.unique(design.indices)])

    def fitted(self, values: Values, weights: Values) -> Values:
        """The weighted least-squares fit to each gene."""
        if not self.quantity:
            return self.design @ ((self.design.T @ (weights * values)) / (self.design.T @ weights))
        x, total = self.design.toarray(), weights.sum(axis=0)
        x = x - (weights * x).sum(axis=0) / total
        slope = (weights * x * values).sum(axis=0) / (weights * x * x).sum(axis=0)
        return (weights * values).sum(axis=0) / total + x * slope


def quantity(column: pd.Series) -> pd.Series | None:
    """A characteristic as numbers if it measures something, as age does and a batch number does not."""
    if _LABELS.search(str(column.name)):
        return None
    text = column.astype(object).where(column.notna(), "").astype(str)
    numbers = pd.to_numeric(text.str.replace(",", "."), errors="coerce").astype(float)
    numbers = numbers.where(numbers.abs() < 1e15)
    distinct = numbers.nunique()
    varied = distinct > 6 or (distinct > 2 and 2 * distinct > numbers.count())
    # One word such as "unknown" among the numbers is a gap; several are categories.
    return numbers if varied and text[numbers.isna() & (text != "")].nunique() <= 1 else None


def covariate(column: pd.Series, *, as_groups: bool = False) -> Covariate:
    """Samples that lack the characteristic form a group of their own, or get the median quantity."""
    if not as_groups and (numbers := quantity(column)) is not None:
        filled = numbers.fillna(numbers.median()).to_numpy()
        return Covariate(str(column.name), sparse.csr_array(filled[:, None]), quantity=True)
    levels = pd.factorize(column, use_na_sentinel=False)[0]
    design = sparse.csr_array((np.ones(len(levels)), (np.arange(len(levels)), levels)))
    return Covariate(str(column.name), design, quantity=False)


def design_matrix(covariates: tuple[Covariate, ...], n_samples: int) -> Values:
    """Orthonormal, centred columns that span the covariates: one for each degree of freedom."""
    if not covariates:
        return np.empty((n_samples, 0))
    columns = sparse.hstack([term.design for term in covariates]).toarray()
    columns -= columns.mean(axis=0)
    return linalg.orth(columns / np.linalg.norm(columns, axis=0), rcond=1e-9)


def thinned(values: np.ndarray, n_genes: int) -> np.ndarray:
    """At most `n_genes` columns, evenly spaced."""
    p = values.shape[-1]
    return values if p <= n_genes else values[..., np.arange(n_genes) * p // n_genes]


def standardised(values: Values) -> Values:
    deviations = values - median(values, axis=0)
    return deviations / _spread(deviations)


def _spread(deviations: Values) -> Values:
    """Each gene's robust standard deviation, which is positive even if most of its deviations are zero."""
    sizes = np.abs(deviations)
    typical = 1.4826 * median(sizes, axis=0)
    return np.where(typical > 0, typical, sizes.mean(axis=0)) + 1e-100


def sample_weights(values: Values) -> Values:
    """1 for an ordinary array, and near 0 for one that is far out in most genes.

    One gene cannot tell which of a subject's two arrays is the bad one. Many genes together can.
    """
    distances = median(np.abs(standardised(values)), axis=1)
    usual = 2 * np.median(distances) + 1e-100
    return np.maximum(usual / np.maximum(distances, usual), 0.01) ** 4


def adjusted(values: Values, covariates: tuple[Covariate, ...], weights: Values, sweeps: int = 40) -> Values:
    """Each gene's median plus its residuals from a Huber regression on the covariates."""
    if not covariates:
        return values
    result = np.empty_like(values)
    for start in range(0, values.shape[1], 250):
        progress.report("Adjusting for covariates", start / values.shape[1])
        block = slice(start, start + 250)
        result[:, block] = _huber_residuals(values[:, block], covariates, weights, sweeps)
    return result


def _huber_residuals(
    values: Values, covariates: tuple[Covariate, ...], weights: Values, sweeps: int
) -> Values:
    """Reweighting and backfitting share one loop, whose cost does not grow with the number of levels. The
    number of sweeps is fixed, so that a gene's result does not depend on the genes beside it.
    """
    centres = median(values, axis=0)
    residuals = values - centres
    for sweep in range(sweeps):
        # A scale that kept following the residuals could collapse where groups are small.
        if sweep < 3:
            limit = HUBER_CONSTANT * _spread(residuals)
        cell_weights = weights[:, None] * (limit / np.maximum(np.abs(residuals), limit))
        for term in covariates:
            residuals -= term.fitted(residuals, cell_weights)
    return residuals + centres


def confounders(
    values: Values, covariates: list[Covariate], least_share: float = MIN_SHARE
) -> dict[str, float]:
    """The covariates that explain at least `least_share` of the genes' variance beyond chance, largest first.

    The share is the adjusted R² of the genes' ranks, which a bad array cannot inflate.
    """
    n = len(values)
    ranks = pd.DataFrame(values).rank().to_numpy() - (n + 1) / 2
    ranks = ranks[:, ranks.any(axis=0)]  # a gene may be constant in a part of the samples
    ranks /= np.linalg.norm(ranks, axis=0) * np.sqrt(ranks.shape[1])
    shares = {}
    for term in covariates:
        left = n - 1 - term.freedom
        if term.freedom < 1 or left < max(3, n / 3):
            continue
        residuals = ranks - term.fitted(ranks, np.ones((n, 1)))
        unexplained = float(np.sum(residuals**2)) + 1e-12
        share = 1 - unexplained * (n - 1) / left
        ratio = (1 - unexplained) / term.freedom / (unexplained / left)
        level, p = 0.01 if share >= MIN_SHARE else 0.001, ranks.shape[1]
        if share >= least_share and special.fdtrc(term.freedom * p, left * p, ratio) < level:
            # Correlated genes count as fewer independent ones (Box's correction to the F test).
            gram = residuals @ residuals.T if n < p else residuals.T @ residuals
            genes = max(1.0, unexplained**2 / (np.sum(gram**2) + 1e-24))
            if special.fdtrc(term.freedom * genes, left * genes, ratio) < level:
                shares[term.name] = share
    return dict(sorted(shares.items(), key=lambda item: (-round(item[1], 9), item[0])))
