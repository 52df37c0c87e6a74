"""The demo studies, and the other data that ship with robcov."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from robcov.studies.study import Study

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it beside the package.
FOLDER = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


@dataclass(frozen=True)
class Demo:
    title: str
    description: str
    subject: str | None
    group: str
    credit: str
    decimals: int = 4
    second_cohort: str | None = None


DEMOS = {
    "flu_blood": Demo(
        title="Blood after influenza infection",
        description="Healthy volunteers were given H3N2 influenza, and their blood was sampled about twice "
        "a day. Roughly half of them fell ill. The 252 arrays come from 17 subjects.",
        subject="subject",
        group="condition",
        credit="Huang et al. (2011), GEO GSE30550, from Bioconductor's qusage package.",
    ),
    "bladder": Demo(
        title="Bladder cancer",
        description="Bladder tumours, biopsies and normal tissue on 57 arrays, processed in five batches.",
        subject=None,
        group="cancer",
        credit="Dyrskjøt et al. (2004), GEO GSE3167, from Bioconductor's bladderbatch package.",
    ),
    "synovium": Demo(
        title="Synovium in arthritis",
        description="The lining of 30 joints: ten healthy, ten with osteoarthritis (which the study spells "
        "in two ways) and ten with rheumatoid arthritis. A second cohort comes with it.",
        subject=None,
        group="disease state",
        credit="Woetzel et al. (2014), GEO GSE55235.",
        decimals=1,
        second_cohort="synovium_jena",
    ),
    "synovium_jena": Demo(
        title="Synovium, Jena cohort",
        description="The lining of 33 joints, collected in Jena: ten healthy, ten with osteoarthritis and "
        "thirteen with rheumatoid arthritis.",
        subject=None,
        group="disease state",
        credit="Woetzel et al. (2014), GEO GSE55457.",
        decimals=1,
        second_cohort="synovium",
    ),
}


def bundled_table(name: str, columns: list[str] | None = None) -> pa.Table:
    with pq.ParquetFile(FOLDER / f"{name}.parquet") as file:
        return file.read(columns, use_threads=False)


def read_demo(name: str) -> Study:
    demo, table = DEMOS[name], bundled_table(name)
    samples = pd.read_csv(FOLDER / f"{name}.samples.tsv", sep="\t", dtype=str, index_col="sample")
    stored = np.array([table[sample].to_numpy() for sample in samples.index], dtype="<i4")
    rows = pd.Index(table["row"].to_pylist())
    return Study(
        name=name,
        expression=pd.DataFrame(stored / 10**demo.decimals, samples.index, rows, copy=False),
        samples=samples,
        annotation=pd.DataFrame({column: table[column].to_pylist() for column in ("symbol", "id")}, rows),
        title=demo.title,
        description=f"{demo.description} Data: {demo.credit}",
        organism="Homo sapiens",
        assay="array",
        subject=demo.subject,
        digest=hashlib.sha256(stored.data).hexdigest(),
    )
