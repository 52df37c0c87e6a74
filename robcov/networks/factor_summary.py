"""What the hidden factors of an analysis are, and what its network would be with them left in."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import stdtr

from robcov.estimators.arrays import Floats
from robcov.estimators.catalogue import Configured
from robcov.estimators.factors import CLIP, HiddenFactors
from robcov.estimators.method import Fit, Sparsity
from robcov.estimators.network import Network
from robcov.estimators.observations import Observations
from robcov.estimators.scaling import reciprocal, robust_location_scale
from robcov.networks.analysis import Analysis
from robcov.networks.counts import Membership
from robcov.networks.observing import observe
from robcov.studies import GeneTable, PreparedStudy
from robcov.studies.preparation import adjustment

MAX_DESCRIBED, N_CARRIERS = 6, 5
COLUMNS = ("variance", "characteristics", "quality", "higher", "lower")


def factor_table(analysis: Analysis) -> pd.DataFrame:
    """One row for each of the strongest factors, numbered from 1.

    `variance` is its share in the other genes. It follows the `characteristics` (with the share of it that
    each explains) and the measures of `quality` (with their rank correlations), and is carried by the genes
    that are `higher` and `lower` where it is high.
    """
    return analysis.cache.call(_described, analysis.prepared, analysis.observations)


def _described(prepared: PreparedStudy, data: Observations) -> pd.DataFrame:
    factors: HiddenFactors | None = data.factors
    if not factors:
        return pd.DataFrame(columns=list(COLUMNS))
    scores, good = factors.scores[:, :MAX_DESCRIBED], prepared.good
    subject = None if prepared.subjects is None else prepared.subjects.name
    terms = [
        adjustment.covariate(column, as_groups=name == subject)
        for name, column in prepared.samples[good].items()
    ]
    quality, genes = prepared.quality[good].drop(columns="bad"), prepared.unadjusted.columns
    rows = []
    for share, score, loading in zip(
        factors.variances, scores.T, _loadings(prepared.unadjusted.to_numpy()[good], scores), strict=False
    ):
        order = np.argsort(loading)
        followed = adjustment.confounders(score[:, None], terms), _correlates(score, quality)
        rows.append(
            (share, *followed, list(genes[order[::-1][:N_CARRIERS]]), list(genes[order[:N_CARRIERS]]))
        )
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="factor"), list(COLUMNS))


def _loadings(values: Floats, scores: Floats) -> Floats:
    """Factors × genes: the slope times the squared correlation, so a carrier moves both far and closely."""
    location, scale = robust_location_scale(values)
    tame = np.clip(values - location, -2 * CLIP * scale, 2 * CLIP * scale)
    slopes = scores.T @ tame
    return slopes * (slopes * reciprocal(np.linalg.norm(tame - tame.mean(axis=0), axis=0))) ** 2


def _correlates(score: Floats, quality: pd.DataFrame) -> dict[str, float]:
    """The measures whose rank correlation with a factor is at least 0.4, and beyond chance at 1%."""
    varied, df = quality.loc[:, quality.nunique() > 1], len(score) - 2
    r = varied.rank().corrwith(pd.Series(score, quality.index).rank())
    p = 2 * stdtr(df, -r.abs() * np.sqrt(df / np.maximum(1 - r**2, 1e-12)))
    return r[(r.abs() >= 0.4) & (p < 0.01)].sort_values(key=abs, ascending=False).to_dict()


def undamped_network(analysis: Analysis, method: str) -> Network:
    """The method's network of the same genes and samples, with the hidden factors left in."""
    cache, settings = analysis.cache, analysis.settings
    fit = cache.call(_undamped_fit, Configured.of(method, settings), analysis.table)
    return cache.call(_network, method, fit, Sparsity.of(settings.tuning), analysis.membership)


def _undamped_fit(method: Configured, table: GeneTable) -> Fit:
    return method.fit(observe(replace(table.measurements, reference=None, confounders=())))


def _network(method: str, fit: Fit, sparsity: Sparsity, membership: Membership) -> Network:
    return membership.label(fit.network(sparsity, method))
