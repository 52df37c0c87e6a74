"""From a study as stored to one log-scale value for each sample and gene."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov import progress
from robcov.errors import RobcovError
from robcov.lazy import cached_property
from robcov.messages import brief, counted, listed
from robcov.settings import Preparation
from robcov.studies.genes.identity import identify
from robcov.studies.limits import MIN_SAMPLES
from robcov.studies.preparation import adjustment, normalisation
from robcov.studies.preparation.adjustment import Covariate
from robcov.studies.preparation.normalisation import Scale, Values
from robcov.studies.preparation.samples import characteristic, chosen_samples, subject_column, subjects_of
from robcov.studies.study import Study

BACKGROUND = "background level"
_PROBE_RULES = {
    "highest-mean": "its probe with the highest mean",
    "highest-variance": "its most variable probe",
    "mean": "the mean of its probes",
    "median": "the median of its probes",
}


@dataclass(frozen=True, eq=False)
class PreparedStudy:
    """All genes of a study, ready for analysis. Covariates are removed from a gene when it is asked for."""

    study: Study
    unadjusted: pd.DataFrame
    """Samples × genes, finite and on a log scale."""
    samples: pd.DataFrame
    subjects: pd.Series | None
    covariates: tuple[Covariate, ...]
    scale: Scale
    """What the stored values were taken to be."""
    lookup: dict[str, str]
    """The gene for each name's key."""
    shared: set[str]
    """Keys of the genes named on probes that fit several."""
    dropped: dict[str, str]
    """The step at which each gene was left out."""
    background: frozenset[str]
    notes: tuple[str, ...]

    @property
    def digest(self) -> str:
        return self.study.digest

    @cached_property
    def expression(self) -> pd.DataFrame:
        """Samples × all genes, with the covariates removed."""
        return self.genes(list(self.unadjusted))

    def genes(self, names: list[str], sweeps: int = 40) -> pd.DataFrame:
        table = self.unadjusted[names]
        if not self.covariates:
            return table
        values = table.to_numpy(copy=True)
        for start in range(0, len(names), 250):
            progress.report("Adjusting for covariates", start / len(names))
            part = values[:, start : start + 250]
            part[:] = adjustment.adjusted(part, self.covariates, self._sample_weights, sweeps)
        return pd.DataFrame(values, table.index, table.columns, copy=False)

    @cached_property
    def by_variability(self) -> list[str]:
        """All genes, most variable first, by the variance left when each tail's last 5% is pulled in."""
        ordered = np.sort(self.genes(self.unadjusted.columns.tolist(), sweeps=3).to_numpy(), axis=0)
        tail = max(1, len(ordered) // 20)
        ordered[:tail], ordered[-tail:] = ordered[tail], ordered[-tail - 1]
        return self.unadjusted.columns[np.argsort(-ordered.var(axis=0), kind="stable")].tolist()

    @cached_property
    def _sample_weights(self) -> Values:
        values = self.unadjusted.to_numpy()
        return adjustment.sample_weights(values[:, :: max(1, values.shape[1] // 1000)])


def prepare(study: Study, preparation: Preparation | None = None) -> PreparedStudy:
    """Choose samples, bring values to a log scale, and give each gene one column.

    Parameters
    ----------
    study : Study
    preparation : Preparation, default=None

    Examples
    --------
    >>> robcov.studies.prepare(analysis.study).scale
    'log'
    """
    preparation = preparation or Preparation()
    progress.report("Preparing the study")
    positions, sample_notes = chosen_samples(study, preparation)
    samples = study.samples.iloc[positions]
    identities = identify(study)
    genes = np.array(identities.genes, dtype=object)
    if not any(genes):
        raise RobcovError(f"No row of {study.name} belongs to a single gene. Check the platform.")

    values = study.expression.to_numpy()[positions]
    values[~(np.abs(values) < 1e100)] = np.nan
    scale = (
        normalisation.recognise_scale(values, study.assay)
        if preparation.scale == "auto"
        else preparation.scale
    )
    values, faults, scale_notes = normalisation.on_log_scale(values, scale, preparation)
    faint = normalisation.at_background(values) & (scale != "counts" and study.assay != "sequencing")
    faults[(faults == "") & faint & (preparation.background == "drop")] = BACKGROUND
    usable = np.flatnonzero((faults == "") & (genes != ""))
    if not usable.size:
        steps = listed(sorted(set(faults) - {""}))
        raise RobcovError(f"Every gene of {study.name} was left out ({steps}). Check the preparation.")

    table, rows = _one_column_a_gene(values, usable, genes, preparation.probes)
    gaps = int(np.isnan(table).sum())
    if gaps:
        table = np.where(np.isnan(table), normalisation.median(table, axis=0), table)
    kept = set(genes[rows])
    failed = sorted(zip(genes[faults != ""], faults[faults != ""], strict=True))
    dropped = {gene: step for gene, step in failed if gene and gene not in kept}

    subject = subject_column(study, preparation.subject)
    subjects = subjects_of(samples, subject) if subject else None
    covariates = _covariates(samples, preparation.adjust, subject)
    notes = [*study.notes, *sample_notes, *scale_notes, *identities.notes]
    if len(usable) > len(rows):
        notes.append(f"A gene with several probes takes {_PROBE_RULES[preparation.probes]}.")
    for step, count in pd.Series(dropped, dtype=object).value_counts().sort_index().items():
        notes.append(f"Left out {counted(count, 'gene')}: {step}.")
    if gaps:
        notes.append(f"Filled {counted(gaps, 'missing value')} with the gene's median.")
    if covariates:
        notes.append(f"Removed the effect of {listed(term.name for term in covariates)} by Huber regression.")
    notes.append(f"The prepared study has {len(samples):,} samples and {counted(len(rows), 'gene')}.")
    if subjects is not None and subjects.nunique() < len(subjects):
        notes.append(f"{len(samples):,} samples come from {counted(subjects.nunique(), 'subject')}.")
    return PreparedStudy(
        study=study,
        unadjusted=pd.DataFrame(table, samples.index, pd.Index(genes[rows].tolist()), copy=False),
        samples=samples,
        subjects=subjects,
        covariates=covariates,
        scale=scale,
        lookup=identities.lookup,
        shared=identities.shared,
        dropped=dropped,
        background=frozenset(genes[rows[faint[rows]]]),
        notes=tuple(notes),
    )


def _one_column_a_gene(
    values: Values, usable: np.ndarray, genes: np.ndarray, rule: str
) -> tuple[Values, np.ndarray]:
    """Samples × genes in alphabetical order, and each gene's leading row."""
    codes = pd.factorize(genes[usable], sort=True)[0]
    probes = values[:, usable]
    means, variances = np.nanmean(probes, axis=0).round(10), np.nanvar(probes, axis=0).round(10)
    order = np.lexsort(
        (-means, -variances, codes) if rule == "highest-variance" else (-variances, -means, codes)
    )
    starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
    table = probes[:, order[starts]]
    if rule in ("mean", "median"):
        # Filled first, or a gap in a bright probe would look like a fall in the gene.
        probes = np.where(np.isnan(probes), normalisation.median(probes, axis=0), probes)
        sizes = np.diff(starts, append=len(order))
        for size in np.unique(sizes[sizes > 1]):
            members = probes[:, order[starts[sizes == size, None] + np.arange(size)]]
            table[:, sizes == size] = (
                members.mean(axis=2) if rule == "mean" else normalisation.median(members, axis=2)
            )
    return table, usable[order[starts]]


def _covariates(samples: pd.DataFrame, names: tuple[str, ...], subject: str | None) -> tuple[Covariate, ...]:
    columns = sorted({str(characteristic(samples, name).name) for name in names})
    terms = [adjustment.covariate(samples[name], as_groups=name == subject) for name in columns]
    for term in terms:
        if len(samples) - term.freedom < MIN_SAMPLES - 1:
            raise RobcovError(
                f"Too few samples share a value of '{brief(term.name)}', so adjusting for it would leave "
                "nothing to analyse. Remove it from the adjustment."
            )
    return tuple(term for term in terms if term.freedom)
