"""A study as one Parquet file: a column of numbers for each sample, and all else as JSON in its metadata.

Data from memory take this form, so that they are known by a checksum, cached and saved as any file is.
"""

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from robcov.errors import RobcovError
from robcov.studies import limits
from robcov.studies.formats.streams import DamagedFile, Input
from robcov.studies.study import Study, check_sample_names

NAME, MAGIC = "study.parquet", b"PAR1"
_TEXTS = ("name", "title", "description", "organism", "platform", "assay", "subject")


def to_parquet(study: Study) -> bytes:
    about: dict[str, Any] = {name: getattr(study, name) for name in _TEXTS}
    about |= {
        "notes": study.notes,
        "rows": study.expression.columns.tolist(),
        "samples": study.samples.astype(object).fillna("").to_dict("list"),
    }
    about["annotation"] = None if study.annotation is None else study.annotation.to_dict("list")
    table = pa.table(
        list(study.expression.to_numpy()),
        study.samples.index.tolist(),
        metadata={"robcov": json.dumps(about)},
    )
    content = pa.BufferOutputStream()
    pq.write_table(table, content, compression="none", use_dictionary=False, write_statistics=False)
    return content.getvalue().to_pybytes()


def read_parquet(file: Input) -> Study:
    try:
        with file.raw() as raw, pq.ParquetFile(raw) as stored:
            schema, n_rows = stored.schema_arrow, stored.metadata.num_rows
            if b"robcov" not in (schema.metadata or {}) or set(schema.types) != {pa.float64()}:
                raise RobcovError(f"{file.name} is a Parquet file that robcov did not write. Save it as CSV.")
            limits.check_shape(file.name, len(schema), n_rows)
            check_sample_names(file.name, schema.names)
            values, about = (
                np.array([each.to_numpy() for each in stored.read().columns]),
                json.loads(schema.metadata[b"robcov"]),
            )
        names, rows = pd.Index(schema.names, name="sample"), pd.Index(about["rows"])
        samples = pd.DataFrame(about["samples"], names, dtype=str)
        annotation = (
            about["annotation"] and pd.DataFrame(about["annotation"], rows, dtype=str)[["symbol", "id"]]
        )
        texts = {name: about[name] for name in _TEXTS}
        expression = pd.DataFrame(values, names, rows, copy=False)
        return Study(
            expression=expression,
            samples=samples.mask(samples == ""),
            annotation=annotation,
            notes=tuple(about["notes"]),
            **texts,
        )
    except RobcovError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError):
        raise DamagedFile.named(file.name, "it does not open as robcov's Parquet file") from None
