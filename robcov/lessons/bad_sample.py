"""Lesson 1: what one sample can do to the covariance of two genes."""

from dataclasses import dataclass

import numpy as np

from robcov.estimators.arrays import Floats
from robcov.estimators.pilots import make_pilot, pilot_covariance
from robcov.estimators.scaling import to_correlation
from robcov.simulation import Model, draw

N_SAMPLES = 50
CORRELATION = 0.8
HUBER_K = 0.5
OUTLIER = (6.0, -6.0)
REACH = 8.0  # how far the outlier can go, in standard deviations
PILOTS = ("sample", "huber", "kendall", "trimmed")


@dataclass(frozen=True, eq=False)
class BadSample:
    """Each pilot's covariance of the sound samples and the outlier together."""

    sound: Floats
    outlier: Floats
    truth: Floats
    covariances: dict[str, Floats]

    @property
    def correlations(self) -> dict[str, float]:
        return {pilot: float(to_correlation(matrix)[0][0, 1]) for pilot, matrix in self.covariances.items()}


def bad_sample(gene_a: float = OUTLIER[0], gene_b: float = OUTLIER[1], *, seed: int = 0) -> BadSample:
    truth = np.array([[1, CORRELATION], [CORRELATION, 1]])
    sound = draw(Model(truth, np.linalg.inv(truth), truth < 1), N_SAMPLES - 1, seed=seed)
    X = np.vstack([sound, [gene_a, gene_b]])
    covariances = {pilot: pilot_covariance(make_pilot(pilot, k=HUBER_K), X) for pilot in PILOTS}
    return BadSample(sound, X[-1], truth, covariances)
