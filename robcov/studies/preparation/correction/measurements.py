"""Some genes' values with all that correcting them takes, so that a part can be corrected alone."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from robcov.lazy import cached_property
from robcov.studies.preparation import adjustment
from robcov.studies.preparation.adjustment import Covariate
from robcov.studies.preparation.normalisation import Values

MIN_REFERENCE, MAX_REFERENCE = 500, 4000


@dataclass(frozen=True, eq=False)
class Measurements:
    values: Values
    """Samples × genes, not adjusted."""
    subjects: pd.Series | None
    covariates: tuple[Covariate, ...]
    weights: Values
    """How much each sample counts in the adjustment."""
    good: np.ndarray
    reference: np.ndarray | None
    """Samples × other genes, which show the hidden factors. None if the correction is off."""
    reliability: Values | None
    confounders: tuple[Covariate, ...] = ()
    """Characteristics that move these genes and were not adjusted for. They must not pass for edges."""

    @cached_property
    def adjusted(self) -> Values:
        return adjustment.adjusted(self.values, self.covariates, self.weights)

    @cached_property
    def design(self) -> Values:
        """Samples × the degrees of freedom that the covariates take."""
        return adjustment.design_matrix(self.covariates, len(self.values))

    def part(self, samples: np.ndarray) -> Self:
        return replace(
            self,
            values=self.values[samples],
            subjects=None if self.subjects is None else self.subjects.iloc[samples],
            covariates=_within(self.covariates, samples),
            confounders=_within(self.confounders, samples),
            weights=self.weights[samples],
            good=self.good[samples],
            reference=None if self.reference is None else self.reference[samples],
        )


def reference_genes(is_analysed: np.ndarray) -> np.ndarray:
    """The places of the genes that show the factors. Analysing one more gene changes one of them at most."""
    places = np.arange(len(is_analysed))
    in_turn = pd.unique(np.r_[adjustment.thinned(places, MAX_REFERENCE), places])
    return np.sort(in_turn[~is_analysed[in_turn]][:MAX_REFERENCE])


def _within(terms: tuple[Covariate, ...], samples: np.ndarray) -> tuple[Covariate, ...]:
    """Among one sample of each subject, there is no subject's effect to remove."""
    parts = (term.part(samples) for term in terms)
    return tuple(term for term in parts if 0 < term.freedom < term.design.shape[0] - 2)
