"""New names for the values of a characteristic. Values that get one name become one group."""

from collections.abc import Sequence
from dataclasses import replace

from robcov.errors import RobcovError
from robcov.messages import brief
from robcov.settings import Settings
from robcov.studies.preparation.samples import characteristic, value_in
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
        samples.loc[column == value_in(column, value), column.name] = new.strip()
        notes.append(f"Renamed {brief(column.name)} '{brief(value)}' to '{brief(new)}'.")
    return replace(study, samples=samples, notes=(*study.notes, *notes))


def with_new_name(settings: Settings, study: Study, name: str, values: Sequence[str], new: str) -> Settings:
    """Give one name to `values`, which are a characteristic's values as the settings now call them."""
    stored, before = study.samples[name], settings.preparation.rename
    moved = stored[renamed(study, before).samples[name].isin(values)].unique().tolist()
    others = [
        each
        for each in before
        if each[0].casefold() != name.casefold() or value_in(stored, each[1]) not in moved
    ]
    return with_renamings(
        settings, study, (*others, *((name, value, new) for value in moved if value != new))
    )


def with_renamings(settings: Settings, study: Study, renamings: Sequence[tuple[str, str, str]]) -> Settings:
    """Settings in which the groups that are kept or compared follow their samples to the new names."""
    before, after = (renamed(study, each).samples for each in (settings.preparation.rename, renamings))

    def followed(name: str, value: str) -> list[str]:
        if name.casefold() not in map(str.casefold, before):
            return [value]
        chosen = characteristic(before, name).str.casefold() == value.casefold()
        return characteristic(after, name)[chosen].value_counts().index.tolist() or [value]

    keep = dict.fromkeys(
        (name, new) for name, value in settings.preparation.keep for new in followed(name, value)
    )
    evidence = settings.evidence
    levels = [followed(evidence.group or "", level)[0] for level in evidence.levels or ()]
    return settings.replace(
        preparation={"rename": renamings, "keep": tuple(keep)},
        evidence={"levels": levels if len(set(levels)) == 2 else None},
    )
