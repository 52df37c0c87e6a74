import gzip

import numpy as np
import pandas as pd
import pytest

from robcov import RobcovError, parallel, read_study
from robcov.studies import prepare
from robcov.studies.formats.geo import lines
from tests.services import CAPTCHA, expression, platform_table, series_matrix
from tests.studies.examples import BY_GENE, BY_PROBE, GENES, PROBES

MATRIX = series_matrix(BY_PROBE)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text,
        gzip.compress,
        lambda text: gzip.compress(text[:300]) + gzip.compress(text[300:]),
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b" \n"),
        lambda text: b"\xef\xbb\xbf" + text.rstrip(),
        lambda text: text.replace(b"made-up", b"caf\xe9"),
        lambda text: text.replace(b'"', b"").replace(b"\n", b"\t\t\n"),
        lambda text: text.replace(b"\n102_at", b'\n\n"102_at"'),
    ],
)
def test_values_are_read_as_stored_however_the_file_was_saved(saved, resave):
    study = read_study(saved(resave(MATRIX)))
    assert study.expression.to_dict() == BY_PROBE.T.to_dict()
    assert (study.name, study.platform, study.organism) == ("GSE1", "GPL1", "Homo sapiens")


def with_cells(cells):
    return series_matrix(pd.DataFrame({"GSM1": cells, "GSM2": "1"}, [f"p{at}" for at in range(len(cells))]))


def test_numbers_round_exactly_as_python_rounds_them(saved):
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=3000) * 10.0 ** rng.integers(-30, 30, 3000)
    cells = [f"{x:.{rng.integers(0, 15)}{rng.choice(list('eEg'))}}" for x in numbers]
    cells += [
        "-.5",
        "5.",
        "+3",
        "007",
        " 2 ",
        "1e-400",
        "0.1234567890123456789012",
        "-0",
        "12345678901234567890",
    ]
    assert read_study(saved(with_cells(cells))).expression.loc["GSM1"].tolist() == list(map(float, cells))


def test_nothing_and_null_are_gaps(saved):
    values = read_study(saved(with_cells(["", "null", "NULL", "NA", "NaN", "#NUM!", "2"]))).expression
    assert values.loc["GSM1"].isna().tolist() == [True] * 6 + [False]


@pytest.mark.parametrize("cell", ["AB", "1.2.3", "1e", "1_0", "1,234", "nullx"])
def test_a_word_among_the_numbers_is_named(saved, cell):
    with pytest.raises(
        RobcovError, match=f"'{cell}' where a number should be, in row 'p1' and column 'GSM1'"
    ):
        read_study(saved(with_cells(["1", cell])))


@pytest.mark.parametrize("cores", [1, 2, 3])
@pytest.mark.parametrize("declared", [0, 5000])
def test_blocks_and_threads_lose_no_row(saved, monkeypatch, cores, declared):
    monkeypatch.setattr(lines, "BLOCK_BYTES", 2000)
    table = expression([f"p{at}" for at in range(700)], 7)
    text = (
        series_matrix(table, data_row_count=declared)
        .replace(b"7\t", b"7 \t", 40)
        .replace(b"\np33", b"\n\np33")
    )
    with parallel.using_cores(cores):
        assert read_study(saved(text)).expression.to_dict() == table.T.to_dict()


def test_characteristics_are_matched_by_key_and_gaps_stay_empty(saved):
    cells = [
        ["sex: Female", "Age:31", "SEX:female", "type: Aa", "sex: Female", ""],
        ["age: 40", "sex: male", "drug: b", "age: NA", "time: 12:30", "type: aa"],
        ["", "", "drug: a", "untreated", "", "age: 5; sex: male"],
    ]
    samples = read_study(saved(series_matrix(BY_PROBE, characteristics=cells))).samples.fillna("")
    assert samples.to_dict("list") == {
        "sex": ["Female", "male", "Female", "", "Female", "male"],
        "age": ["40", "31", "", "", "", "5"],
        "drug": ["", "", "a; b", "", "", ""],
        "characteristics": ["", "", "", "untreated", "", ""],
        "time": ["", "", "", "", "12:30", ""],
        "type": ["", "", "", "Aa", "", "aa"],
    }


