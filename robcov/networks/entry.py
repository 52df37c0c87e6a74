"""From a user's own data and paths to an analysis. The dashboard must not use this."""

from os import PathLike
from pathlib import Path
from typing import Any, get_args

from robcov.errors import RobcovError
from robcov.networks.analysis import Analysis
from robcov.settings import File, Settings
from robcov.settings.base import Frozen
from robcov.settings.study import MAX_GENES
from robcov.studies.demos import DEMOS
from robcov.studies.remote.geo import accession

_SOURCE_FILES = {"study", "platform", "sample_sheet"}


def analyze(data: Any, samples: Any = None, **settings: Any) -> Analysis:
    """An analysis of any kind of study.

    Parameters
    ----------
    data : DataFrame, array, AnnData, Study, GEOparse object, path or str
        A table has a row for each sample. A str is a demo's name, a GEO accession or a path.
    samples : DataFrame or path, default=None
        The samples' characteristics, matched by their names.
    **settings
        As in `Analysis.replace`, with paths for files. Naming any genes replaces the default pathways.
        If none are named, a table in memory of up to 5,000 genes is analysed whole.

    Returns
    -------
    Analysis

    Examples
    --------
    >>> robcov.analyze(X, tuning={"edges": 9}).network("stable")
    Network (stable): 9 edges among 10 genes
    """
    analysis, source = Analysis(), dict(settings.pop("source", {}))
    genes = dict(settings.pop("genes", {}))
    if is_sheet := isinstance(samples, str | PathLike):
        source["sample_sheet"] = samples
    if is_named := isinstance(data, str | PathLike):
        analysis = with_paths(analysis, source={**source, "study": data})
    if not is_named or not (samples is None or is_sheet):
        from robcov.studies import in_memory
        from robcov.studies.formats import parquet

        study = analysis.study if is_named else in_memory.as_study(data)
        content = parquet.to_parquet(
            study if samples is None or is_sheet else in_memory.with_samples(study, samples)
        )
        file = File.of(parquet.NAME, content)
        analysis = Analysis(Settings().replace(source={"study": file}), {file: content})
        analysis = analysis if is_named else with_paths(analysis, source=source)
        if not (is_named or genes) and study.expression.shape[1] <= MAX_GENES:
            genes = {"most_variable": MAX_GENES}
    return with_paths(analysis, genes={"pathways": (), **genes} if genes else {}, **settings)


def with_paths(analysis: Analysis, **changes: Any) -> Analysis:
    """As `Analysis.replace`, but a setting that takes a file may be given its path."""
    files = dict(analysis.files)

    def as_file(name: str, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [as_file(name, each) for each in value]
        if isinstance(value, dict):  # a further study, with files of its own
            return value | {key: as_file(key, value[key]) for key in value.keys() & _SOURCE_FILES}
        if not _is_path(name, value):
            return value
        path = Path(value).expanduser()
        files[file := File.of(path.name.encode("utf-8", "replace").decode(), path)] = path
        return file

    for stage, values in changes.items():
        if isinstance(values, dict) and isinstance(now := getattr(analysis.settings, stage, None), Frozen):
            taking = {name for name, field in type(now).model_fields.items() if _takes_file(field.annotation)}
            changes[stage] = values | {name: as_file(name, values[name]) for name in taking & values.keys()}
    return Analysis(analysis.settings.replace(**changes), files, analysis.cache)


def _takes_file(annotation: Any) -> bool:
    return annotation is File or any(map(_takes_file, get_args(annotation)))


def _is_path(name: str, value: object) -> bool:
    """Demos and accessions come first; `./GSE1` names a file of such a name."""
    if not isinstance(value, str):
        return isinstance(value, PathLike)
    if name in ("study", "confirm_in", "pool_with"):
        if value.strip().lower() in DEMOS or accession(value, "GSE", "GDS"):
            return False
        if value.isidentifier() and not Path(value).exists():
            kinds = f"a file, a GSE or GDS accession, or a demo ({', '.join(DEMOS)})"
            raise RobcovError(f"'{value}' is not {kinds}. Check the name.")
    return not (name == "platform" and accession(value, "GPL"))
