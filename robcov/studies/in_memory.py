"""A study from what a notebook holds: a DataFrame, an array, AnnData or a GEOparse object."""

import io
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from robcov.errors import RobcovError
from robcov.messages import listed
from robcov.studies import limits
from robcov.studies.formats.geo.soft import from_geoparse
from robcov.studies.formats.streams import DamagedFile, Input
from robcov.studies.formats.tables.orientation import are_genes
from robcov.studies.formats.tables.sample_sheets import Sheet, with_sheet
from robcov.studies.genes.annotation import named_by, symbols_and_ids
from robcov.studies.study import Study, check_sample_names

NAME = "your table"


def as_study(data: Any) -> Study:
    if isinstance(data, Study):
        return data
    if hasattr(data, "metadata") and hasattr(data, "geotype"):
        return from_geoparse(data)
    if hasattr(data, "obs") and hasattr(data, "var"):
        limits.check_shape(NAME, *data.shape)
        study = with_samples(_from_frame(data.to_df()), data.obs)
        columns = dict(enumerate(_texts(column) for _, column in data.var.items()))
        symbols, ids = symbols_and_ids(list(map(str, data.var)), columns)
        return named_by(study, symbols or study.expression.columns.tolist(), ids) if symbols or ids else study
    if sparse.issparse(data):
        limits.check_shape(NAME, *data.shape)
        data = data.toarray()
    if not isinstance(data, pd.DataFrame | np.ndarray) or data.ndim != 2:
        raise RobcovError(
            f"Cannot analyse a {type(data).__name__}. Give a table of samples × genes, AnnData, a Study, a "
            "GEOparse object, a path, an accession or a demo's name."
        )
    return _from_frame(pd.DataFrame(data))


def read_h5ad(file: Input) -> Study:
    """The matrix X of an AnnData file, with `obs` and `var`."""
    try:
        import anndata
        import h5py
    except ImportError:
        raise RobcovError(
            f"{file.name} is an h5ad file. To read it: pip install 'robcov[anndata]'."
        ) from None
    try:
        with h5py.File(io.BytesIO(file.read(limits.MAX_FILE_BYTES))) as stored, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about old versions and repeated names
            links: dict[str, Any] = {}
            stored.visititems_links(links.__setitem__)
            for name, link in links.items():
                _check_part(file.name, name, stored[name] if isinstance(link, h5py.HardLink) else None)
            if not {"X", "obs", "var"} <= set(stored):
                raise RobcovError(f"{file.name} is HDF5, but has no X, obs and var. Save it with AnnData.")
            limits.check_shape(file.name, *stored["X"].attrs.get("shape", getattr(stored["X"], "shape", ())))
            data = anndata.AnnData(
                **{part: anndata.io.read_elem(stored[part]) for part in ("X", "obs", "var")}
            )
    except RobcovError:
        raise
    except Exception:  # anndata has errors of its own, which it does not export
        raise DamagedFile.named(file.name, "it does not open as h5ad") from None
    return replace(
        as_study(data), name=file.name, title=file.name, notes=(f"Read the matrix X of {file.name}.",)
    )


def _check_part(file: str, name: str, part: Any) -> None:
    """HDF5 can point to other files on this machine, and can declare far more than it stores."""
    if part is None or getattr(part, "external", None) or getattr(part, "is_virtual", False):
        raise RobcovError(f"{file} keeps a part of itself elsewhere. Save it again with AnnData.")
    if name.split("/")[0] in ("X", "obs", "var"):
        limit = 8 * limits.MAX_VALUES if name.startswith("X") else limits.MAX_METADATA_BYTES
        limits.check_size(file, getattr(part, "nbytes", 0), limit, "unpacks to more than")


def with_samples(study: Study, samples: pd.DataFrame | pd.Series) -> Study:
    """Rows are matched to samples by the index, or by a column that holds their names."""
    sheet = pd.DataFrame(samples)
    rows = zip(map(str, sheet.index), *(_texts(column) for _, column in sheet.items()), strict=True)
    # Rows that are only counted, 0, 1, 2, may be in any order.
    by_index = set(map(str, sheet.index)) == set(study.samples.index) and not (
        isinstance(sheet.index, pd.RangeIndex) and "sample" in sheet
    )
    table = Sheet(
        "the samples", ["", *map(str, sheet.columns)], list(map(list, rows)), 0 if by_index else None
    )
    return with_sheet(study, table) if sheet.shape[1] else study


def _texts(column: pd.Series) -> list[str]:
    return ["" if pd.isna(cell) else str(cell) for cell in column.tolist()]


def _from_frame(frame: pd.DataFrame) -> Study:
    """Columns that do not hold numbers describe the samples."""
    limits.check_shape(NAME, *frame.shape)
    numbers = frame.select_dtypes("number")
    if numbers.empty:
        raise RobcovError(
            f"The table has no columns of numbers ({listed(frame.columns)}). Give samples × genes."
        )
    names = pd.Index(list(map(str, frame.index)), name="sample")
    check_sample_names(NAME, names.tolist())
    # Positions must not pass for Entrez ids.
    genes = [
        f"x{name}" if isinstance(frame.columns, pd.RangeIndex) else str(name) for name in numbers.columns
    ]
    expression = pd.DataFrame(numbers.to_numpy(np.float64, na_value=np.nan), names, genes)
    study = with_samples(
        Study(NAME, expression, pd.DataFrame(index=names)), frame.select_dtypes(exclude="number")
    )
    return named_by(study, genes) if are_genes(genes) else study
