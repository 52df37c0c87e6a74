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
from robcov.studies.preparation.measurements import MAX_REFERENCE, Measurements
from robcov.studies.preparation.normalisation import Scale, Values
from robcov.studies.preparation.quality import array_quality
from robcov.studies.preparation.samples import characteristic, chosen_samples, subject_column, subjects_of
from robcov.studies.preparation.silence import reliability, silent_genes
from robcov.studies.study import Study

SILENT = "not expressed"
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
    """Samples × the genes that were not left out, finite and on a log scale."""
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
    is_corrected: bool
    quality: pd.DataFrame
    """Each sample's `distance`, `background` and `spread`, and whether it is `bad`."""
    reliability: pd.Series | None
    """The share of genes that each outshines, where the correction is on and genes have levels."""
    notes: tuple[str, ...]

    @property
    def digest(self) -> str:
        return self.study.digest

    @property
    def good(self) -> np.ndarray:
        """The samples that may choose the genes and the hidden factors."""
        return ~(self.quality["bad"].to_numpy() & self.is_corrected)

    @property
    def bad_samples(self) -> list[str]:
        return self.samples.index[~self.good].tolist()

    @cached_property
    def expression(self) -> pd.DataFrame:
        """Samples × all genes, with the covariates removed."""
        return self.genes(list(self.unadjusted))

    def genes(self, names: list[str], sweeps: int = 40) -> pd.DataFrame:
        table = self.unadjusted[names]
        if not self.covariates:
            return table
        values = adjustment.adjusted(table.to_numpy(), self.covariates, self._sample_weights, sweeps)
        return pd.DataFrame(values, table.index, table.columns, copy=False)

    def measurements(self, names: list[str] | None = None) -> Measurements:
        """These genes, with others to show the hidden factors. Without names, all genes in both roles."""
        table = self.unadjusted if names is None else self.unadjusted[names]
        others = adjustment.thinned(np.flatnonzero(~self.unadjusted.columns.isin(names or [])), MAX_REFERENCE)
        return Measurements(
            values=table.to_numpy(dtype=np.float64),
            subjects=self.subjects,
            covariates=self.covariates,
            weights=self._sample_weights,
            good=self.good,
            reference=self.unadjusted.to_numpy()[:, others].astype(np.float32) if self.is_corrected else None,
            reliability=None if self.reliability is None else self.reliability[table.columns].to_numpy(),
        )

    @cached_property
    def by_variability(self) -> list[str]:
        """All genes, most variable first, by the variance left when each tail's last 5% is pulled in."""
        ordered = np.sort(
            self.genes(self.unadjusted.columns.tolist(), sweeps=3).to_numpy()[self.good], axis=0
        )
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
    names = pd.Index(genes[rows].tolist())
    quality = array_quality(table, samples)
    good = ~(quality["bad"].to_numpy() & preparation.correct)
    drops_silent = preparation.background == "drop" or (
        preparation.background == "auto" and preparation.correct
    )
    if drops_silent and scale != "counts":
        silent = silent_genes(table[good], names, is_array=study.assay == "array")
        dropped |= dict.fromkeys(names[silent], SILENT)
        table, names = table[:, ~silent], names[~silent]

    subject = subject_column(study, preparation.subject)
    subjects = subjects_of(samples, subject) if subject else None
    covariates = _covariates(samples, preparation.adjust, subject)
    notes = [*study.notes, *sample_notes, *scale_notes, *identities.notes]
    if len(usable) > len(rows):
        notes.append(f"A gene with several probes takes {_PROBE_RULES[preparation.probes]}.")
    for step, count in pd.Series(dropped, dtype=object).value_counts().sort_index().items():
        notes.append(f"Left out {counted(count, 'gene')}: {step}.")
    if not good.all():
        notes.append(
            f"{counted((~good).sum(), 'sample')} far from all others had no say in the choice of genes or "
            f"in the hidden factors: {listed(sorted(samples.index[~good]), 20)}."
        )
    if gaps:
        notes.append(f"Filled {counted(gaps, 'missing value')} with the gene's median.")
    if covariates:
        notes.append(f"Removed the effect of {listed(term.name for term in covariates)} by Huber regression.")
    notes.append(f"The prepared study has {len(samples):,} samples and {counted(len(names), 'gene')}.")
    if subjects is not None and subjects.nunique() < len(subjects):
        notes.append(f"{len(samples):,} samples come from {counted(subjects.nunique(), 'subject')}.")
    return PreparedStudy(
        study=study,
        unadjusted=pd.DataFrame(table, samples.index, names, copy=False),
        samples=samples,
        subjects=subjects,
        covariates=covariates,
        scale=scale,
        lookup=identities.lookup,
        shared=identities.shared,
        dropped=dropped,
        is_corrected=preparation.correct,
        quality=quality,
        reliability=reliability(table[good], names) if preparation.correct else None,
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
