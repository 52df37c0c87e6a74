"""The network estimated again on random halves of the subjects: which edges come back, and how many."""

import math
from dataclasses import dataclass, replace
from functools import partial
from operator import methodcaller
from typing import Generic, Self

import numpy as np
import scipy

from robcov.estimators.arrays import Floats, Ints, peak_bytes
from robcov.estimators.catalogue import Configured, title
from robcov.estimators.method import Fit, Sparsity
from robcov.estimators.observations import Observations
from robcov.estimators.splits import random_parts
from robcov.networks.analysis import Analysis
from robcov.parallel import Item, run_jobs

REPLICATION_HALVES = 20  # few, so that the sentence beside the network comes soon
STEADY = 0.75  # a κ that noise does not keep up over the splits, even among a few pairs
KEPT_GENES = 200  # up to here those halves keep their fits, so that a slider only selects anew
KEPT_BYTES = 10**8  # up to here the corrected halves are kept, and serve every method
MIN_PART = 3  # samples; with two, all genes correlate perfectly


@dataclass(frozen=True)
class Rerun:
    """A method at the number of edges on screen, since a penalty means something else for fewer samples."""

    method: Configured
    sparsity: Sparsity

    @classmethod
    def of(cls, analysis: Analysis, method: str) -> Self:
        network = analysis.estimate(method)
        return cls(
            Configured.of(method, analysis.settings), Sparsity(len(network), delta=network.delta or 2.0)
        )

    def codes(self, data: Observations) -> Ints:
        return self.method.fit(data).codes(self.sparsity) if self.sparsity.n_edges else np.empty(0, np.int64)


@dataclass(frozen=True)
class Replication:
    """The edges that two disjoint halves share, over random splits. `shared` is NaN if none is possible."""

    n_edges: int
    shared: float
    fewest: int
    most: int
    chance: float
    """What two networks drawn at random would share."""
    near_chance: bool
    """Random networks share as many at least one time in a hundred, and the halves often disagree."""
    unit: str

    @property
    def sentence(self) -> str:
        if math.isnan(self.shared):
            return (
                f"There are too few {self.unit} to split in two, so nothing shows that this network repeats."
            )
        if not self.n_edges:
            return "There are no connections to check."
        if self.near_chance and self.chance > self.n_edges / 2:
            verdict = "With most pairs connected, that says nothing. Ask for fewer connections."
        elif self.near_chance:
            verdict = "That is near chance: as a whole, this network does not repeat."
        elif _beyond_chance(self.shared, self.chance, self.n_edges) < 0.5:
            verdict = "That is above chance, but most connections do not repeat"
            verdict += "." if self.shared < self.n_edges / 2 else ", or do so by chance."
        else:
            verdict = "Most connections repeat."
        shared = f"{self.shared:.2g}" if self.n_edges < 10 else f"{self.shared:,.0f}"
        return (
            f"Two halves of the {self.unit} share {shared} of {self.n_edges:,} connections; "
            f"chance would give {self.chance:,.1f}. {verdict}"
        )


def replication(analysis: Analysis, method: str) -> Replication:
    """How many edges the networks of two disjoint halves of the subjects share.

    Parameters
    ----------
    analysis : Analysis
    method : str

    Examples
    --------
    >>> robcov.networks.evidence.replication(analysis, "stable").unit
    'samples'
    """
    X, subjects = analysis.values, analysis.observations.subjects
    unit = "samples" if subjects.max() + 1 == len(X) else "subjects"
    n_edges, n_pairs = len(analysis.estimate(method)), math.comb(X.shape[1], 2)
    chance = n_edges**2 / n_pairs
    if not _can_split(subjects):
        return Replication(n_edges, math.nan, 0, 0, chance, True, unit)
    halves = _halves(analysis, method, 0, REPLICATION_HALVES)
    splits = list(zip(halves[::2], halves[1::2], strict=True))
    shared = [len(np.intersect1d(*split)) for split in splits]
    # A half may not reach the number of edges that the whole does.
    mean, size = float(np.mean(shared)), round(np.mean([len(half) for half in halves]))
    chance = size**2 / n_pairs
    # Markov's bound serves a few edges, where rounding the mean down would lose all.
    by_luck = min(
        scipy.stats.hypergeom.sf(math.floor(mean) - 1, n_pairs, size, size), chance / mean if mean else 1
    )
    near = bool(by_luck >= 0.01 and _beyond_chance(mean, chance, size) < STEADY)
    return Replication(n_edges, mean, min(shared), max(shared), chance, near, unit)


