"""Why two methods disagree: the samples that move a correlation, and those a robust fit discounts."""

import numpy as np
import pandas as pd

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.observations import Observations
from robcov.estimators.pilots.huber import huber_location, huber_threshold
from robcov.estimators.pilots.weighted import clean_samples
from robcov.estimators.scaling import reciprocal, robust_location_scale
from robcov.networks.analysis import Analysis
from robcov.settings import Pilot

NOTABLE_GAP = 0.1  # between two estimates of a correlation; a smaller one is blamed on no sample
MOST_BLAMED = 3
PRODUCTS = 1_000_000  # the Huber pilot's discount is measured on about this many products of two genes


def disagreement(analysis: Analysis, first: str, second: str) -> pd.DataFrame:
    """The edges that only one of two methods finds, those whose correlation is most disputed first.

    `samples` names up to three samples without which the plain correlation moves at least half of the way
    to the robust one. It is empty where the two nearly agree, or where no few samples explain the gap.

    Parameters
    ----------
    analysis : Analysis
    first, second : str

    Examples
    --------
    >>> robcov.networks.evidence.disagreement(analysis, "stable", "stable").empty
    True
    """
    X, p, names = analysis.values, len(analysis.genes), analysis.table.expression.index
    pilots = [analysis.fit(method).correlation for method in (first, second)]
    in_first, in_second = (analysis.estimate(method).codes for method in (first, second))
    codes = np.setxor1d(in_first, in_second)
    records = []
    for u, v in zip(codes // p, codes % p, strict=True):
        plain = _correlation(X[:, [u, v]])
        robust = max((pilot[u, v] for pilot in pilots), key=lambda r: abs(r - plain))
        blamed, without = _blame(X[:, [u, v]], plain, robust)
        records.append((plain, robust, "; ".join(names[blamed]), without))
    table = named_pairs(analysis.genes, codes).assign(
        found_by=np.where(np.isin(codes, in_first), first, second)
    )
    table[["plain_correlation", "robust_correlation", "samples", "correlation_without_them"]] = pd.DataFrame(
        records, columns=range(4)
    )
    gaps = (table["plain_correlation"] - table["robust_correlation"]).abs()
    return table.loc[gaps.sort_values(ascending=False, kind="stable").index].reset_index(drop=True)


def named_pairs(genes: pd.Index, codes: Ints) -> pd.DataFrame:
    return pd.DataFrame({"gene_a": genes[codes // len(genes)], "gene_b": genes[codes % len(genes)]})


def _correlation(pair: Floats) -> float:
    centred = pair - pair.mean(axis=0)
    return float((centred * reciprocal(np.linalg.norm(centred, axis=0))).prod(axis=1).sum())


def _blame(pair: Floats, plain: float, robust: float) -> tuple[list[int], float]:
    """Leave out, one at a time, the sample whose absence brings the correlation nearest to the robust one."""
    blamed: list[int] = []
    left = np.arange(len(pair))
    while abs(plain - robust) >= NOTABLE_GAP and len(blamed) < MOST_BLAMED and len(left) > 4:
        worst = np.argmin(np.abs(_correlations_without_each(pair[left]) - robust))
        blamed.append(int(left[worst]))
        left = np.delete(left, worst)
        if abs((without := _correlation(pair[left])) - robust) <= abs(plain - robust) / 2:
            return blamed, without
    return [], np.nan


def _correlations_without_each(pair: Floats) -> Floats:
    # About the median, and summing only the others, so that one huge value cannot swamp the rest.
    x, y = (pair - np.median(pair, axis=0)).T
    terms = np.array([x, y, x * x, y * y, x * y])
    before, after = np.zeros_like(terms), np.zeros_like(terms)
    before[:, 1:], after[:, :-1] = terms[:, :-1].cumsum(axis=1), terms[:, :0:-1].cumsum(axis=1)[:, ::-1]
    mx, my, mxx, myy, mxy = (before + after) / (len(pair) - 1)
    return (mxy - mx * my) * reciprocal(np.sqrt(np.maximum((mxx - mx**2) * (myy - my**2), 0)))


def discounting_pilot(analysis: Analysis) -> str:
    """The pilot whose weights rank the samples: Huber's if only it is on screen, else the weighted one."""
    methods = set(analysis.settings.methods)
    return "huber" if "huber" in methods and not methods & {"stable", "weighted"} else "weighted"


def sample_ranking(analysis: Analysis) -> pd.DataFrame:
    """Each sample's `discount`: how much of its products of two genes the pilot takes away.

    Parameters
    ----------
    analysis : Analysis

    Examples
    --------
    >>> robcov.networks.evidence.sample_ranking(analysis).shape
    (100, 3)
    """
    expression, pilot = analysis.table.expression, discounting_pilot(analysis)
    discount = analysis.cache.call(_discount, analysis.observations, pilot, analysis.settings.pilot)
    table = pd.DataFrame({"sample": expression.index, "pilot": pilot, "discount": discount})
    if (subjects := analysis.table.subjects) is not None:
        table.insert(1, "subject", subjects.to_numpy())
    return table.sort_values(["discount", "sample"], ascending=[False, True], ignore_index=True)


def _discount(data: Observations, pilot: str, options: Pilot) -> Floats:
    X = data.values
    location, scale = robust_location_scale(X)
    Z = (X - location) * reciprocal(scale)
    if pilot == "weighted":
        cleaned = clean_samples(Z)
        kept = np.abs(Z) * (1 - cleaned.faded) * cleaned.weights[:, None]
        whole = np.abs(Z).sum(axis=1) ** 2
        taken = whole - kept.sum(axis=1) ** 2
    else:
        h = huber_threshold(len(X), X.shape[1], options.k, options.epsilon)
        rows, columns = _some_pairs(X.shape[1], PRODUCTS // len(X))
        products = Z[:, rows] * Z[:, columns]
        sizes = np.abs(products - huber_location(products, h))
        whole, taken = sizes.sum(axis=1), np.maximum(sizes - h, 0).sum(axis=1)
    return taken * reciprocal(whole)


def _some_pairs(p: int, count: int) -> tuple[Ints, Ints]:
    codes = np.random.default_rng(0).choice(p * p, min(p * p, count), replace=False)
    return codes // p, codes % p
