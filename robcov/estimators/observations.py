"""All that a method sees of a study."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.splits import subject_codes
from robcov.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Observations:
    """Samples × variables, and each sample's subject if subjects repeat."""

    values: Floats
    groups: ArrayLike | None = None
    covariates: Floats | None = None
    """Samples × what has been taken out of `values`, or damped in them. A test must allow for these."""
    spent: float = 0.0
    """The degrees of freedom that taking them out has cost."""

    @property
    def n_effective(self) -> int:
        """The n of every penalty and test, before repeated subjects are allowed for."""
        return max(round(len(self.values) - self.spent), 2)

    @cached_property
    def subjects(self) -> Ints:
        return subject_codes(self.values, self.groups)

    def part(self, samples: np.ndarray) -> Self:
        """Every fold, half and group is made here, from a mask or from positions."""
        groups = None if self.groups is None else np.asarray(self.groups)[samples]
        values, covariates = (
            self.values[samples],
            None if self.covariates is None else self.covariates[samples],
        )
        return type(self)(values, groups, covariates, self.spent * len(values) / len(self.values))