def _beyond_chance(shared: float, chance: float, n_edges: int) -> float:
    """Cohen's κ: 0 for what chance gives, and 1 for complete agreement."""
    return (shared - chance) / (n_edges - chance) if n_edges > chance else 0.0


def selection_frequency(analysis: Analysis, method: str) -> Floats:
    """For each edge of the network, the share of the halves that find it too; NaN if there can be none.

    Parameters
    ----------
    analysis : Analysis
    method : str

    Examples
    --------
    >>> robcov.networks.evidence.selection_frequency(analysis, "stable").shape
    (9,)
    """
    edges, count = analysis.estimate(method).codes, analysis.settings.evidence.subsamples
    if not _can_split(analysis.observations.subjects):
        return np.full(len(edges), np.nan)
    halves = _halves(analysis, method, 0, REPLICATION_HALVES) + _halves(
        analysis, method, REPLICATION_HALVES, count
    )
    found = np.sort(np.concatenate(halves[:count]))
    return (np.searchsorted(found, edges, "right") - np.searchsorted(found, edges)) / count


def _can_split(subjects: Ints) -> bool:
    """Even the smallest half must hold enough samples."""
    sizes = np.sort(np.bincount(subjects))
    return bool(sizes[: len(sizes) // 2].sum() >= MIN_PART)


def _halves(analysis: Analysis, method: str, start: int, stop: int) -> list[Ints]:
    """The edges of the halves with these numbers. Halves 2i and 2i + 1 are the two sides of one split."""
    rerun, seed = Rerun.of(analysis, method), analysis.settings.evidence.seed
    data, call = analysis.observations, analysis.cache.call
    numbers = range(start, stop)
    if not rerun.sparsity.n_edges or len(numbers) * data.values.nbytes > KEPT_BYTES:
        return call(_edges_of_halves, rerun, data, seed, numbers)
    halves = call(_corrected_halves, data, seed, numbers)
    if start or len(analysis.genes) > KEPT_GENES:
        return call(_edges_in_each, rerun, halves, peak_bytes(*data.values.shape))
    return call(_select_in_each, call(_fit_each, rerun.method, halves), rerun.sparsity)


def _edges_of_halves(rerun: Rerun, data: Observations, seed: int, numbers: range) -> list[Ints]:
    job = partial(_edges_of_half, rerun, data, seed)
    return list(run_jobs(job, numbers, _task(rerun.method), peak_bytes(*data.values.shape)))


def _edges_of_half(rerun: Rerun, data: Observations, seed: int, number: int) -> Ints:
    return rerun.codes(_half(data, seed, number))


def _half(data: Observations, seed: int, number: int) -> Observations:
    halves = random_parts(data.subjects, 2, np.random.default_rng([seed, number // 2]))
    return replace(data.part(halves[number % 2]), correct_part=None)  # which holds the whole study


def _task(method: Configured) -> str:
    return f"Estimating on random halves: {title(method.name)}"


@dataclass(frozen=True, eq=False)
class _Each(Generic[Item]):
    """A list that the cache knows by how it was made."""

    items: list[Item]


def _corrected_halves(data: Observations, seed: int, numbers: range) -> _Each[Observations]:
    return _Each(list(run_jobs(partial(_half, data, seed), numbers, "Preparing random halves")))


def _edges_in_each(rerun: Rerun, halves: _Each[Observations], job_bytes: int) -> list[Ints]:
    return list(run_jobs(rerun.codes, halves.items, _task(rerun.method), job_bytes))


def _fit_each(method: Configured, halves: _Each[Observations]) -> _Each[Fit]:
    return _Each(list(run_jobs(method.fit, halves.items, _task(method))))


def _select_in_each(fits: _Each[Fit], sparsity: Sparsity) -> list[Ints]:
    return list(run_jobs(methodcaller("codes", sparsity), fits.items, "Comparing random halves"))
