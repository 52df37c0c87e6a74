"""A study from what a notebook holds: a DataFrame, an array, AnnData or a GEOparse object."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from robcov.errors import RobcovError
from robcov.messages import listed
from robcov.studies import limits
from robcov.studies.formats.geo.soft import from_geoparse
from robcov.studies.formats.tables.orientation import are_genes
from robcov.studies.formats.tables.sample_sheets import with_sheet
from robcov.studies.genes.annotation import heading, named_by, symbols_and_ids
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
        symbols, ids = symbols_and_ids(
            {heading(str(name)): _texts(column) for name, column in data.var.items()}
        )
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


def with_samples(study: Study, samples: pd.DataFrame | pd.Series) -> Study:
    """Rows are matched to samples by the index, or by a column that holds their names."""
    sheet = pd.DataFrame(samples)
    rows = zip(map(str, sheet.index), *(_texts(column) for _, column in sheet.items()), strict=True)
    return (
        with_sheet(study, "the samples", ["", *map(str, sheet.columns)], list(map(list, rows)))
        if sheet.shape[1]
        else study
    )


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
