"""analysis.toml: an analysis as text, and back. Reading it opens nothing that it names."""

import hashlib
import os
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import Field

from robcov.errors import RobcovError
from robcov.messages import brief
from robcov.networks.analysis import Analysis
from robcov.networks.genes.gene_choice import has_module
from robcov.settings import File, Settings
from robcov.settings.base import Frozen
from robcov.settings.view import View
from robcov.studies.formats import parquet
from robcov.version import __version__

FORMAT = 2
MAX_BYTES = 2_000_000
MAX_DOTS = 100  # in one line; tomllib's time grows with the square of a key's depth
HEADER = "# A robcov analysis. Repeat it with `robcov run analysis.toml`, or open it in the dashboard.\n"


class Input(Frozen):
    file: File
    paths: tuple[str, ...] = ()
    """Where the file was: from the folder of analysis.toml, and in full."""


class Record(Frozen):
    """What the analysis met and gave when it was saved."""

    robcov: str = ""
    study_checksum: str = ""
    edges_checksum: str = ""
    modules_checksum: str = ""
    inputs: tuple[Input, ...] = Field(default=(), max_length=20)

    @property
    def is_of_modules_alone(self) -> bool:
        return bool(self.modules_checksum and not self.edges_checksum)


class SavedAnalysis(Frozen):
    settings: Settings
    view: View = View()
    record: Record = Record()

    def study_change(self, analysis: Analysis) -> str | None:
        """A sentence if the study is not the saved one, as when GEO has revised it."""
        if self.record.study_checksum in ("", analysis.study.digest):
            return None
        return f"The study {brief(analysis.study.name)} has changed since the analysis was saved."

    def is_repeated_by(self, analysis: Analysis) -> bool:
        record = self.record
        if record.modules_checksum and record.modules_checksum != modules_checksum(analysis):
            return False
        return record.is_of_modules_alone or record.edges_checksum == edges_checksum(analysis)

    def verdict(self, analysis: Analysis) -> str:
        saved = {"connections": self.record.edges_checksum, "modules": self.record.modules_checksum}
        if not (results := " and ".join(filter(saved.get, saved))):
            return "The file holds no record of its connections to compare with."
        if self.is_repeated_by(analysis):
            return f"The {results} are the same as when the analysis was saved."
        return (
            f"The {results} differ from the saved ones: an input, a setting or robcov has changed "
            f"(saved by {brief(self.record.robcov)}, this is {__version__})."
        )


def edges_checksum(analysis: Analysis) -> str:
    edges = sorted(analysis.edges[["method", "gene_a", "gene_b"]].to_numpy().tolist())
    return hashlib.sha256("\n".join(map("\t".join, edges)).encode()).hexdigest()


def modules_checksum(analysis: Analysis) -> str:
    return hashlib.sha256(analysis.modules.labels.to_csv(lineterminator="\n").encode()).hexdigest()


def analysis_toml(
    analysis: Analysis, folder: Path | None = None, view: View | None = None, *, networks: bool = True
) -> bytes:
    """The pathways are written out gene by gene, since databases change. `folder` is where the file goes.

    Without `networks` it saves the modules alone.
    """
    with_modules = not networks or has_module(analysis)
    inputs = []
    for file in analysis.settings.files:
        content = analysis.files[file]
        inputs.append(Input(file=file, paths=_paths(content, folder) if isinstance(content, Path) else ()))
    record = Record(
        robcov=__version__,
        study_checksum=analysis.study.digest,
        edges_checksum=edges_checksum(analysis) if networks else "",
        modules_checksum=modules_checksum(analysis) if with_modules else "",
        inputs=tuple(inputs),
    )
    settings = analysis.settings.replace(genes={"pathways": analysis.gene_sets} if networks else {})
    if not with_modules:  # which the files of gene sets name
        settings = settings.replace(genes={"gene_sets": None})
    values = settings.model_dump(exclude_none=True)
    values |= {"view": (view or View()).model_dump(exclude_none=True), "record": record.model_dump()}
    return (HEADER + tomli_w.dumps({"format": FORMAT, **values})).encode()


def held_tables(analysis: Analysis) -> dict[File, bytes]:
    """A study that came from memory has no other home, so it is saved beside analysis.toml."""
    contents = {file: analysis.files[file] for file in analysis.settings.files if file.name == parquet.NAME}
    return {file: content for file, content in contents.items() if isinstance(content, bytes)}


def _paths(path: Path, folder: Path | None) -> tuple[str, ...]:
    paths = [path.resolve()]
    if folder is not None:
        with suppress(ValueError):  # on another drive
            paths.insert(0, Path(os.path.relpath(path.resolve(), folder.resolve())))
    return tuple(each.as_posix().encode("utf-8", "replace").decode() for each in paths)


def parse_analysis(content: bytes, name: str = "analysis.toml") -> SavedAnalysis:
    name, remedy = brief(name), "Give the analysis.toml that robcov saved."
    if len(content) > MAX_BYTES or any(line.count(b".") > MAX_DOTS for line in content.split(b"\n")):
        raise RobcovError(f"{name} is beyond the limits of a saved analysis ({MAX_BYTES:,} bytes). {remedy}")
    try:
        values = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise RobcovError(f"{name} is not a TOML file: {brief(error)}. {remedy}") from None
    number = values.pop("format", None)
    if type(number) is not int or number < 1:
        raise RobcovError(f"{name} is not a saved analysis: it has no format number. {remedy}")
    if number > FORMAT:
        raise RobcovError(f"{name} has a newer format than this robcov reads ({FORMAT}). Update robcov.")
    # Defaults must not stand in for these, or a cut-off file would give the demo's network.
    if not all(isinstance(values.get(stage), dict) for stage in ("source", "genes", "tuning")):
        raise RobcovError(f"{name} is incomplete: it needs [source], [genes] and [tuning]. {remedy}")
    if number < 2:
        _from_format_1(values)
    try:
        record, view = Record.checked(values.pop("record", {})), View.checked(values.pop("view", {}))
        return SavedAnalysis(settings=Settings.checked(values), view=view, record=record)
    except RobcovError as error:
        raise RobcovError(f"{name} has a wrong entry, {brief(error).rstrip('.')}. Correct it.") from None


def _from_format_1(values: dict[str, Any]) -> None:
    if isinstance(values.get("pilot"), dict):
        values["pilot"].pop("rank_scale", None)  # it changed no network
    values.setdefault("methods", ["sample", "huber"])
    if isinstance(preparation := values.setdefault("preparation", {}), dict):
        preparation["correct"] = False
        if preparation.get("background") == "keep":
            preparation["background"] = (
                "auto"  # the same while the correction is off, and right once it is on
            )
    if isinstance(values["source"].get("study"), dict):
        values["source"]["sample_columns"] = ["*"]  # a saved analysis must not stop to ask
