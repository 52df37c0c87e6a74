"""GEO's series matrix: lines that describe the series and its samples, then one table."""

import pandas as pd

from robcov.studies import limits
from robcov.studies.formats.geo.lines import Lines, tab_cells
from robcov.studies.formats.geo.table import read_table
from robcov.studies.formats.metadata import Record, check_expression, declared_count, series_study
from robcov.studies.formats.parser import LABEL
from robcov.studies.formats.streams import DamagedFile, Input
from robcov.studies.study import Study, check_sample_names


def read_series_matrix(file: Input) -> Study:
    with file.open() as stream:
        lines = Lines(file.name, stream)
        series: Record = {}
        sample_lines = []
        for line in lines:
            field, *values = tab_cells(line.rstrip())
            kind, _, field = field.lower().partition("_")
            if field == "matrix_table_begin":
                break
            if kind == "!series":
                series.setdefault(field, []).extend(filter(None, values))
            elif kind == "!sample":
                sample_lines.append((field, values))
        header = tab_cells(next(lines, "").rstrip())
        if len(header) < 2:
            raise DamagedFile.named(file.name, "it ends before its table")
        check_sample_names(file.name, header[1:])
        samples = _sample_records(file.name, header[1:], sample_lines)
        check_expression(file.name, series, samples.values())
        declared = max(declared_count(sample, "data_row_count") for sample in samples.values())
        table = read_table(lines, header, [LABEL, *range(len(samples))], declared)
        if not next(lines, "").lower().startswith("!series_matrix_table_end"):
            raise DamagedFile.named(file.name, "its table has no end")
        lines.finish()
    [rows] = table.label_columns(1)
    return series_study(
        file.name, series, samples, pd.DataFrame(table.values.T, list(samples), rows, copy=False)
    )


def _sample_records(file: str, names: list[str], lines: list[tuple[str, list[str]]]) -> dict[str, Record]:
    """Each column's fields, matched by accession in case the table's columns were moved or removed."""
    limits.check_shape(file, len(names), 0)
    described = next((values for field, values in lines if field == "geo_accession"), names)
    records: dict[str, Record] = {name: {} for name in names}
    for field, values in lines:
        for name, value in zip(described, values, strict=False):
            if value and name in records:
                records[name].setdefault(field, []).append(value)
    return records
