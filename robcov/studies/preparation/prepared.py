"""From a study as stored to one log-scale value for each sample and gene."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov import progress
from robcov.errors import RobcovError
from robcov.gaps import completed
from robcov.lazy import cached_property
from robcov.messages import brief, counted, listed
from robcov.settings import Preparation
from robcov.studies.genes.identity import identify
from robcov.studies.limits import MIN_SAMPLES
from robcov.studies.preparation import adjustment, normalisation
from robcov.studies.preparation.adjustment import Covariate
from robcov.studies.preparation.correction.measurements import Measurements, reference_genes
from robcov.studies.preparation.correction.quality import array_quality, library_quality
from robcov.studies.preparation.correction.silence import Levels
from robcov.studies.preparation.normalisation import Scale, Values
from robcov.studies.preparation.probes import PROBE_RULES, one_column_a_gene
from robcov.studies.preparation.renaming import renamed
from robcov.studies.preparation.samples import characteristic, chosen_samples
from robcov.studies.preparation.subjects import repeated_units
from robcov.studies.study import Study

SILENT = "not expressed"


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
    """Each sample's `distance`, `background`, `spread` and for counts `depth`, and whether it is `bad`."""
    reliability: pd.Series | None
    """The share of genes that each outshines, where the correction is on and genes have levels."""
    notes: tuple[str, ...]

    @property
    def digest(self) -> str:
        return self.study.digest

    @property
    def good(self) -> np.ndarray:
        """The samples that may choose the genes and the hidden factors."""
        return _good(self.quality, self.is_corrected)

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
        others = reference_genes(self.unadjusted.columns.isin(names or []))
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
    study = renamed(study, preparation.rename)
    positions, sample_notes = chosen_samples(study, preparation)
    samples, identities = study.samples.iloc[positions], identify(study)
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
    # Libraries are judged first, so that a bad one has no say in the size factors.
    quality = library_quality(values, samples) if scale == "counts" else None
    trusted = None if quality is None else _good(quality, preparation.correct)
    values, faults, scale_notes = normalisation.on_log_scale(values, scale, preparation, trusted)
    usable = np.flatnonzero((faults == "") & (genes != ""))
    if not usable.size:
        steps = listed(sorted(set(faults) - {""}))
        raise RobcovError(f"Every gene of {study.name} was left out ({steps}). Check the preparation.")

    table, rows = one_column_a_gene(values, usable, genes, preparation.probes)
    names = pd.Index(genes[rows].tolist())
    kept, failed = set(genes[rows]), sorted(zip(genes[faults != ""], faults[faults != ""], strict=True))
    dropped = {gene: step for gene, step in failed if gene and gene not in kept}
    quality = array_quality(table, samples) if quality is None else quality
    good = _good(quality, preparation.correct)
    drops_silent = (
        preparation.correct if preparation.background == "auto" else preparation.background == "drop"
    )
    levels = Levels.of(table[good], names) if drops_silent or preparation.correct else None
    if levels and drops_silent and scale != "counts":
        silent = levels.silent(is_array=study.assay == "array")
        dropped |= dict.fromkeys(names[silent], SILENT)
        table, names = table[:, ~silent], names[~silent]

    units = repeated_units(study, samples, table, preparation.subject)
    subject = None if units.subjects is None else str(units.subjects.name)
    covariates = _covariates(units.samples, preparation.adjust, subject)
    notes = [*study.notes, *sample_notes, *scale_notes, *identities.notes]
    if len(usable) > len(rows):
        notes.append(f"A gene with several probes takes {PROBE_RULES[preparation.probes]}.")
    for step, count in pd.Series(dropped, dtype=object).value_counts().sort_index().items():
        notes.append(f"Left out {counted(count, 'gene')}: {step}.")
    if not good.all():
        fault = "shallow or unlike all others" if scale == "counts" else "unlike all others"
        notes.append(
            f"Found {counted((~good).sum(), 'bad sample')}, {fault}: "
            f"{listed(sorted(samples.index[~good]), 20)}. Bad samples stay in the table, but choose no genes "
            "and shape no correction."
        )
    if gaps := int(np.isnan(table).sum()):
        notes.append(f"Estimated {counted(gaps, 'missing value')} from the observed values of related genes.")
    if covariates:
        notes.append(f"Removed the effect of {listed(term.name for term in covariates)} by Huber regression.")
    notes.append(f"The prepared study has {len(samples):,} samples and {counted(len(names), 'gene')}.")
    return PreparedStudy(
        study=study,
        unadjusted=pd.DataFrame(completed(table, units.subjects), samples.index, names, copy=False),
        samples=units.samples,
        subjects=units.subjects,
        covariates=covariates,
        scale=scale,
        lookup=identities.lookup,
        shared=identities.shared,
        dropped=dropped,
        is_corrected=preparation.correct,
        quality=quality,
        reliability=levels.reliability(names) if levels and preparation.correct else None,
        notes=(*notes, *units.notes),
    )


def _good(quality: pd.DataFrame, correct: bool) -> np.ndarray:
    return ~(quality["bad"].to_numpy(dtype=bool) & correct)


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
