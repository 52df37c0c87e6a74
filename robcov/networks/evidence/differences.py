"""A permutation test of two groups' correlations: all of them, a pathway's, a gene's and a pair's."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy

from robcov import progress
from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.inference import q_values
from robcov.estimators.pilots.weighted import PRIOR_CELLS, clean_samples
from robcov.estimators.scaling import reciprocal, robust_location_scale, unit_rows
from robcov.estimators.splits import canonical_order, subject_codes
from robcov.networks.evidence.permutation import chance_spread, likeness, pair_weights, shuffled_labels
from robcov.parallel import run_jobs

# How the level is shared among the three statistics of `_Shuffles.sums`, and that of `_Shuffles.concert`.
SHARES = np.array([0.18, 0.05, 0.55, 0.22])
_LANDMARKS = 100
_WILD = 4.0  # robust standard deviations
_LARGEST_R = 0.999
_BINS, _LARGEST_Z = 4000, 20.0
_CELLS = 100_000  # of the correlation matrices that are made at once
_JOB_CELLS = 2_000_000
TASK = "Reshuffling the two groups"


@dataclass(frozen=True, eq=False)
class DifferenceTest:
    """Pairs are in the order of `np.triu_indices`."""

    p_value: float
    distance: float
    """The root of the summed squared differences in correlation."""
    pathway_p_values: Floats
    gene_p_values: Floats
    correlations: Floats
    """Two rows: each pair's robust correlation in the first group, and in the second."""
    pair_p_values: Floats
    pair_q_values: Floats


def difference_test(
    X: Floats,
    subjects: Ints,
    in_first: Mask,
    permutations: int,
    seed: int,
    pathways: Mask | None = None,
    removed: Floats | None = None,
) -> DifferenceTest:
    """`pathways` is genes × pathways. `removed` is these samples' rows of a basis of the adjustments."""
    order, (n, p) = canonical_order(X), X.shape
    X, in_first = X[order], in_first[order]
    subjects, rng = subject_codes(X, subjects[order]), np.random.default_rng(seed)
    labellings = np.array(
        [in_first, *(shuffled_labels(in_first, subjects, rng) for _ in range(permutations))]
    )
    labellings ^= labellings[:, :1] != in_first[0]  # so that one which only swaps the groups ties exactly

    standard, factors = np.empty_like(X), np.empty(n)
    for group in (in_first, ~in_first):
        standard[group], factors[group] = standardised(X[group])
    alike = likeness(standard, subjects)
    spreads = chance_spread(
        labellings,
        subjects,
        float(alike.mean()),
        np.empty((n, 0)) if removed is None else removed[order],
        factors,
    )
    shuffles = _Shuffles(
        values=standard.astype(np.float32),
        factors=factors.astype(np.float32),
        weights=pair_weights(alike, in_first, subjects).astype(np.float32),
        strengths=((standard.T @ standard / n) ** 2).astype(np.float32),
        sets=np.c_[np.ones(p), np.empty((p, 0)) if pathways is None else pathways].astype(np.float32),
    )
    n_jobs = min(math.ceil(len(labellings) * p * max(n, p) / _JOB_CELLS), 1 + len(labellings) // 10)
    shares = np.array_split(np.arange(len(labellings)), n_jobs)
    items = [(labellings[share], spreads[share]) for share in shares]
    parts = run_jobs(partial(_tally, shuffles), items, TASK, 40 * max(p * p, _CELLS))
    of_sets, of_genes, counts = zip(*parts, strict=True)

    set_p_values = _combined(_ranks(np.concatenate(of_sets, axis=1)))
    at_least = np.cumsum(np.sum(counts, axis=0)[::-1])[::-1]
    pair_p_values = at_least[_bins(shuffles.scores(labellings[:1], spreads[:1]))[0]] / at_least[0]
    upper = _upper(p)
    correlations = np.array(
        [
            (each @ each.T)[upper]
            for each in (unit_rows(standard[in_first].T), unit_rows(standard[~in_first].T))
        ]
    )
    return DifferenceTest(
        p_value=float(set_p_values[0]),
        distance=float(np.linalg.norm(correlations[0] - correlations[1])),
        pathway_p_values=set_p_values[1:],
        gene_p_values=_gene_p_values(np.concatenate(of_genes, axis=1)),
        correlations=correlations,
        pair_p_values=pair_p_values,
        pair_q_values=q_values(pair_p_values),
    )


def standardised(X: Floats) -> tuple[Floats, Floats]:
    """One group's values, cleaned, centred and of variance 1; and the factor that evened each sample."""
    location, scale = robust_location_scale(X)
    # A small group's median and MAD are so noisy that its cleaning would set it apart from a large one.
    tame = np.clip(X - location, -_WILD * scale, _WILD * scale)
    cleaned = clean_samples((X - location - tame.mean(axis=0)) * reciprocal(tame.std(axis=0, ddof=1)))
    # Evened once more, since what is left of heavy tails in only one group would look like a difference.
    root_n = math.sqrt(np.count_nonzero(cleaned.factors))
    values = unit_rows(cleaned.values.T).T * root_n
    sizes = np.sqrt(((values**2).sum(axis=1) + PRIOR_CELLS) / (X.shape[1] + PRIOR_CELLS))
    values, factors = values / sizes[:, None], cleaned.factors / sizes
    values -= np.outer(factors, factors @ values / (factors @ factors))
    return unit_rows(values.T).T * root_n, factors


@dataclass(frozen=True, eq=False)
class _Shuffles:
    """What all labellings share. `sets` is genes × sets, and its first set has every gene."""

    values: np.ndarray
    factors: np.ndarray
    weights: np.ndarray
    strengths: np.ndarray
    """Each pair's squared correlation in both groups together."""
    sets: np.ndarray

    def scores(self, labellings: Mask, spreads: Floats) -> np.ndarray:
        """Labellings × genes × genes: the difference in Fisher's z, in standard errors."""
        first, second = self._correlations(labellings), self._correlations(~labellings)
        ratio = (second - first) / (1 - first * second)  # arctanh a − arctanh b, with one arctanh
        scores = np.arctanh(np.clip(ratio, -1 + 1e-6, 1 - 1e-6, out=ratio), out=ratio)
        scores *= self.weights
        scores /= spreads.astype(np.float32)[:, None, None]
        return np.clip(scores, -_LARGEST_Z, _LARGEST_Z, out=scores)

    def _correlations(self, labellings: Mask) -> np.ndarray:
        level = unit_rows(labellings * self.factors).astype(np.float32)[:, :, None]
        centred = self.values * labellings[:, :, None] - level * (level.mT @ self.values)
        centred *= math.sqrt(_LARGEST_R) / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-3)
        return centred.mT @ centred

    def sums(self, scores: np.ndarray) -> np.ndarray:
        """3 × labellings × genes × sets: sums over each gene's partners in each set.

        Squares find broad change, and weighted by strength they find connections that fade. Exponentials
        are a maximum to which the runners-up add, and find a few large changes.
        """
        squares, p = scores * scores, len(self.sets)
        sharpness = min(0.8 * math.sqrt(2 * math.log(max(math.comb(p, 2), 2))), 3.5)
        terms = (squares, squares * self.strengths, np.exp(sharpness * np.abs(scores)))
        return np.array([term @ self.sets for term in terms])

    def concert(self, scores: np.ndarray) -> Floats:
        """Labellings × sets: how far genes change alike, as when a factor appears in one group.

        It is the sum of the fourth powers of the scores' eigenvalues, estimated from some of the genes.
        """
        totals = []
        for members in map(np.flatnonzero, self.sets.T):
            block = scores if len(members) == len(self.sets) else scores[:, members[:, None], members]
            products = block[:, :: math.ceil(len(members) / _LANDMARKS)] @ block
            totals.append(np.einsum("lij,lij->l", products, products))
        return np.array(totals, dtype=float).T


