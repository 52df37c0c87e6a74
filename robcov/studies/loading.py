"""From a demo's name, an accession or files to a study whose rows have genes."""

from collections.abc import Sequence
from os import PathLike
from typing import Literal

from robcov.settings import File, Files, Source
from robcov.studies.demos import DEMOS, read_demo
from robcov.studies.formats.streams import Input, given
from robcov.studies.remote import geo
from robcov.studies.study import Study

AnyPath = str | PathLike[str]


def load_study(source: Source, files: Files | None = None) -> Study:
    """The study that settings describe. Their text is a demo's name or an accession, never a path.

    Parameters
    ----------
    source : Source
    files : dict of File to Path or bytes, default=None

    Examples
    --------
    >>> robcov.studies.load_study(robcov.settings.Source()).name
    'flu_blood'
    """
    if isinstance(source.study, str) and source.study in DEMOS and source.sample_sheet is None:
        return read_demo(source.study)
    from robcov.studies.assembly import assemble  # the readers would slow the first screen

    study = given(source.study, files) if isinstance(source.study, File) else source.study
    platform = given(source.platform, files) if isinstance(source.platform, File) else source.platform
    sheet = given(source.sample_sheet, files) if source.sample_sheet else None
    return assemble(study, platform, sheet, source, online=True)


def read_study(
    path: AnyPath,
    platform: AnyPath | None = None,
    *,
    sample_sheet: AnyPath | None = None,
    genes_in: Literal["auto", "rows", "columns"] = "auto",
    gene_column: str | None = None,
    sample_columns: str | Sequence[str] = (),
) -> Study:
    """Read a series matrix, family SOFT or DataSet file, a table as text or a workbook, GCT or h5ad.

    Parameters
    ----------
    path : path
    platform : path or str, default=None
        A file that names each probe's gene, or an accession such as "GPL96". An accession picks among a
        family's platforms, and is fetched if the genes are not named otherwise.
    sample_sheet : path, default=None
    genes_in : {"auto", "rows", "columns"}, default="auto"
    gene_column : str, default=None
        The heading of a table's column that names the genes.
    sample_columns : str or sequence of str, default=()
        A table's samples, by their headings, patterns such as "*_TPM", or ranges such as "first..last".

    Examples
    --------
    >>> pd.DataFrame(X).add_prefix("gene").to_csv("table.csv", index_label="sample")
    >>> robcov.read_study("table.csv").expression.shape
    (100, 10)
    """
    from robcov.studies.assembly import assemble

    sheet = Input.at(sample_sheet) if sample_sheet else None
    columns = [sample_columns] if isinstance(sample_columns, str) else list(sample_columns)
    layout = Source().replace(genes_in=genes_in, gene_column=gene_column, sample_columns=columns)
    return assemble(Input.at(path), _platform(platform), sheet, layout, online=False)


def fetch_study(
    accession: str, platform: AnyPath | None = None, *, sample_sheet: AnyPath | None = None
) -> Study:
    """Fetch a GEO series (GSE) or DataSet (GDS) with its platform's annotation, through the cache.

    Parameters
    ----------
    accession : str
    platform, sample_sheet : default=None
        As in `read_study`.

    Examples
    --------
    >>> robcov.fetch_study("bladder").expression.shape[0]  # or "GSE55235"
    57
    """
    from robcov.studies.assembly import assemble

    sheet = Input.at(sample_sheet) if sample_sheet else None
    return assemble(accession, _platform(platform), sheet, Source(), online=True)


def _platform(platform: AnyPath | None) -> str | Input | None:
    if not platform:
        return None
    return platform if isinstance(platform, str) and geo.accession(platform, "GPL") else Input.at(platform)
