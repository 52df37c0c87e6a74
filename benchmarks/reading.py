"""Reading large files beside pandas and GEOparse, in time and in memory."""

import gzip
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Comparison, best_time, peak_megabytes
from robcov.studies import read_study


def write_series_matrix(path: Path, n_rows: int, n_samples: int) -> None:
    """Rows are drawn from a pool, which is quick to write and as slow to parse and unpack as fresh ones."""
    rng = np.random.default_rng(0)
    pool = ["\t".join(f"{value:.6f}" for value in rng.normal(8, 2, n_samples)) for _ in range(997)]
    names = "\t".join(f'"GSM{sample}"' for sample in range(n_samples))
    counts = "\t".join([f'"{n_rows}"'] * n_samples)
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write(f'!Series_geo_accession\t"GSE1"\n!Sample_data_row_count\t{counts}\n')
        file.write(f'!series_matrix_table_begin\n"ID_REF"\t{names}\n')
        file.writelines(f'"{row}_at"\t{pool[row % len(pool)]}\n' for row in range(n_rows))
        file.write("!series_matrix_table_end\n")


def write_family(path: Path, n_rows: int, n_samples: int) -> None:
    rng = np.random.default_rng(0)
    probes = [f"{row}_at" for row in range(n_rows)]
    values = [f"{value:.4f}" for value in rng.lognormal(5, 1, n_rows + n_samples)]
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write("^SERIES = GSE1\n!Series_title = Random\n^PLATFORM = GPL1\n#ID = \n#Gene Symbol = \n")
        file.write("!platform_table_begin\nID\tGene Symbol\n")
        file.writelines(f"{probe}\tG{row // 2}\n" for row, probe in enumerate(probes))
        file.write("!platform_table_end\n")
        for sample in range(n_samples):
            file.write(
                f"^SAMPLE = GSM{sample}\n!Sample_platform_id = GPL1\n#ID_REF = \n#VALUE = \n#CALL = \n"
            )
            file.write("!sample_table_begin\nID_REF\tVALUE\tCALL\n")
            file.writelines(
                f"{probe}\t{value}\tP\n" for probe, value in zip(probes, values[sample:], strict=False)
            )
            file.write("!sample_table_end\n")


def series_matrix(path: Path, work: str, target: float | None) -> Comparison:
    read_study(path)  # compiles the parser
    ours, study = best_time(lambda: read_study(path), budget=1.5)
    # With no index column and no row count, pandas 3.1 reads a plain file on all cores.
    peer, table = best_time(lambda: pd.read_csv(path, sep="\t", skiprows=3), budget=2)
    np.testing.assert_allclose(study.expression.to_numpy()[:, ::50], table.iloc[:-1:50, 1:].T, rtol=1e-15)
    return Comparison(work, "pandas.read_csv", ours, peer, target)


def own_table(path: Path, n_rows: int, n_samples: int, target: float | None) -> Comparison:
    """A CSV file as R writes it: quoted names, and NA for a few gaps."""
    rng = np.random.default_rng(0)
    pool = [
        ",".join(f"{value:.6f}" if value > 3 else "NA" for value in rng.normal(8, 2, n_samples))
        for _ in range(997)
    ]
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write('""' + "".join(f',"S{sample}"' for sample in range(n_samples)) + "\n")
        file.writelines(f'"G{row}",{pool[row % len(pool)]}\n' for row in range(n_rows))
    ours, study = best_time(lambda: read_study(path))
    peer, table = best_time(lambda: pd.read_csv(path))
    np.testing.assert_allclose(study.expression, table.iloc[:, 1:].T, rtol=1e-15)
    return Comparison(f"Your own CSV table, {n_rows:,} × {n_samples}", "pandas.read_csv", ours, peer, target)


def run() -> Iterator[Comparison]:
    import GEOparse

    with tempfile.TemporaryDirectory() as name:
        plain, packed, family = (Path(name) / file for file in ("matrix.txt", "matrix.txt.gz", "family.soft"))
        write_series_matrix(plain, 22_000, 30)
        yield series_matrix(plain, "Series matrix, 22,000 × 30", None)

        write_series_matrix(plain, 55_000, 500)
        with plain.open("rb") as source, gzip.open(packed, "wb", compresslevel=2) as target:
            shutil.copyfileobj(source, target)
        yield series_matrix(plain, "Series matrix, 55,000 × 500", 2)
        yield series_matrix(packed, "The same, gzipped", 2)
        memory = peak_megabytes(lambda: read_study(packed))[0]
        yield Comparison("The same, memory", "the table's size", memory, 55_000 * 500 * 8 / 1e6, 1 / 3, "MB")

        yield own_table(plain, 20_000, 500, 1)
        yield own_table(plain, 20_000, 24, None)

        write_family(family, 22_000, 100)
        ours, study = peak_megabytes(lambda: read_study(family))
        peer, table = peak_megabytes(
            lambda: GEOparse.get_GEO(filepath=str(family), geotype="GSE", silent=True).pivot_samples("VALUE")
        )
        expression = study.expression
        np.testing.assert_allclose(expression, table.T.loc[expression.index, expression.columns], rtol=1e-15)
        yield Comparison(
            "Family SOFT, 22,000 × 100, memory", "GEOparse with pivot_samples", ours, peer, 5, "MB"
        )
