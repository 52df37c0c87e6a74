"""How well modules repeat: in halves of the study, and in a second cohort."""

from functools import partial

import numpy as np

from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.scaling import unit_rows
from robcov.estimators.splits import random_parts, subject_codes
from robcov.networks.modules.communities import indicators
from robcov.networks.modules.detection import find_modules
from robcov.networks.modules.partition import Partition, study_profiles
from robcov.parallel import run_jobs
from robcov.studies import PreparedStudy
from robcov.studies.preparation.adjustment import thinned
from robcov.studies.preparation.pooling import counterparts

MIN_SAMPLES = 20
MIN_SUBJECTS = 4
MIN_MEASURED = 5
CHANCE = 0.05


def together_in_halves(prepared: PreparedStudy, partition: Partition, seed: int) -> Floats:
    """The largest share of each module's genes that one module of a half holds, as a mean of both halves."""
    subjects = subject_codes(thinned(prepared.unadjusted.to_numpy(), 200), prepared.subjects)
    if prepared.good.sum() < MIN_SAMPLES or subjects.max() + 1 < MIN_SUBJECTS or not len(partition):
        return np.full(len(partition), np.nan)
    modules = indicators(partition.labels.to_numpy())
    halves = random_parts(subjects, 2, np.random.default_rng(seed))
    found = run_jobs(partial(_modules_in, prepared), halves, "Seeking the modules again in halves")
    together = sum((modules @ indicators(labels).T).toarray().max(axis=1, initial=0) for labels in found)
    return together / (2 * modules.sum(axis=1))


def _modules_in(prepared: PreparedStudy, half: Mask) -> Ints:
    return find_modules(study_profiles(prepared, half))


def following_in_cohort(partition: Partition, second: PreparedStudy) -> Floats:
    """The share of each module's genes that follow the rest of it in the second cohort.

    A gene follows if it correlates with their mean more than 95% of the genes outside the module do, so that
    whatever moves all genes there confirms nothing.
    """
    there = counterparts(second, partition.labels.index[partition.labels > 0].tolist())
    unit, genes, shares = study_profiles(second).unit, second.unadjusted.columns, []
    for module in range(1, len(partition) + 1):
        inside = genes.isin([there[gene] for gene in partition.members(module) if gene in there])
        if min(inside.sum(), (~inside).sum()) < MIN_MEASURED:
            shares.append(np.nan)
            continue
        total = unit[inside].sum(axis=0)
        usual = np.quantile((unit @ unit_rows(total))[~inside], 1 - CHANCE)
        shares.append(np.mean(np.vecdot(unit[inside], unit_rows(total - unit[inside])) > usual))
    return np.array(shares, dtype=float)
