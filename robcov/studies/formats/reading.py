"""A study or a platform from a file of any kind, which its content tells."""

import re
from typing import Literal

from robcov.errors import RobcovError
from robcov.settings import Source
from robcov.studies.formats import parquet
from robcov.studies.formats.geo.series_matrix import read_series_matrix
from robcov.studies.formats.geo.soft import read_soft, read_soft_platform
from robcov.studies.formats.streams import Input, is_web_page
from robcov.studies.formats.tables.expression import read_own_table
from robcov.studies.formats.tables.rows import open_grid
from robcov.studies.formats.tables.sample_sheets import Sheet, read_sheet
from robcov.studies.genes.annotation import Platform, self_annotated
from robcov.studies.genes.platforms import platform_from_rows
from robcov.studies.in_memory import read_h5ad
from robcov.studies.study import Study

Kind = Literal["series matrix", "soft", "platform", "parquet", "h5ad", "table"]
_XML = "XML, which robcov does not read. Give a series matrix, a SOFT file, or a table in CSV or xlsx"


def kind_of(file: Input) -> Kind:
    head = file.head()
    if is_web_page(head):
        raise RobcovError(f"{file.name} is a web page, not data. Download the file itself.")
    start = head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if start.startswith((b"<?xml", b"<pathway")):
        what = "a KEGG map, not a table. Give it as the gene sets" if b"<pathway" in start else _XML
        raise RobcovError(f"{file.name} is {what}.")
    if head.startswith(b"\x89HDF"):
        return "h5ad"
    if start.startswith((b"!series_", b"!sample_")):
        return "series matrix"
    if start.startswith(b"^"):
        entity = re.search(rb"(?m)^\^(?!database)(\w+)", start)
        return "platform" if entity and entity[1] in (b"platform", b"annotation") else "soft"
    return "parquet" if head.startswith(parquet.MAGIC) else "table"


def read_file(
    file: Input, platform: str = "", layout: Source | None = None, sheet: Sheet | None = None
) -> Study:
    """The study as the file has it: perhaps with no values, or with no genes for its probes."""
    match kind_of(file):
        case "series matrix":
            return self_annotated(read_series_matrix(file))
        case "soft":
            return self_annotated(read_soft(file, platform))
        case "parquet":
            return parquet.read_parquet(file)
        case "h5ad":
            return read_h5ad(file)
        case "platform":
            raise RobcovError(f"{file.name} describes a platform, not a study. Give it as the platform.")
    return read_own_table(file, layout or Source(), sheet)


def read_platform(file: Input, wanted: str = "") -> Platform:
    if kind_of(file) == "table":
        with open_grid(file) as grid:
            platform = platform_from_rows(file.name, "", grid.header, grid.rows())
    else:
        platform = read_soft_platform(file, wanted)
    if platform is None:
        raise RobcovError(
            f"{file.name} names no genes for its probes. Give a table with the columns ID and Gene Symbol as "
            "the platform."
        )
    return platform


def read_sample_sheet(file: Input) -> Sheet:
    """The sheet is a table, or the GEO file that describes the samples."""
    if kind_of(file) == "table":
        return read_sheet(file)
    table = read_file(file).samples.astype(object).fillna("")
    rows = [list(row) for row in table.itertuples(name=None)]
    return Sheet(file.name, ["accession", *table.columns], rows)
