import random
import shutil
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from robcov.errors import RobcovError
from robcov.export import open_analysis
from robcov.export.reopening import reopen
from robcov.export.saved import analysis_toml, parse_analysis
from robcov.settings import Settings
from tests.export.examples import AWKWARD, small_analysis, write_study
from tests.studies.formats.test_fuzz import ROUNDS

FORMAT_1 = Path(__file__).with_name("format_1.toml")  # saved by 0.1.0; never save it again
FORMAT_2 = FORMAT_1.with_name("format_2.toml")  # saved by 0.3.0; likewise


@pytest.fixture
def saved(tmp_path):
    for name in ("data", "out"):
        (tmp_path / "project" / name).mkdir(parents=True)
    analysis = small_analysis(tmp_path / "project" / "data", AWKWARD, pilot={"k": 0.5})
    path = tmp_path / "project" / "out" / "analysis.toml"
    path.write_bytes(analysis_toml(analysis, path.parent))
    return analysis, path


def test_format_1_still_opens_and_gives_its_edges():
    opened = reopen(FORMAT_1, [], allow_changed=False)
    assert opened.analysis.settings.preparation.adjust == ("batch",)
    assert "are the same" in opened.saved.verdict(opened.analysis)


def test_format_2_still_opens_with_its_view_and_cohort_and_gives_its_edges():
    saved, analysis = parse_analysis(FORMAT_2.read_bytes()), open_analysis(FORMAT_2)
    assert (saved.view.layout, saved.view.gene) == ("Force-directed", "FOS")
    assert analysis.settings.cohorts.confirm_in == "synovium_jena"
    assert saved.is_repeated_by(analysis)


def test_every_setting_survives_and_gene_lists_are_written_out(saved):
    analysis, path = saved
    expected = analysis.settings.replace(genes={"pathways": analysis.gene_sets, "gene_sets": None})
    assert parse_analysis(path.read_bytes()).settings == expected


@pytest.mark.parametrize("moved", ["project", "project/out"])
def test_inputs_are_found_after_a_move(saved, tmp_path, moved):
    analysis, _ = saved
    (tmp_path / moved).rename(tmp_path / "elsewhere")
    assert_frame_equal(open_analysis(next(tmp_path.rglob("analysis.toml"))).edges, analysis.edges)


def test_a_lost_input_is_asked_for_and_known_by_its_checksum(saved, tmp_path):
    analysis, path = saved
    shutil.move(tmp_path / "project/data/study.tsv", tmp_path / "renamed.tsv")
    with pytest.raises(RobcovError, match=r"needs study\.tsv"):
        open_analysis(path)
    assert_frame_equal(open_analysis(path, inputs=[tmp_path / "renamed.tsv"]).edges, analysis.edges)


def test_a_changed_study_is_refused_unless_allowed(saved, tmp_path):
    _, path = saved
    write_study(tmp_path / "project/data", AWKWARD, seed=1)
    with pytest.raises(RobcovError, match=r"study\.tsv has changed"):
        open_analysis(path)
    opened = reopen(path, [], allow_changed=True)
    assert "has changed" in opened.changes[0]
    assert "differ" in opened.saved.verdict(opened.analysis)


def test_changed_gene_sets_are_mentioned_and_the_saved_lists_used(saved, tmp_path):
    analysis, path = saved
    (tmp_path / "project/data/sets.gmt").write_text("First\t\tG1\tG2\n")
    opened = reopen(path, [], allow_changed=False)
    assert "sets.gmt has changed" in opened.changes[0]
    assert_frame_equal(opened.analysis.edges, analysis.edges)


def test_a_revised_public_study_is_refused_if_the_connections_differ(tmp_path):
    revised = FORMAT_1.read_bytes().replace(b'study_checksum = "', b'study_checksum = "0')
    (tmp_path / "analysis.toml").write_bytes(revised)
    assert "bladder has changed" in reopen(tmp_path, [], allow_changed=False).changes[0]
    (tmp_path / "analysis.toml").write_bytes(revised.replace(b'edges_checksum = "', b'edges_checksum = "0'))
    with pytest.raises(RobcovError, match="bladder has changed"):
        open_analysis(tmp_path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"format = 3\nnovelty = 1", "newer format.*Update robcov"),
        (b"", "no format number"),
        (b"format = 1", "incomplete"),
        (b"<html>", "not a TOML file"),
        (b"\xff\xfe", "not a TOML file"),
        (b"a = " + b"[" * 100_000, "not a TOML file"),
        (b"a." * 100_000 + b"a = 1", "limits"),
        (b"a = {" + b"a." * 100_000 + b"a = 1}", "limits"),
        (b"#" * 2_000_001, "limits"),
        (b"format = 1\n[source]\n[genes]\n[tuning]\nedges = -1", r"tuning\.edges"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_other_files_are_refused_with_the_cause(content, cause):
    with pytest.raises(RobcovError, match=cause):
        parse_analysis(content)


def test_damaged_files_give_settings_or_one_line(saved):
    rng, original = random.Random(0), saved[1].read_bytes().splitlines()
    values = [b"nan", b"-1", b"1e999", b"[]", b"{}", b'""', b"[[1]]", b"true", b"2020-01-01", b"9" * 5000]
    outcomes = set()
    for _ in range(10 * ROUNDS):
        lines, at = original.copy(), rng.randrange(len(original))
        replaced = lines[at].partition(b"=")[0] + b"= " + rng.choice(values)
        lines[at] = rng.choice([b"", rng.choice(lines), rng.randbytes(5), replaced, replaced])
        try:
            parse_analysis(b"\n".join(lines[: rng.choice([None, None, at + 1])]))
            outcomes.add("read")
        except RobcovError as error:
            outcomes.add(len(str(error).splitlines()))
    assert outcomes == {"read", 1}


def test_format_1_opens_without_the_correction_that_is_now_the_default():
    assert not parse_analysis(FORMAT_1.read_bytes()).settings.preparation.correct
    assert Settings().preparation.correct
