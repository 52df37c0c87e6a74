import gzip
import io
import subprocess
import sys
import zipfile

import pytest
from isal import igzip

from robcov import RobcovError, read_study
from robcov.studies import limits
from tests.services import series_matrix
from tests.studies.examples import BY_PROBE
from tests.studies.formats.test_examples import ods
from tests.studies.formats.test_soft import DATASET, FAMILY
from tests.studies.formats.test_tables import FORMS, LONG, TABLE

MATRIX = series_matrix(BY_PROBE, characteristics=[["sex: f", "sex: m"] * 3])
TABLE_START = MATRIX[: MATRIX.index(b"100_at")]
WIDE = b"gene" + b"".join(b"\tS%d" % at for at in range(1000)) + b"\n"


def bomb(start, filler, packing=1000):
    """Five gigabytes once unpacked. A gzip's pieces may be padded with zeros, which lowers the packing."""
    piece = igzip.compress(filler * (5_000_000 // len(filler)))
    return gzip.compress(start) + piece.ljust(5_000_000 // packing, b"\0") * 1000


def workbook(change, **parts):
    TABLE.to_excel(original := io.BytesIO())
    with (
        zipfile.ZipFile(original) as old,
        zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        contents = {name: old.read(name) for name in old.namelist()}
        for name, content in (contents | {f"xl/{name}.xml": each for name, each in parts.items()}).items():
            new.writestr(name, change(content) if "sheet1" in name else content)
    return copy.getvalue()


def with_row(cells):
    return lambda sheet: sheet.replace(b"</sheetData>", b"<row>" + cells + b"</row></sheetData>")


REPEATED = (
    '<table:table-row table:number-rows-repeated="{rows}"><table:table-cell office:value-type="string" '
    'table:number-columns-repeated="{cells}"><text:p>{text}</text:p></table:table-cell></table:table-row>'
)
OVERSIZED = {
    "one endless line": lambda: bomb(b"", b"0"),
    "blank lines": lambda: bomb(b"", b"\n"),
    "table rows": lambda: bomb(WIDE, b"TLR4" + b"\t1\t?" * 500 + b"\n", 150),
    "matrix rows": lambda: bomb(TABLE_START, b"p\t1\t1\t1\t1\t1\t1\n"),
    "wide matrix rows": lambda: bomb(
        b"!series_matrix_table_begin\n" + WIDE, b"p" + b"\t 1" * 1000 + b"\n", 150
    ),
    "matrix metadata": lambda: bomb(b"", b"!Series_summary\tx\n"),
    "soft records": lambda: bomb(b"", b"^SUBSET = x\n"),
    "copy numbers": lambda: series_matrix(BY_PROBE, data_row_count=1_800_000),
    "samples": lambda: series_matrix(BY_PROBE[:1].reindex(columns=range(20_001))),
    "a far cell": lambda: workbook(lambda sheet: sheet.replace(b'r="G9"', b'r="XFD1048576"')),
    "repeated rows": lambda: ods(REPEATED.format(rows=90_000, cells=1000, text="a")),
    "a repeated text": lambda: ods(REPEATED.format(rows=1000, cells=1000, text="a" * 30_000)),
    "a padded sheet": lambda: workbook(lambda sheet: sheet + b" " * 110_000_000),
    "cells with no address": lambda: workbook(with_row(b"<c></c>" * 11_000_000)),
    "one text in every cell": lambda: workbook(
        with_row(b'<c t="s"><v>0</v></c>' * 200_000),
        sharedStrings=b"<sst><si><t>" + b"x" * 30_000 + b"</t></si></sst>",
    ),
}
CAPPED = """
import resource, sys, time, psutil, robcov
for path in sys.argv[1:3]:  # loads the parsers
    robcov.read_study(path)
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 500_000_000,) * 2)
for path in sys.argv[3:]:
    print(path, end=": ", flush=True)
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 10, resource.RLIM_INFINITY))
    try:
        robcov.read_study(path)
    except robcov.RobcovError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_inputs_past_the_real_limits_are_refused_under_a_cap_on_memory_and_time(saved):
    small = saved(MATRIX), saved(LONG.to_csv(), "long.csv")
    paths = [saved(make(), kind) for kind, make in OVERSIZED.items()]
    result = subprocess.run([sys.executable, "-c", CAPPED, *small, *paths], capture_output=True, text=True)
    assert result.stdout.count("the limit of") == len(OVERSIZED), result.stdout + result.stderr


def test_a_tightly_packed_table_is_read_whole(saved):
    table = LONG.reindex(columns=range(3000), fill_value=0).assign(GSM1=LONG["GSM1"])
    assert (
        read_study(saved(gzip.compress(table.to_csv().encode())), sample_columns="*")
        .expression.T.eq(table.rename(columns=str))
        .all(axis=None)
    )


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
