"""From the prepared study to what the methods see of it."""

from collections.abc import Sequence

import numpy as np

from robcov.estimators.factors import HiddenFactors
from robcov.estimators.observations import Observations
from robcov.messages import counted, listed
from robcov.studies import GeneTable, PreparedStudy
from robcov.studies.preparation import adjustment
from robcov.studies.preparation.correction.measurements import MIN_REFERENCE, Measurements


def observe_table(table: GeneTable) -> Observations:
    return observe(table.measurements)


def observe_genes(prepared: PreparedStudy, genes: Sequence[str], strength: float = 1.0) -> Observations:
    """Any genes of the study, in this order, as an analysis of them would see them."""
    return observe(prepared.measurements(list(genes)), strength)


def _hidden_factors(measured: Measurements) -> HiddenFactors | None:
    """The factors among the good samples, or None where none are sought."""
    if measured.reference is None or measured.reference.shape[1] < MIN_REFERENCE or not measured.good.any():
        return None
    return HiddenFactors.of(measured.reference[measured.good], measured.design[measured.good])


def observe(measured: Measurements, strength: float = 1.0) -> Observations:
    """Adjust for the known covariates, and damp the hidden factors. A bad sample is left as it is."""
    values, good, confounders = measured.adjusted, measured.good, measured.confounders
    spent, leading = float(measured.design.shape[1]), np.empty((len(good), 0))
    if factors := _hidden_factors(measured):
        values, leading = values.copy(), np.zeros((len(good), factors.leading.shape[1]))
        values[good], leading[good] = factors.damp(values[good], strength), factors.leading
        spent += factors.spent(strength)
        if confounders:  # most of them are among the factors, and need not be paid for twice
            rest = values - leading @ (leading.T @ values)
            remaining = adjustment.confounders(rest, list(confounders), least_share=0)
            confounders = tuple(term for term in confounders if term.name in remaining)
    each_bad = np.arange(len(good))[:, None] == np.flatnonzero(~good)
    covariates = np.hstack(
        [measured.design, adjustment.design_matrix(confounders, len(good)), each_bad, leading]
    )
    notes = [] if measured.reference is None else [_note(factors, measured.reference.shape[1])]
    if confounders:
        notes.append(
            f"The stable network and all tests allow for {listed(term.name for term in confounders)}."
        )
    is_corrected = measured.covariates or measured.confounders or factors is not None
    return Observations(
        values,
        measured.subjects,
        covariates if covariates.size else None,
        spent,
        before_damping=measured.adjusted if factors else None,
        reliability=measured.reliability,
        correct_part=_PartCorrection(measured, strength) if is_corrected else None,
        factors=factors,
        notes=tuple(notes),
    )


class _PartCorrection:
    def __init__(self, measured: Measurements, strength: float) -> None:
        self.measured, self.strength = measured, strength

    def __call__(self, samples: np.ndarray) -> Observations:
        return observe(self.measured.part(samples), self.strength)


def _note(factors: HiddenFactors | None, n_genes: int) -> str:
    if factors is None:
        return (
            f"Removed no hidden factors: telling them from signal takes {MIN_REFERENCE} other genes, "
            f"and there are {n_genes}."
        )
    if not factors:
        return f"Removed no hidden factors, since {n_genes:,} other genes show none."
    return (
        f"Damped {counted(len(factors), 'hidden factor')}, which hold {factors.variances.sum():.0%} of the "
        f"variance of {n_genes:,} other genes."
    )
