"""From counts to a log scale on which a sample's depth leaves no trace. Arrays are samples × rows."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, ndtri

from robcov.errors import RobcovError
from robcov.hashing import content_order

Values = NDArray[np.float64]
Mask = NDArray[np.bool_]

WELL_COUNTED = 10  # reads, from which a count's log is near enough to normal at any depth
LEAST_DEPTH = 10
_SHALLOW = 1 / 5  # of the median depth
_MANY_GENES = 500
_MANY_SAMPLES = 100


def deep_enough(counts: Values) -> Mask:
    """The libraries that have at least a fifth of the median depth."""
    depths = np.nansum(counts, axis=1)
    return depths >= _SHALLOW * np.median(depths)


def well_counted(counts: Values, min_count: float | None, small_groups: bool) -> Mask:
    """Rows with `min_count` reads, at the median depth, in a quarter of the samples, or in a small group.

    By default that is 10. Where this loses most rows that are seen in a quarter of the samples, those stay.
    """
    depths = np.nansum(counts, axis=1, keepdims=True)
    if (typical := np.median(depths)) < LEAST_DEPTH:
        raise _too_shallow(f"the typical sample has {typical:g} reads")

    n = len(counts)

    def reaching(reads: float, samples: float) -> Mask:
        return np.sum(counts >= reads * depths / typical, axis=0) >= samples

    fewest = min(n / 4, max(3, n / 25)) if small_groups else n / 4
    if min_count is not None:
        return reaching(min_count, fewest)
    seen, deep = np.mean(counts > 0, axis=0) >= 0.25, reaching(WELL_COUNTED, fewest)
    if seen.sum() < min(2, len(seen)):
        raise _too_shallow("hardly a gene is counted in a quarter of the samples")
    return deep if reaching(WELL_COUNTED, n / 4).sum() >= max(seen.sum() / 2, 2) else deep | seen


def _too_shallow(reason: str) -> RobcovError:
    return RobcovError(
        f"These counts are too shallow for a network: {reason}. Add up the cells of each sample or cluster, "
        "or include more genes. If the values are not counts, set the scale."
    )


def log_counts(counts: Values, wanted: Mask, trusted: Mask) -> tuple[Values, int]:
    """log2(x / size factor + 1), freed of depth in the `wanted` rows; and how many of those had few reads.

    The model is negative binomial, and only `trusted` samples fit it. The log of a small count still tells
    its sample's depth, and so does a Pearson residual's rank. A randomised quantile residual (Dunn and Smyth
    1996) does not, so such rows get these, with the mean and spread of their logs.
    """
    order, rng = content_order(counts)
    counts, trusted, wanted = counts[order], trusted[order[0][:, 0]], wanted[order[1][0]]
    sizes = size_factors(counts, trusted, rng)[:, None]
    logs, few = np.log2(counts / sizes + 1), np.mean(counts[trusted] < WELL_COUNTED, axis=0) > 0.05
    wanted = wanted & (counts[trusted] > 0).any(axis=0)
    # An odd library in a deep study stays as it is: the check of quality and the pilots must meet it.
    odd = ~trusted & ((wanted & few).sum() < wanted.sum() / 2)
    as_they_are = logs[odd]
    for rows, is_sparse in ((wanted & few, True), (wanted & ~few, False)):
        part, usual = counts[:, rows], logs[trusted][:, rows]
        means, dispersions = _moments(part[trusted], sizes[trusted])
        level = np.nanmean(usual, axis=0)
        if is_sparse:
            residuals = _quantile_residuals(part, means * sizes, dispersions, rng)
            residuals = _without_dropout(residuals, counts, sizes, trusted)
            logs[:, rows] = level + residuals * np.nanstd(usual, axis=0)
        else:  # Pearson residuals, in the units of a typical sample
            evened = np.sqrt((1 / means + dispersions) / (1 / (means * sizes) + dispersions))
            logs[:, rows] = level + (logs[:, rows] - level) * evened
    logs[odd] = as_they_are
    result = np.empty_like(logs)
    result[order] = logs
    return result, int((wanted & few).sum())


def size_factors(counts: Values, trusted: Mask, rng: np.random.Generator) -> Values:
    """Each sample's depth, from all genes, with 1 for a typical one. A few abundant genes do not move it."""
    deep = np.mean(counts[trusted] >= WELL_COUNTED, axis=0) >= 0.9
    deep &= ~np.isnan(counts).any(axis=0)
    if deep.sum() >= _MANY_GENES:  # the median of ratios (Anders and Huber 2010), to a median sample
        reads = counts[:, deep]
        shares = (reads / np.median(reads + 0.5, axis=1, keepdims=True))[trusted]
        sizes = np.median(reads / np.median(shares, axis=0), axis=1)
        if sizes.all():
            return sizes / np.median(sizes[trusted])
    return _fitted_size_factors(counts[:, (counts[trusted] > 0).any(axis=0)], trusted, rng)


