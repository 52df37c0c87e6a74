"""GEO's SOFT files: a family of samples, a curated DataSet, or a platform.

GEOparse reads each record's fields. The tables are streamed here, because GEOparse holds several copies of
them, lets a stray quote swallow rows, and does not notice a file that is cut off.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from GEOparse.GEOparse import parse_metadata

from robcov.errors import RobcovError
from robcov.messages import brief
from robcov.studies import limits
from robcov.studies.formats.geo.lines import Lines, tab_cells
from robcov.studies.formats.geo.table import read_table
from robcov.studies.formats.metadata import (
    Record,
    check_expression,
    declared_count,
    first,
    sample_table,
    series_study,
)
from robcov.studies.formats.parser import LABEL, SKIP
from robcov.studies.formats.streams import DamagedFile, Input
from robcov.studies.formats.values import ParsedRows
from robcov.studies.genes.annotation import Platform, annotated, gene_columns
from robcov.studies.genes.platforms import platform_from_rows
from robcov.studies.study import SeveralPlatforms, Study, check_sample_names


@dataclass(frozen=True)
class _Entity:
    """One ^ record. If it has a `header`, the rows of its table are next in the file."""

    kind: str
    name: str
    fields: Record
    header: list[str]
    marked: bool


def _entities(lines: Lines) -> Iterator[_Entity]:
    """Whoever takes an entity may read its table; rows that are left unread are skipped."""
    kind, name, in_table, count = "", "", False, 0
    fields: list[str] = []
    for line in lines:
        start = line[:40].lower().rstrip()
        marked = start.startswith("!") and start.endswith("table_begin")
        if line.startswith("^"):
            if in_table:
                break
            count += 1
            limits.check_shape(lines.name, count // 2, 0)
            if kind:
                yield _Entity(kind, name, parse_metadata(fields), [], marked=False)
            kind, _, name = (part.strip() for part in line[1:].partition("="))
            kind, fields = kind.lower(), []
        elif start.startswith("!") and start.endswith("table_end"):
            in_table = False
        elif kind and (marked or start.startswith("id_ref\t")):
            header = tab_cells((next(lines, "") if marked else line).rstrip())
            yield _Entity(kind, name, parse_metadata(fields), header, marked)
            lines.skip_rows()
            kind, in_table = "", marked
        elif line.startswith("!") and not start.startswith("!platform_s"):  # which list every use of it
            fields.append(line)
    if in_table:
        raise DamagedFile.named(lines.name, f"the table of {brief(name) or 'the platform'} has no end")
    if kind:
        yield _Entity(kind, name, parse_metadata(fields), [], marked=False)


def _platform(entity: _Entity, lines: Lines) -> Platform | None:
    rows = lines.rows()
    return platform_from_rows(
        lines.name, entity.name or first(entity.fields, "platform"), entity.header, rows
    )


def read_soft_platform(file: Input, wanted: str = "") -> Platform | None:
    """The platform called `wanted`, or else the file's first. None if its table names no genes."""
    found = None
    with file.open() as stream:
        lines = Lines(file.name, stream)
        for entity in _entities(lines):
            if entity.kind in ("platform", "annotation"):
                if not entity.header and declared_count(entity.fields, "data_row_count"):
                    raise DamagedFile.named(file.name, "it ends before its table")
                if entity.header and (found is None or entity.name == wanted):
                    found = _platform(entity, lines)
    return found


def read_soft(file: Input, platform: str = "") -> Study:
    """A DataSet, or a family's samples on one platform, which `platform` names if there are several."""
    series: Record = {}
    dataset: Record = {}
    subsets: list[Record] = []
    platforms: dict[str, Platform | None] = {}
    family, study, name = _Family(file.name), None, file.name
    with file.open() as stream:
        lines = Lines(file.name, stream)
        for entity in _entities(lines):
            if entity.kind == "series":
                series = {"geo_accession": [entity.name], **entity.fields}
                name = brief(entity.name)
                check_expression(file.name, series, ())
                if not platform and len(choices := sorted(set(series.get("platform_id", ())))) > 1:
                    raise SeveralPlatforms(name, tuple(choices))
            elif entity.kind == "platform" and entity.header and platform in ("", entity.name):
                platforms[entity.name] = _platform(entity, lines)
            elif entity.kind == "sample":
                family.add(entity, lines, platform)
            elif entity.kind == "subset":
                subsets.append(entity.fields)
            elif entity.kind == "dataset":
                dataset |= entity.fields
                if entity.header:
                    study = _dataset(entity, dataset, subsets, lines)
    if dataset and study is None:
        raise DamagedFile.named(file.name, "it ends before its table")
    if study is not None:
        return study
    family.check(name, series, platform)
    study = series_study(file.name, series, family.samples, family.expression())
    table = platforms.get(study.platform)
    return annotated(study, table) if table and study.expression.shape[1] else study


