"""The median-of-means pilot of section 4.3."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from robcov.estimators.arrays import Floats, Mask, check_number
from robcov.estimators.pilots.base import NamedPilot, PilotCovariance, usable_variances
from robcov.estimators.scaling import column_medians
from robcov.estimators.splits import random_parts, subject_codes
from robcov.parallel import run_slices, serial_blas


class MedianOfMeansPilot(PilotCovariance):
    def __init__(self, n_blocks: int | None = None, *, standardize: bool = True, random_state: int = 0):
        self.n_blocks = n_blocks
        self.standardize = standardize
        self.random_state = random_state

    def fit_values(self, values: Floats, groups: ArrayLike | None = None) -> Self:
        self.blocks_ = pilot_blocks(values, self.n_blocks, groups, self.random_state)
        return super().fit_values(values)

    def _estimate(self, X: Floats) -> Floats:
        blocks = [X[block] for block in self.blocks_]
        p = X.shape[1]
        products = np.zeros((p, p))

        def fill_rows(start: int, stop: int) -> None:
            means = np.array([block[:, start:stop].T @ block[:, start:] / len(block) for block in blocks])
            medians = column_medians(means.reshape(len(blocks), -1))
            products[start:stop, start:] = medians.reshape(stop - start, -1)

        with serial_blas():
            run_slices(fill_rows, p, 32, "Taking medians of means")
        mean = median_of_block_means(X, self.blocks_)
        covariance = np.triu(products) + np.triu(products, 1).T - np.outer(mean, mean)
        if self.standardize:
            np.fill_diagonal(covariance, usable_variances(covariance.diagonal(), X))
        return covariance


def pilot_blocks(
    X: Floats, n_blocks: int | None = None, groups: ArrayLike | None = None, random_state: int = 0
) -> Mask:
    """Nearly equal blocks. By default just over 2 log p, fewer if that leaves under three subjects in one."""
    subjects = subject_codes(X, groups)
    n_subjects = int(subjects.max()) + 1
    if n_blocks is None:
        wanted = min(math.floor(2 * math.log(X.shape[1])) + 1, n_subjects // 3)
        n_blocks = min(max(wanted, 3), n_subjects)  # a median of fewer than three resists nothing
    check_number("n_blocks", n_blocks, at_most=n_subjects, whole=True)
    return np.array(random_parts(subjects, n_blocks, np.random.default_rng(random_state)))


def block_means(X: Floats, blocks: Mask) -> Floats:
    return np.array([X[block].mean(axis=0) for block in blocks])


def median_of_block_means(X: Floats, blocks: Mask) -> Floats:
    return column_medians(block_means(X, blocks))


MEDIAN_OF_MEANS = NamedPilot("Median of means", MedianOfMeansPilot, "the median-of-means pilot")
