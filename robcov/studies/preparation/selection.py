"""The genes of the chosen pathways, and an account of those that were lost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import brief, counted, listed
from robcov.settings import GeneSet
from robcov.settings.study import MAX_GENES
from robcov.studies.genes.annotation import gene_share
from robcov.studies.genes.identity import may_be_human
from robcov.studies.genes.names import AMBIGUOUS, human_symbols, is_id, key
from robcov.studies.preparation import adjustment
from robcov.studies.preparation.correction.measurements import Measurements
from robcov.studies.preparation.normalisation import CONSTANT, LOW, MISSING
from robcov.studies.preparation.prepared import SILENT, PreparedStudy

ABSENT, UNCLEAR, SHARED, DUPLICATE = "not measured", "ambiguous name", "shared probes only", "duplicate"
NOT_IN_ALL = "not in every study"
STEPS = (UNCLEAR, ABSENT, NOT_IN_ALL, SHARED, MISSING, LOW, SILENT, CONSTANT, DUPLICATE)
MOST_VARIABLE = "Most variable genes"


class TooFewGenes(RobcovError):
    """The study lacks the chosen genes."""


@dataclass(frozen=True, eq=False)
class GeneTable:
    expression: pd.DataFrame
    """Samples × genes in alphabetical order: finite, and with no constant or duplicate gene."""
    measurements: Measurements
    """The same genes before the adjustment, with all that the correction needs."""
    samples: pd.DataFrame
    subjects: pd.Series | None
    pathways: dict[str, tuple[str, ...]]
    """Each pathway's columns. A gene may be in several."""
    coverage: pd.DataFrame
    """One row a pathway: the genes `listed` and `found`, then how many were lost at each step."""
    lost: pd.DataFrame
    """The `pathway`, `gene` and `step` of each loss."""
    notes: tuple[str, ...]
    confounders: dict[str, float]
    """Characteristics that explain much of these genes' variance, with their shares, largest first."""

    @property
    def silent(self) -> list[str]:
        """The chosen genes that were left out because they are not expressed."""
        return _silent(self.lost)


def select_genes(
    prepared: PreparedStudy, gene_sets: Sequence[GeneSet], most_variable: int | None = None
) -> GeneTable:
    """The table of the genes in `gene_sets`, and of the `most_variable` genes of the study.

    Parameters
    ----------
    prepared : PreparedStudy
    gene_sets : sequence of GeneSet
    most_variable : int, default=None

    Examples
    --------
    >>> robcov.studies.select_genes(analysis.prepared, [], 4).expression.shape
    (100, 4)
    """
    if not gene_sets and not most_variable:
        raise RobcovError("No genes are chosen. Choose pathways, or a number of most variable genes.")
    fates, labels = match_genes(prepared, gene_sets)
    if most_variable:
        name = MOST_VARIABLE if most_variable < len(prepared.by_variability) else "All genes"
        fates[_unused(name, fates)] = dict.fromkeys(prepared.by_variability[:most_variable], "")
    genes = sorted({gene for fate in fates.values() for gene, step in fate.items() if not step})
    if len(genes) > MAX_GENES:
        raise RobcovError(f"{len(genes):,} genes are chosen, and the limit is {MAX_GENES:,}. Choose fewer.")

    table = prepared.genes(genes)
    late = _redundant(table)
    table = table.drop(columns=list(late))
    measurements = prepared.measurements(sorted(table, key=lambda gene: labels.get(gene, gene)))
    fates = {
        name: {labels.get(gene, gene): step or late.get(gene, "") for gene, step in fate.items()}
        for name, fate in fates.items()
    }
    table = table.rename(columns=labels).sort_index(axis=1)
    pathways = {
        name: tuple(sorted(gene for gene, step in fate.items() if not step)) for name, fate in fates.items()
    }
    empty = [name for name, members in pathways.items() if not members]
    if empty or table.shape[1] < 2:
        steps = listed(sorted({step for name in empty or fates for step in fates[name].values()} - {""}))
        raise TooFewGenes(
            f"Too few genes: {prepared.study.name} has {'none' if empty else 'only one'} of those in "
            f"{listed(empty or fates)} ({steps or 'no more are listed'}). Its genes have names such as "
            f"{listed(prepared.unadjusted.columns[:3])}. Choose other pathways, or check the platform."
        )

    lost = pd.DataFrame(
        [(name, gene, step) for name, fate in fates.items() for gene, step in sorted(fate.items()) if step],
        columns=["pathway", "gene", "step"],
    )
    steps_met = [step for step in STEPS if step in set(lost["step"])]
    coverage = pd.DataFrame(
        [
            [len(fate), *(list(fate.values()).count(step) for step in ("", *steps_met))]
            for fate in fates.values()
        ],
        pd.Index(list(fates), name="pathway"),
        ["listed", "found", *steps_met],
    )
    notes = [
        f"{brief(name)}: found {len(pathways[name]):,} of {counted(len(fates[name]), 'gene')}."
        for name in fates
    ]
    if silent := _silent(lost):
        notes.append(
            f"Left out {counted(len(silent), 'chosen gene')} as not expressed: {listed(silent, 60)}."
        )
    unadjusted = _unadjusted_covariates(prepared)
    # With many samples even a share too small to mention makes edges.
    shares = adjustment.confounders(table.to_numpy(), list(unadjusted.values()), least_share=0)
    subject = None if prepared.subjects is None else prepared.subjects.name
    if prepared.is_corrected:
        terms = tuple(unadjusted[name] for name in shares if name != subject)
        measurements = replace(measurements, confounders=terms)
    return GeneTable(
        expression=table,
        measurements=measurements,
        samples=prepared.samples,
        subjects=prepared.subjects,
        pathways=pathways,
        coverage=coverage,
        lost=lost,
        notes=(*prepared.notes, *notes),
        confounders={name: share for name, share in shares.items() if share >= adjustment.MIN_SHARE},
    )