class _Family:
    """The samples of a family file. Samples that list the same probes share one copy of that list."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.samples: dict[str, Record] = {}
        self._platforms: dict[str, str] = {}
        self._columns: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        self._rows: dict[tuple[str, int], int] = {}
        self._unfinished = False
        self._labels, self._positions = b"", np.empty(0, dtype=np.int32)

    def add(self, entity: _Entity, lines: Lines, platform: str) -> None:
        if entity.name in self._platforms:
            check_sample_names(self.file, [entity.name] * 2)
        self._platforms[entity.name] = own = first(entity.fields, "platform_id")
        limits.check_shape(self.file, len(self._platforms), 0)
        declared = declared_count(entity.fields, "data_row_count")
        if not entity.header and declared:
            raise DamagedFile.named(self.file, f"{brief(entity.name)} has lost its table")
        self._unfinished = not entity.header and "data_row_count" not in entity.fields
        if platform not in ("", own):
            return
        self.samples[entity.name] = entity.fields
        names = [name.upper() for name in entity.header]
        if "VALUE" in names[1:]:
            slots = [LABEL, *(0 if at == names.index("VALUE", 1) else SKIP for at in range(1, len(names)))]
            table = read_table(lines, entity.header, slots, declared, ragged=True)
            self._columns[entity.name] = self._place(table), table.values[:, 0]
            limits.check_shape(self.file, len(self.samples), len(self._rows))

    def _place(self, table: ParsedRows) -> np.ndarray:
        """Where each row belongs. A repeated probe is matched with the same repeat in other samples."""
        if table.labels != self._labels:
            probes = pd.Series(table.label_columns(1)[0], dtype=object)
            keys = zip(probes, probes.groupby(probes, sort=False).cumcount(), strict=True)
            self._labels = table.labels
            self._positions = np.array(
                [self._rows.setdefault(key, len(self._rows)) for key in keys], np.int32
            )
        return self._positions

    def check(self, name: str, series: Record, platform: str) -> None:
        choices = tuple(sorted(set(self._platforms.values()) - {""}))
        if not self._platforms:
            raise RobcovError(
                f"{self.file} has no samples. Use a series matrix, or a family SOFT file with samples."
            )
        if not series and len(self._platforms) == 1:
            raise RobcovError(f"{self.file} holds a single sample. Use its series (GSE…) instead.")
        if absent := set(series.get("sample_id", ())) - self._platforms.keys():
            raise DamagedFile.named(self.file, f"it lacks {len(absent):,} of the samples that it lists")
        if self._columns and self._unfinished:
            raise DamagedFile.named(self.file, "it ends inside a sample")
        if not self.samples or (len(choices) > 1 and not platform):
            raise SeveralPlatforms(name, choices, platform)
        check_expression(self.file, series, self.samples.values())

    def expression(self) -> pd.DataFrame:
        limits.check_shape(self.file, len(self.samples), len(self._rows))
        values = np.empty((len(self.samples), len(self._rows)))
        for row, name in zip(values, self.samples, strict=True):
            row[:] = np.nan
            if name in self._columns:
                positions, column = self._columns.pop(name)
                row[positions] = column
        return pd.DataFrame(values, list(self.samples), [probe for probe, _ in self._rows], copy=False)


def _dataset(entity: _Entity, fields: Record, subsets: list[Record], lines: Lines) -> Study:
    file, header = lines.name, entity.header
    check_expression(file, fields, [{"type": fields.get("sample_type", [])}])
    names = [name for name in header[1:] if name.upper().startswith("GSM")]
    if not names:
        raise DamagedFile.named(file, "its table has no samples")
    check_sample_names(file, names)
    labelled, slot = sorted({0, *gene_columns(header)}), {name: at for at, name in enumerate(names)}
    slots = [LABEL if at in labelled else slot.get(name, SKIP) for at, name in enumerate(header)]
    declared = declared_count(fields, "feature_count", "maximum_probes")
    table = read_table(lines, header, slots, declared, ragged=len(header) > len(names) + 2)
    if not entity.marked and len(table.values) < declared:
        raise DamagedFile.named(file, f"it has {len(table.values):,} of its {declared:,} rows")

    pairs: dict[str, list[tuple[str, str]]] = {name: [] for name in names}
    for subset in subsets:
        for name in first(subset, "sample_id").replace(" ", "").split(","):
            pairs.get(name, []).append((first(subset, "type") or "subset", first(subset, "description")))
    samples, labels = sample_table(file, pairs), table.label_columns(len(labelled))
    study = Study(
        name=brief(entity.name) or file,
        expression=pd.DataFrame(table.values.T, samples.index, labels[0], copy=False),
        samples=samples,
        title=first(fields, "title"),
        description=first(fields, "description"),
        organism=first(fields, "sample_organism", "organism"),
        platform=brief(first(fields, "platform")),
        assay="array",
    )
    # Where a probe has no gene, old DataSets repeat its number, which is no Entrez id.
    rows = (
        [probe, *("" if cell == probe and cell.isdigit() else cell for cell in rest)]
        for probe, *rest in zip(*labels, strict=True)
    )
    genes = platform_from_rows(file, study.platform, [header[at] for at in labelled], rows)
    return annotated(study, genes) if genes else study


def from_geoparse(record: Any) -> Study:
    """A series or DataSet that GEOparse has loaded. It is written out again for our own reader."""
    text = io.StringIO()
    record.to_soft(text)
    for name, platform in getattr(record, "gpls", {}).items():  # GEOparse writes these under a wrong heading
        table = platform.table.to_csv(sep="\t", index=False)
        text.write(f"\n^PLATFORM = {name}\n!platform_table_begin\n{table}!platform_table_end")
    return read_soft(Input(brief(record.name), f"{text.getvalue()}\n".encode()))