def test_characteristics_follow_their_sample_when_columns_were_moved(saved):
    cells = [[f"n: {name}" for name in BY_PROBE]]
    text = series_matrix(BY_PROBE.iloc[:, :0:-1], characteristics=cells, geo_accession=list(BY_PROBE))
    samples = read_study(saved(text)).samples
    assert samples["n"].tolist() == samples.index.tolist() == list(BY_PROBE)[:0:-1]


def test_the_files_platform_is_the_samples_and_not_the_series_first(saved):
    study = read_study(saved(b'!Series_platform_id\t"GPL7"\n!Series_platform_id\t"GPL1"\n' + MATRIX))
    assert (study.platform, study.platforms) == ("GPL1", ("GPL7", "GPL1"))


def test_numbered_probes_are_never_taken_for_entrez_ids(saved):
    numbers = ["7099", "4615", "3576", "4790", "5468", "2167", "4023", "948"]
    path = saved(series_matrix(BY_PROBE.set_axis(numbers)))
    with pytest.raises(RobcovError, match="Give the table of GPL1 as the platform"):
        prepare(read_study(path))
    platform = saved(platform_table(dict(zip(numbers, GENES, strict=True))), "platform.txt")
    assert prepare(read_study(path, platform)).expression.to_dict() == BY_GENE.T.to_dict()


def test_a_matrix_of_genes_needs_no_platform(saved):
    assert list(prepare(read_study(saved(series_matrix(BY_GENE)))).expression) == GENES


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_cut_off_anywhere_is_refused(saved, pack):
    whole = pack(MATRIX.rstrip())
    for length in range(20, len(whole), 13):
        with pytest.raises(RobcovError, match="cut off or corrupt"):
            read_study(saved(whole[:length]))


def test_a_gzip_with_a_bad_checksum_is_refused(saved):
    packed = bytearray(gzip.compress(MATRIX))
    packed[-6] ^= 1
    with pytest.raises(RobcovError, match="cut off or corrupt"):
        read_study(saved(bytes(packed)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (CAPTCHA, "is a web page"),
        (platform_table(PROBES), "describes a platform"),
        (MATRIX.replace(b"Expression profiling by", b"Methylation profiling by"), "not expression data"),
        (series_matrix(BY_PROBE, type="genomic"), "not expression data"),
        (series_matrix(BY_PROBE[:0], library_strategy="ChIP-Seq"), "not expression data"),
        (series_matrix(BY_PROBE[:0], kind="high throughput sequencing"), "RNA-seq.*table of counts"),
        (MATRIX.replace(b"\tGSM2", b"\tGSM1"), "several samples called GSM1"),
        (MATRIX.replace(b"103_at\t", b"103_at\t1\t"), "row 103_at has 8 cells, not 7"),
    ],
    ids=range(9),
)
def test_what_is_not_a_study_is_refused_with_its_cause(saved, content, message):
    with pytest.raises(RobcovError, match=message):
        read_study(saved(content))


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "absent.txt", tmp_path):
        with pytest.raises(RobcovError, match=f"Cannot read .*{path.name}"):
            read_study(path)


def test_the_digest_follows_the_content_of_every_file(saved):
    def digest(matrix, platform):
        return read_study(saved(matrix), saved(platform, "platform.txt")).digest

    table = platform_table(PROBES)
    changed = [
        digest(MATRIX.replace(b"made-up", b"made up"), table),
        digest(MATRIX, table.replace(b"LPL", b"LPA")),
    ]
    assert digest(MATRIX, table) == digest(MATRIX, table) not in changed