def _fitted_size_factors(counts: Values, trusted: Mask, rng: np.random.Generator) -> Values:
    """By likelihood, with zeros counted and wild counts capped.

    Dividing by a noisy estimate would tie the genes together, the more the fewer they are. A draw from each
    depth's posterior does not.
    """
    seen, reads = ~np.isnan(counts), np.nan_to_num(counts)
    sizes = reads.sum(axis=1, keepdims=True) + 0.5
    for _ in range(4):
        sizes = sizes / np.median(sizes[trusted])
        means, dispersions = _moments(counts[trusted], sizes[trusted])
        expected = means * sizes
        weights = seen / (1 + dispersions * expected)
        capped = np.minimum(reads, expected + 3 + 5 * np.sqrt(expected * (1 + dispersions * expected)))
        information = (weights * expected).sum(axis=1, keepdims=True)
        sizes = sizes * ((weights * capped).sum(axis=1, keepdims=True) + 0.5) / (information + 0.5)
    logs, errors = np.log(sizes / np.median(sizes[trusted]))[:, 0], 1 / (information[:, 0] + 0.5)
    spread = max(float(np.mean(logs**2 - errors)), 0.0)
    reliability = spread / (spread + errors)
    return np.exp(reliability * logs + np.sqrt(reliability * errors) * rng.standard_normal(len(logs)))


def _moments(counts: Values, sizes: Values) -> tuple[Values, Values]:
    """Each row's mean at the typical depth, and φ in its variance μ + φμ²."""
    exposure = np.where(np.isnan(counts), 0, sizes)
    means = np.nansum(counts, axis=0) / exposure.sum(axis=0)
    excess = np.nansum(((counts - means * sizes) ** 2 - counts) / sizes, axis=0)
    return means, np.clip(excess / (means**2 * exposure.sum(axis=0)), 1e-4, 20)


def _quantile_residuals(
    counts: Values, expected: Values, dispersions: Values, rng: np.random.Generator
) -> Values:
    """The normal score of a random place among the quantiles that each count takes up."""
    whole, shape, chance = np.round(counts), 1 / dispersions, 1 / (1 + dispersions * expected)
    below = np.where(whole > 0, betainc(shape, np.maximum(whole, 1), chance), 0)
    place = below + rng.random(counts.shape) * (betainc(shape, whole + 1, chance) - below)
    return ndtri(np.clip(place, 1e-12, 1 - 1e-12))


def _without_dropout(residuals: Values, counts: Values, sizes: Values, trusted: Mask) -> Values:
    """Where samples can spare the freedom, take out what still follows depth or the share of genes seen."""
    centred = residuals - np.nanmean(residuals[trusted], axis=0)
    if len(counts) >= _MANY_SAMPLES:
        terms = [np.ones_like(sizes), np.log(sizes), np.log(sizes) ** 2]
        if counts.shape[1] >= _MANY_GENES / 5:
            terms.append(np.mean(counts > 0, axis=1, keepdims=True))
        design = np.hstack(terms)
        centred -= design @ np.linalg.lstsq(design, np.nan_to_num(centred))[0]
    return centred / (np.nanstd(centred[trusted], axis=0) + 1e-12)
