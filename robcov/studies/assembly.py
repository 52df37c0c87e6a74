"""Putting a study together from its values, its platform and its sample sheet."""

import re
from dataclasses import replace

from robcov.errors import RobcovError
from robcov.messages import brief, counted
from robcov.settings import Source
from robcov.studies.demos import DEMOS, read_demo
from robcov.studies.formats.reading import read_file, read_platform, read_sample_sheet
from robcov.studies.formats.streams import Input, digest
from robcov.studies.formats.tables.expression import read_own_table
from robcov.studies.formats.tables.sample_sheets import Sheet, with_sheet
from robcov.studies.genes.annotation import annotated
from robcov.studies.remote import geo
from robcov.studies.remote.downloads import NotFound, Unavailable
from robcov.studies.study import SeveralPlatforms, Study


def assemble(
    source: str | Input, platform: str | Input | None, sheet: Input | None, layout: Source, *, online: bool
) -> Study:
    """If `online`, a platform that is needed and not given is fetched."""
    table = platform if isinstance(platform, Input) else None
    chosen = geo.platform_accession(platform) if isinstance(platform, str) and platform else ""
    read: list[Input] = []
    described = read_sample_sheet(sheet) if sheet else None
    if isinstance(source, str) and source.strip().lower() in DEMOS:
        study = read_demo(source.strip().lower())
    else:
        try:
            study, read = _values(source, chosen, layout, described)
        except SeveralPlatforms as several:
            # A platform's file says which one it is, in its first lines or in its name.
            start = f"{table.head()[:1000].decode('ascii', 'replace')} {table.name}" if table else ""
            if not (named := [name for name in re.findall(r"GPL\d+", start) if name in several.choices]):
                raise
            study, read = _values(source, named[0], layout, described)
        if chosen and study.platform and chosen != study.platform:
            raise RobcovError(
                f"{study.name} was measured on {study.platform}, not {chosen}. Leave the platform out."
            )
        wanted = geo.accession(chosen or study.platform, "GPL")
        if table is None and wanted and study.annotation is None and (online or chosen):
            table = _fetch_platform(study, wanted)
        elif table is None and wanted and isinstance(source, str) and study.name.startswith("GDS"):
            # A DataSet names only one gene for each probe; the platform tells which probes fit several.
            try:
                table = geo.fetch_platform(wanted)
            except NotFound:
                pass
            except Unavailable:
                lack = f"GEO did not send the table of {wanted}, so probes that fit several genes are kept."
                study = replace(study, warnings=(*study.warnings, lack))
        if table:
            study = annotated(study, read_platform(table, study.platform))
            read.append(table)
    if sheet and described:
        study = with_sheet(study, described)
        read.append(sheet)
    return replace(study, digest=digest(*read, start=study.digest))


def _values(
    source: str | Input, platform: str, layout: Source, sheet: Sheet | None
) -> tuple[Study, list[Input]]:
    if isinstance(source, Input):
        file, series = source, None
    elif series := geo.accession(source, "GSE"):
        file = geo.fetch_series(series, platform)
    elif dataset := geo.accession(source, "GDS"):
        file = geo.fetch_dataset(dataset)
    else:
        raise RobcovError(
            f"'{brief(source)}' is not a study. Give a GEO accession such as GSE20129 or GDS507, a "
            f"file, or a demo: {', '.join(DEMOS)}."
        )
    study = read_file(file, platform, layout, sheet)
    if study.expression.shape[1]:
        return study, [file]
    if study.assay != "sequencing":
        raise RobcovError(f"{file.name} holds no values. Use a table from the series' supplementary files.")
    if series:
        return _with_counts(study, series, file)
    raise RobcovError(
        f"{file.name} describes an RNA-seq series and holds no values. Give its accession, to use NCBI's "
        "counts, or give a table of counts as the study and this file as its sample sheet."
    )


def _with_counts(study: Study, series: str, matrix: Input) -> tuple[Study, list[Input]]:
    remedy = (
        "Upload a table of counts from its supplementary files, and its series matrix as the sample sheet: "
        f"https://www.ncbi.nlm.nih.gov/geo/query/acc.cgi?acc={series}"
    )
    lacking = RobcovError(f"{series} is an RNA-seq series for which NCBI offers no counts. {remedy}")
    if study.organism not in ("Homo sapiens", ""):
        raise RobcovError(f"{series} is an RNA-seq series, and robcov fetches only human counts. {remedy}")
    try:
        file = geo.counts(series).get()
    except NotFound:
        raise lacking from None
    except Unavailable as error:
        raise Unavailable(f"{error} If NCBI has no counts for this RNA-seq series: {remedy}") from None
    counts = read_own_table(file, Source(genes_in="rows", sample_columns=("GSM*",)))
    names = study.samples.index.intersection(counts.samples.index, sort=False)
    if names.empty:
        raise lacking
    note = f"Used NCBI's counts, which cover {len(names):,} of the {counted(len(study.samples), 'sample')}."
    return replace(
        study,
        expression=counts.expression.loc[names],
        samples=study.samples.loc[names],
        annotation=counts.annotation,
        notes=(*study.notes, note),
    ), [matrix, file]


def _fetch_platform(study: Study, platform: str) -> Input:
    try:
        return geo.fetch_platform(platform)
    except Unavailable as error:
        raise Unavailable(
            f"The genes of {study.name}'s probes are in the table of {platform}. {error} Then give "
            "that file as the platform."
        ) from None
