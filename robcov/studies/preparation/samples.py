"""Which samples to analyse."""

import hashlib

import numpy as np
import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import brief, counted, listed
from robcov.settings import Preparation
from robcov.studies.limits import MIN_SAMPLES
from robcov.studies.study import Study


def characteristic(samples: pd.DataFrame, name: str) -> pd.Series:
    """The column with this name, in any letter case."""
    for column in samples:
        if column.casefold() == name.strip().casefold():
            return samples[column]
    known = f"Choose from: {listed(samples, 12)}." if samples.shape[1] else "Add a sample sheet."
    raise RobcovError(f"The samples have no characteristic '{brief(name)}'. {known}")


def value_in(column: pd.Series, value: str) -> str:
    choices = sorted(column.dropna().unique())
    matches = (
        [value] if value in choices else [each for each in choices if each.casefold() == value.casefold()]
    )
    if len(matches) != 1:
        raise RobcovError(
            f"No sample has {brief(column.name)} '{brief(value)}'. Choose from: {listed(choices, 12)}."
        )
    return matches[0]


def sample_groups(study: Study) -> dict[tuple[str, str], int]:
    """The size of each (characteristic, value) group that is large enough to analyse and is not everyone."""
    return {
        (name, str(value)): int(count)
        for name, column in study.samples.items()
        for value, count in column.value_counts().sort_index().items()
        if MIN_SAMPLES <= count < len(study.samples)
    }


def tells_samples_apart(values: np.ndarray) -> bool:
    """Among a few genes with whole numbers, two samples can be equal by chance."""
    return values.shape[1] >= 50 or bool(np.any(np.modf(values)[0] > 0))


def chosen_samples(study: Study, preparation: Preparation) -> tuple[np.ndarray, list[str]]:
    """Positions of the samples to analyse, and sentences on those left out."""
    names, notes = study.samples.index, []
    kept = np.ones(len(names), dtype=bool)
    for name in dict.fromkeys(name.casefold() for name, _ in preparation.keep):
        column = characteristic(study.samples, name)
        values = [value for other, value in preparation.keep if other.casefold() == name]
        kept &= column.isin([value_in(column, value) for value in values]).to_numpy()
        notes.append(f"Kept the samples whose {brief(column.name)} is {listed(values)}.")
    if not kept.any() and preparation.keep:
        wanted = " and ".join(f"{brief(name)} {brief(value)}" for name, value in preparation.keep)
        raise RobcovError(f"No sample has {wanted} together. Keep other groups.")
    if absent := [name for name in preparation.exclude if name not in names]:
        raise RobcovError(f"There is no sample '{brief(absent[0])}' to exclude. Samples: {listed(names)}.")

    def leave_out(which: np.ndarray, reason: str) -> None:
        if (which := which & kept).any():
            notes.append(
                f"Left out {counted(which.sum(), 'sample')} {reason}: {listed(sorted(names[which]))}."
            )
            kept[which] = False

    leave_out(names.isin(preparation.exclude), "on request")
    stored = study.expression.to_numpy()
    present = np.isfinite(stored).sum(axis=1)
    empty = (present < np.median(present) / 2) | ~((stored > 0) | (stored < 0)).any(axis=1)
    leave_out(empty, "with few or no values")
    if preparation.duplicates == "drop" and tells_samples_apart(stored):
        digests = pd.Series([hashlib.sha256(row.tobytes()).digest() for row in stored], names)[kept]
        leave_out(
            names.isin(digests.index[digests.sort_index().duplicated()[digests.index]]), "equal to another"
        )
    if kept.sum() < MIN_SAMPLES:
        remedy = "Keep more samples." if len(names) >= MIN_SAMPLES else "Use a larger study."
        raise RobcovError(
            f"Too few samples: {study.name} has {kept.sum()} to analyse, and a network needs at least "
            f"{MIN_SAMPLES}. {remedy}"
        )
    return np.flatnonzero(kept), notes
