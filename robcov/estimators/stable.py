"""The recommended network."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from robcov.estimators.arrays import Floats, Ints, checked_samples
from robcov.estimators.scaling import partial_correlation, to_correlation
from robcov.estimators.weighted import WeightedCovariance


@dataclass(frozen=True)
class Ranking:
    """Candidate edges, best first, and how many of them the data support."""

    correlation: Floats
    rows: Ints
    columns: Ints
    chosen: int

    def top(self, k: int) -> tuple[Ints, Ints]:
        return self.rows[:k], self.columns[:k]


def rank_edges(X: Floats, groups: ArrayLike | None = None, random_state: int = 0) -> Ranking:
    correlation = to_correlation(WeightedCovariance().fit(X).covariance_)[0]
    partial = partial_correlation(np.linalg.inv(correlation + np.eye(len(correlation))))
    rows, columns = np.nonzero(np.triu(partial, 1))
    score = np.abs(partial[rows, columns])
    order = np.argsort(-score)
    return Ranking(correlation, rows[order], columns[order], int((score > 2 / np.sqrt(len(X))).sum()))


class StableNetwork(BaseEstimator):
    def __init__(self, n_edges: int | None = None, random_state: int = 0) -> None:
        self.n_edges = n_edges
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None, groups: ArrayLike | None = None) -> Self:
        from robcov.estimators.refit import refit_precision

        ranking = rank_edges(checked_samples(self, X), groups, self.random_state)
        rows, columns = ranking.top(ranking.chosen if self.n_edges is None else self.n_edges)
        self.adjacency_ = np.zeros(ranking.correlation.shape, dtype=bool)
        self.adjacency_[rows, columns] = self.adjacency_[columns, rows] = True
        self.partial_correlation_ = partial_correlation(refit_precision(ranking.correlation, self.adjacency_))
        return self
