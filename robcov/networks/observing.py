"""From the prepared study to what the methods see of it."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from robcov.estimators.factors import HiddenFactors
from robcov.estimators.observations import Observations
from robcov.messages import counted, listed
from robcov.studies import GeneTable, PreparedStudy
from robcov.studies.preparation import adjustment
from robcov.studies.preparation.correction.measurements import MIN_REFERENCE, Measurements


def observe_table(table: GeneTable) -> Observations:
    return observe(table.measurements)


def observe_genes(prepared: PreparedStudy, genes: Sequence[str]) -> Observations:
    """Any genes of the study, in this order, as an analysis of them would see them."""
    return observe(prepared.measurements(list(genes)))


def hidden_factors(measured: Measurements) -> HiddenFactors | None:
    """The factors among the good samples, or None where none are sought."""
    if measured.reference is None or measured.reference.shape[1] < MIN_REFERENCE or not measured.good.any():
        return None
    return HiddenFactors.of(measured.reference[measured.good], measured.design[measured.good])


def observe(measured: Measurements) -> Observations:
    """Adjust for the known covariates, and damp the hidden factors. A bad sample is left as it is."""
    values, good, confounders = measured.adjusted, measured.good, measured.confounders
    spent, strong = float(measured.design.shape[1]), np.empty((len(good), 0))
    factors = hidden_factors(measured)
    loadings = None if factors is None else np.empty((values.shape[1], 0))
    if factors:
        parts = factors.parts(values[good])
        own = factors.among(parts)
        loadings = own.loadings(parts)
        values, strong = values.copy(), np.zeros((len(good), own.strong.shape[1]))
        values[good], strong[good] = own.damp(values[good]), own.strong
        spent += own.spent
        if confounders:  # most of them are among the factors, and need not be paid for twice
            rest = values - strong @ (strong.T @ values)
            remaining = adjustment.confounders(rest, list(confounders), least_share=0)
            confounders = tuple(term for term in confounders if term.name in remaining)
    each_bad = np.arange(len(good))[:, None] == np.flatnonzero(~good)
    covariates = np.hstack(
        [measured.design, adjustment.design_matrix(confounders, len(good)), each_bad, strong]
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
        correct_part=partial(_observe_part, measured) if is_corrected else None,
        factors=factors,
        loadings=loadings,
        n_strong=strong.shape[1],
        notes=tuple(notes),
    )


def _observe_part(measured: Measurements, samples: np.ndarray) -> Observations:
    return observe(measured.part(samples))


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