def _tally(shuffles: _Shuffles, share: tuple[Mask, Floats]) -> tuple[Floats, Floats, Ints]:
    """The statistics of the sets and of the genes under some labellings, and a histogram of all scores."""
    (labellings, spreads), (n, p) = share, shuffles.values.shape
    step = max(1, _CELLS // (p * max(n, p)))
    of_sets, of_genes, counts = [], [], np.zeros(_BINS + 1, np.int64)
    for start in range(0, len(labellings), step):
        progress.report(TASK)
        scores = shuffles.scores(labellings[start : start + step], spreads[start : start + step])
        sums = shuffles.sums(scores)
        of_sets.append([*(sums * shuffles.sets).sum(axis=2, dtype=np.float64), shuffles.concert(scores)])
        of_genes.append(sums[..., 0].copy())
        counts += np.bincount(_bins(scores).ravel(), minlength=_BINS + 1)
    return np.concatenate(of_sets, axis=1), np.concatenate(of_genes, axis=1), counts


def _upper(p: int) -> Mask:
    return ~np.tri(p, dtype=bool)


def _bins(scores: np.ndarray) -> Ints:
    pairs = np.compress(_upper(scores.shape[1]).ravel(), scores.reshape(len(scores), -1), axis=1)
    return (np.abs(pairs) * (_BINS / _LARGEST_Z)).astype(np.int64)


def _ranks(statistics: Floats) -> Floats:
    """The share of the second axis that is as large."""
    return scipy.stats.rankdata(-statistics, "max", axis=1) / statistics.shape[1]


def _combined(p_values: Floats) -> Floats:
    """The observed labelling's p-value, from the weighted harmonic mean of each labelling's four."""
    evidence = np.tensordot(SHARES, 1 / p_values, 1)
    return np.mean(evidence >= evidence[0] * (1 - 1e-9), axis=0)


def _gene_p_values(statistics: Floats) -> Floats:
    """All genes' shuffles serve each gene, once on one scale: its own are too few for a corrected test."""
    logs = np.log(statistics + 1e-30)
    scores = (logs - logs.mean(axis=1, keepdims=True)) * reciprocal(logs.std(axis=1, keepdims=True))
    evidence = SHARES[:3] @ (1 / _ranks(scores.reshape(3, -1)))
    observed = evidence[: statistics.shape[2]]
    return 1 - np.searchsorted(np.sort(evidence), observed * (1 - 1e-9)) / len(evidence)
