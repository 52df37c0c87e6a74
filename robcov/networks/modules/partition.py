"""A study's modules, with each gene's membership and each sample's eigengenes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov import progress
from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.factors import CLIP
from robcov.estimators.inference import Residuals
from robcov.estimators.observations import Observations
from robcov.estimators.scaling import reciprocal, robust_location_scale
from robcov.networks.modules.detection import centres, find_modules
from robcov.networks.observing import hidden_factors
from robcov.studies import PreparedStudy

MAX_GENES = 70_000
DAMPING = 0.5  # in full it would take the broad programmes away too


@dataclass(frozen=True, eq=False)
class Partition:
    labels: pd.Series
    membership: pd.Series
    """Each gene's correlation with the mean of its module; NaN for a gene in none."""
    eigengenes: pd.DataFrame
    relations: Floats
    """The correlations between the modules' means."""

    def __len__(self) -> int:
        return len(self.relations)

    def members(self, module: int) -> list[str]:
        """Hubs first."""
        return (
            self.membership[self.labels == module].sort_values(ascending=False, kind="stable").index.tolist()
        )


def study_profiles(prepared: PreparedStudy, samples: Mask | None = None) -> Residuals:
    """All genes as the search for modules sees them, in all samples or in some that are corrected alone."""
    return Residuals.of(_good_samples(prepared, samples))


def _good_samples(prepared: PreparedStudy, samples: Mask | None) -> Observations:
    """Half damped, and without covariates, which would take the factors out in full."""
    measured = prepared.measurements() if samples is None else prepared.measurements().part(samples)
    values, spent = measured.adjusted[measured.good], float(measured.design.shape[1])
    if factors := hidden_factors(measured):
        values, spent = factors.damp(values, DAMPING), spent + factors.spent_by_noise(DAMPING)
    groups = None if measured.subjects is None else np.asarray(measured.subjects)[measured.good]
    return Observations(values, groups, spent=spent)


def partition_study(prepared: PreparedStudy) -> Partition:
    genes = prepared.unadjusted.columns.rename("gene")
    if len(genes) > MAX_GENES:
        raise RobcovError(
            f"Modules are sought among at most {MAX_GENES:,} genes, and {prepared.study.name} has "
            f"{len(genes):,}. Give a table of the most variable ones."
        )
    progress.report("Seeking modules")
    profiles = study_profiles(prepared)
    labels = find_modules(profiles)
    middles = centres(profiles.unit, labels)
    membership = np.full(len(genes), np.nan)
    membership[labels > 0] = np.vecdot(profiles.unit[labels > 0], middles[labels[labels > 0] - 1])
    return Partition(
        pd.Series(labels, genes, name="module"),
        pd.Series(membership, genes, name="membership"),
        _eigengenes(prepared, labels),
        middles @ middles.T,
    )


def _eigengenes(prepared: PreparedStudy, labels: Ints) -> pd.DataFrame:
    values, modules = prepared.expression.to_numpy(), range(1, labels.max(initial=0) + 1)
    columns = {module: _eigengene(values[:, labels == module], prepared.good) for module in modules}
    return pd.DataFrame(columns, prepared.samples.index).rename_axis(index="sample", columns="module")


def _eigengene(values: Floats, good: Mask) -> Floats:
    """The first principal component of the clipped, undamped values, which rises with the genes."""
    location, scale = robust_location_scale(values[good])
    scores = np.clip((values - location) * reciprocal(scale), -CLIP, CLIP)
    scores = (scores - scores[good].mean(axis=0)) * reciprocal(scores[good].std(axis=0))
    loadings = np.linalg.svd(scores[good], full_matrices=False)[2][0]
    component = scores @ loadings * (1 if loadings.sum() >= 0 else -1)
    return component / component[good].std()
