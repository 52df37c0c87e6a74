"""A saved analysis on the user's own disk, with its inputs found again. The dashboard must not use this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from os.path import isfile
from pathlib import Path
from typing import Any

from robcov.errors import RobcovError
from robcov.export.saved import MAX_BYTES, SavedAnalysis, parse_analysis
from robcov.messages import brief
from robcov.networks.analysis import Analysis
from robcov.settings import File
from robcov.settings.base import Frozen
from robcov.studies.formats.streams import Input


@dataclass(frozen=True)
class Reopened:
    saved: SavedAnalysis
    analysis: Analysis
    changes: tuple[str, ...]


def open_analysis(
    path: str | PathLike[str], *, inputs: Iterable[str | PathLike[str]] = (), allow_changed: bool = False
) -> Analysis:
    """The analysis that an analysis.toml describes.

    Parameters
    ----------
    path : path
    inputs : iterable of paths, default=()
        Further places to look for its files.
    allow_changed : bool, default=False

    Examples
    --------
    >>> _ = robcov.export.export(analysis, "out", evidence=False)
    >>> robcov.export.open_analysis("out").edges.equals(analysis.edges)
    True
    """
    return reopen(Path(path), [Path(each) for each in inputs], allow_changed).analysis


def reopen(path: Path, inputs: Sequence[Path], allow_changed: bool) -> Reopened:
    path = path / "analysis.toml" if path.is_dir() else path
    with Input.at(path).raw() as stream:
        saved = parse_analysis(stream.read(MAX_BYTES + 1), path.name)
    offered = {File.of("", each).sha256: each for each in inputs}
    needed, changes = saved.settings.files, []
    files: dict[File, Path] = {}
    current: dict[File, File] = {}
    for file in dict.fromkeys([*needed, *(each.file for each in saved.record.inputs)]):
        recorded = [place for each in saved.record.inputs if each.file == file for place in each.paths[:2]]
        places = [path.parent / place for place in (*recorded, Path(file.name).name)]
        places = [*(each for each in inputs if each.name == file.name), *filter(isfile, places)]
        matching = (place for place in places if File.of(file.name, place) == file)
        if found := offered.get(file.sha256) or next(matching, None):
            files[file] = found
        elif file not in needed:  # gene sets, whose lists the analysis holds
            changes += [f"{place} has changed, so the saved gene lists are used." for place in places[:1]]
        elif places:
            changes.append(_changed(f"{places[0]} has changed since the analysis was saved.", allow_changed))
            current[file] = File.of(file.name, places[0])
            files[current[file]] = places[0]
        else:
            raise RobcovError(
                f"The analysis needs {brief(file.name)}, which is no longer where it was. "
                f"Put it beside {path.name}, or name it with --input."
            )
    analysis = Analysis(_with_files(saved.settings, current), files)
    if not current and (change := saved.study_change(analysis)):
        # GEO rewrites its files for little reason: a platform's lists every sample that has used it.
        changes.append(_changed(change, allow_changed or saved.is_repeated_by(analysis)))
    return Reopened(saved, analysis, tuple(changes))


def _with_files(value: Any, current: dict[File, File]) -> Any:
    """The settings, with each file that has changed replaced by what is there now."""
    if isinstance(value, File):
        return current.get(value, value)
    if isinstance(value, Frozen):
        return value.model_copy(update={name: _with_files(part, current) for name, part in value})
    return tuple(_with_files(part, current) for part in value) if isinstance(value, tuple) else value


def _changed(sentence: str, allowed: bool) -> str:
    if not allowed:
        raise RobcovError(f"{sentence} Restore it, or add --allow-changed to use it as it is now.")
    return sentence
