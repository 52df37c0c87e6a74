"""All that a method sees of a study."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.factors import HiddenFactors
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
    before_damping: Floats | None = None
    reliability: Floats | None = None
    """How well each variable is measured, from 0 to 1, where the variables are genes with a level."""
    correct_part: Callable[[np.ndarray], "Observations"] | None = None
    """Corrects some of the samples afresh, from their own values alone."""
    factors: HiddenFactors | None = None
    """Among the good samples. None unless the variables are genes of a whole study, and it is corrected."""
    loadings: Floats | None = None
    """Variables × the damped factors, strongest first. None where `factors` is."""
    n_strong: int = 0
    """How many of those factors are among the `covariates`."""
    notes: tuple[str, ...] = ()

    @property
    def undamped(self) -> Floats:
        """The values with known covariates removed, and the hidden factors still in them."""
        return self.values if self.before_damping is None else self.before_damping

    @property
    def n_effective(self) -> int:
        """The n of every penalty and test, before repeated subjects are allowed for."""
        return max(round(len(self.values) - self.spent), 2)

    @cached_property
    def subjects(self) -> Ints:
        return subject_codes(self.values, self.groups)

    def part(self, samples: np.ndarray) -> "Observations":
        """Every fold, half and group is made here, from a mask or from positions."""
        if self.correct_part is not None:
            return self.correct_part(samples)
        values = self.values[samples]
        return replace(
            self,
            values=values,
            groups=None if self.groups is None else np.asarray(self.groups)[samples],
            covariates=None if self.covariates is None else self.covariates[samples],
            spent=self.spent * len(values) / len(self.values),
            before_damping=None if self.before_damping is None else self.before_damping[samples],
        )