def match_genes(
    prepared: PreparedStudy, gene_sets: Sequence[GeneSet]
) -> tuple[dict[str, dict[str, str]], dict[str, str]]:
    """For each pathway, the step at which each gene is lost ("" if found); and symbols for bare ids."""
    keys = {
        entry: [
            name if name in prepared.lookup else key(name) for name in entry.split("|")
        ]  # fly Dl is not dl
        for each in gene_sets
        for entry in each.genes
    }
    human = human_symbols(name for names in keys.values() for name in names if name not in prepared.lookup)
    if not may_be_human(prepared.study.organism) and gene_share(sorted(prepared.lookup), numbers=False) < 0.1:
        human = {}  # A mouse's Fadd is the human FADD, but E. coli's fadD is not.
    outcomes, labels = {}, {}
    for entry, names in keys.items():
        symbols = [human[name] for name in names if human.get(name)]
        candidates = [*sorted(names, key=is_id, reverse=True), *(symbol.upper() for symbol in symbols)]
        written = entry.split("|")[0].strip()
        if gene := next((prepared.lookup[name] for name in candidates if name in prepared.lookup), None):
            outcomes[entry] = gene, prepared.dropped.get(gene, "")
            if is_id(gene) and not is_id(names[0]) and names[0] not in prepared.lookup:
                labels[gene] = written
        elif prepared.shared.intersection(candidates):
            outcomes[entry] = (*symbols, written)[0], SHARED
        else:
            outcomes[entry] = (*symbols, written)[0], UNCLEAR if human.get(names[0]) == AMBIGUOUS else ABSENT
    fates: dict[str, dict[str, str]] = {}
    for each in dict.fromkeys(gene_sets):
        name = f"{each.name} ({each.id})" if each.name in fates and each.id else each.name
        fates[_unused(name, fates)] = dict(outcomes[entry] for entry in each.genes)
    symbols_given = pd.Series(labels, dtype=object)
    return fates, symbols_given[~symbols_given.duplicated(keep=False)].to_dict()


def _silent(lost: pd.DataFrame) -> list[str]:
    return sorted(set(lost["gene"][lost["step"].isin([SILENT, LOW])]))


def _unused(name: str, taken: dict) -> str:
    return next(new for new in (name, *(f"{name} ({i + 2})" for i in range(len(taken)))) if new not in taken)


def _redundant(table: pd.DataFrame) -> dict[str, str]:
    """Genes that do not vary, and those whose values repeat an earlier gene's."""
    values = table.to_numpy()
    flat = np.ptp(values, axis=0) <= 1e-12 * np.abs(values).max(axis=0)
    repeated = pd.Index([column.tobytes() for column in values.T], dtype=object).duplicated()
    return dict.fromkeys(table.columns[repeated], DUPLICATE) | dict.fromkeys(table.columns[flat], CONSTANT)


def _unadjusted_covariates(prepared: PreparedStudy) -> dict[str, adjustment.Covariate]:
    done = {term.name for term in prepared.covariates}
    subject = None if prepared.subjects is None else prepared.subjects.name
    return {
        str(name): adjustment.covariate(column, as_groups=name == subject)
        for name, column in prepared.samples.items()
        if name not in done
    }
