import gzip
import io
import random
import tracemalloc
import zipfile
from contextlib import suppress

import numpy as np
import pytest

from robcov import RobcovError, read_study
from robcov.studies import limits, prepare, read_gene_sets, select_genes
from tests.services import platform_table, series_matrix
from tests.studies.examples import BY_GENE, BY_PROBE, PROBES
from tests.studies.test_pathways import GMT
from tests.studies.test_soft import DATASET, FAMILY
from tests.studies.test_tables import COUNTS, FORMS, TABLE

MATRIX = series_matrix(BY_PROBE, characteristics=[["sex: f", "sex: m"] * 3])
TABLE_START = MATRIX[: MATRIX.index(b"100_at")]


def bomb(start, filler):
    """A few megabytes that unpack to five gigabytes."""
    return gzip.compress(start) + gzip.compress(filler * (5_000_000 // len(filler))) * 1000


def workbook(change):
    TABLE.to_excel(original := io.BytesIO())
    with (
        zipfile.ZipFile(original) as old,
        zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return copy.getvalue()


OVERSIZED = {
    "one endless line": lambda: bomb(b"", b"0"),
    "blank lines": lambda: bomb(b"", b"\n"),
    "matrix rows": lambda: bomb(TABLE_START, b"p\t1\t1\t1\t1\t1\t1\n"),
    "blank matrix rows": lambda: bomb(TABLE_START, b"\t\n"),
    "matrix metadata": lambda: bomb(b"", b"!Series_summary\tx\n"),
    "soft records": lambda: bomb(b"", b"^SUBSET = x\n"),
    "copy numbers": lambda: series_matrix(BY_PROBE, data_row_count=1_800_000),
    "samples": lambda: series_matrix(BY_PROBE[:1].reindex(columns=range(20_001))),
    "a far cell": lambda: workbook(lambda sheet: sheet.replace(b'r="G9"', b'r="XFD1048576"')),
    "a padded sheet": lambda: workbook(lambda sheet: sheet + b" " * 3_000_000),
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_an_input_past_a_limit_is_refused_in_little_memory(saved, monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_METADATA_BYTES", 2_000_000)  # tracing makes each line ten times slower
    monkeypatch.setattr(limits, "MAX_ROWS", 100_000)
    read_study(saved(MATRIX))  # compiles the parser
    path = saved(OVERSIZED[kind]())
    tracemalloc.start()
    try:
        with pytest.raises(RobcovError, match="limit of"):
            read_study(path)
        assert tracemalloc.get_traced_memory()[1] < 150e6
    finally:
        tracemalloc.stop()


def test_descriptions_that_repeat_for_every_sample_are_no_bomb(saved):
    wide = BY_PROBE.reindex(columns=range(3000))
    assert len(read_study(saved(gzip.compress(series_matrix(wide, protocol="RNA " * 2000)))).samples) == 3000


@pytest.mark.parametrize(
    "limit", ["MAX_UNPACKED_BYTES", "MAX_FILE_BYTES", "MAX_ROWS", "MAX_VALUES", "MAX_SAMPLES"]
)
def test_each_limit_holds_for_each_kind_of_file(saved, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    for content in (MATRIX, FAMILY, DATASET, FORMS["csv"].encode()):
        with pytest.raises(RobcovError, match="limit of"):
            read_study(saved(gzip.compress(content)))


TOKENS = [
    b"\t",
    b"\n",
    b"\r",
    b",",
    b";",
    b'"',
    b"!",
    b"^",
    b"=",
    b"-",
    b"|",
    b"\0",
    b"\xff",
    b" /// ",
    b"null",
]
TOKENS += [b"1e999", b"1e300", b"9" * 30, b"0", b"\xc2\xb2", b"Total", b"ID_REF\t", b"!sample_table_begin\n"]


def mutated(content, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(content) + 1)
        stop = start + rng.choice([0, 1, 3, 20, 200])
        lines = content.splitlines(True) or [b""]
        content = content[:start] + rng.choice([b"", rng.choice(TOKENS), rng.choice(lines)]) + content[stop:]
    return content


SEEDS = {
    "matrix": ("study", series_matrix(BY_GENE, characteristics=[["age: 3", "age: 4"] * 3])),
    "family": ("study", FAMILY),
    "dataset": ("study", DATASET),
    "counts": ("study", COUNTS.to_csv(sep="\t").encode()),
    "wide": ("study", TABLE.T.assign(sex=list("fmfmfm")).to_csv().encode()),
    "decimal commas": ("study", FORMS["R write.csv2"].encode()),
    "gzip": ("study", FORMS["gzip"]),
    "xlsx": ("study", workbook(bytes)),
    "platform": ("platform", platform_table(PROBES)),
    "sheet": (
        "sample_sheet",
        b"id,age,donor\n" + b"".join(b"GSM%d,%d,d%d\n" % (i, i, i // 2) for i in range(7)),
    ),
    "gmt": ("gene sets", GMT),
}


@pytest.mark.parametrize("kind", SEEDS)
def test_a_mangled_file_gives_a_finite_table_or_our_own_error(saved, kind):
    role, content = SEEDS[kind]
    rng = random.Random(kind)
    for _ in range(60):
        files = {"study": saved(MATRIX), "platform": saved(platform_table(PROBES), "platform.txt")}
        files = ({} if role == "study" else files) | {role: saved(mutated(content, rng), "mangled")}
        with suppress(RobcovError):
            sets = read_gene_sets(files.pop("gene sets")) if role == "gene sets" else ()
            table = select_genes(prepare(read_study(files.pop("study"), **files)), sets, most_variable=5)
            assert np.isfinite(table.expression.to_numpy()).all()
