"""New names for the values of a characteristic. Values that get one name become one group."""

from collections.abc import Sequence
from dataclasses import replace

from robcov.errors import RobcovError
from robcov.messages import brief
from robcov.studies.preparation.samples import _value_in, characteristic
from robcov.studies.study import Study


def renamed(study: Study, renamings: Sequence[tuple[str, str, str]]) -> Study:
    """Each (characteristic, value, new name) refers to the study as stored, so two names can be swapped."""
    if not renamings:
        return study
    samples, notes = study.samples.copy(), []
    for name, value, new in renamings:
        column = characteristic(study.samples, name)
        if not new.strip():
            raise RobcovError(f"The new name for {brief(column.name)} '{brief(value)}' is empty. Give one.")
        samples.loc[column == _value_in(column, value), column.name] = new.strip()
        notes.append(f"Renamed {brief(column.name)} '{brief(value)}' to '{brief(new)}'.")
    return replace(study, samples=samples, notes=(*study.notes, *notes))
