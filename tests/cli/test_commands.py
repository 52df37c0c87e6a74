import subprocess
import sys

import pandas as pd
import pytest

from robcov.cli.flags import declared, flag, read_analysis
from robcov.cli.main import main, make_parser
from robcov.export.saved import analysis_toml, parse_analysis
from robcov.settings import GeneSet, Settings
from robcov.settings.view import View
from tests.export.examples import small_analysis, write_study
from tests.services import serving


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_study(tmp_path)
    return "study.tsv --gene-sets sets.gmt --pathway First --pathway Second"


def settings_of(*arguments):
    return read_analysis(make_parser().parse_args(["network", *arguments])).settings


def test_help_names_every_setting_and_imports_no_numerics(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # a pipe on Windows
    command = [sys.executable, "-X", "importtime", "-m", "robcov", "network", "--help"]
    result = subprocess.run(command, capture_output=True, check=True)
    assert all(f"{flag(name)}".encode() in result.stdout for _, name, _ in declared() if name != "study")
    assert b"numpy" not in result.stderr


def test_the_default_networks_need_neither_of_the_slowest_imports():
    command = [sys.executable, "-X", "importtime", "-m", "robcov", "network"]
    result = subprocess.run(command, capture_output=True, check=True)
    assert b"Top 100 connections" in result.stdout
    assert b"sklearn" not in result.stderr
    assert b"scipy.stats" not in result.stderr


def test_flags_fill_the_settings():
    flags = "bladder --quantile --keep cancer Normal --keep batch 2 --method stable --k 0.5 --lam 1.5"
    assert settings_of() == Settings()
    assert settings_of(*flags.split(), "--genes", "Mine=TLR4, MYD88") == Settings().replace(
        source={"study": "bladder"},
        preparation={"quantile": True, "keep": [("cancer", "Normal"), ("batch", "2")]},
        genes={"pathways": [GeneSet(name="Mine", genes=("TLR4", "MYD88"))]},
        methods=["stable"],
        pilot={"k": 0.5},
        tuning={"lam": 1.5},
    )


def test_no_command_opens_the_dashboard_on_loopback(monkeypatch):
    calls = []
    monkeypatch.setattr("robcov.dashboard.runtime.server.serve", lambda *arguments: calls.append(arguments))
    assert main(["--port", "8600", "--no-browser"]) == 0
    assert calls == [("127.0.0.1", 8600, False, [])]


def test_a_saved_run_repeats_from_another_folder(own, tmp_path, monkeypatch, capsys):
    assert main(f"network {own} --edges 9 --no-evidence --out out".split()) == 0
    first = capsys.readouterr()
    assert first.out.startswith("Top 9 connections")
    assert "found 6 of 6 genes" in first.err
    monkeypatch.chdir(tmp_path.parent)
    assert main(["run", str(tmp_path / "out" / "analysis.toml")]) == 0
    second = capsys.readouterr()
    assert second.out == first.out
    assert "are the same" in second.err


def test_evidence_and_covariance_are_printed_on_request(own, capsys):
    assert main(f"network {own} --edges 9 --method sample --evidence --covariance".split()) == 0
    printed = capsys.readouterr().out
    assert "sample: Two halves" in printed
    assert "Thresholded covariance" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("network missing.csv", "Cannot read missing.csv"),
        ("network empty.csv", "empty"),
        ("network blader", "bladder"),
        ("network --pathway Toll-like", "Did you mean"),
        ("network --gene-sets sets.gmt", "--pathway"),
        ("network --genes TLR4,NOSUCHGENE", "Too few genes"),
        ("network --k 0", "--k: "),
        ("network --edges many", "--edges: "),
        ("network --method lasso", "'huber'"),
        ("network --edges 5 --lam 1", "only one"),
        ("network --colour red", "robcov network --help"),
        ("network --out .", "counts.csv exists"),
        ("run study.tsv", "not a TOML file"),
        ("run missing.toml", "Cannot read"),
        ("pathways zzzz", "No pathway"),
        ("simulate --distribution cauchy", "skewed-t"),
        ("--port 99999", "no port"),
        ("netwrok", "network"),
    ],
)
@pytest.mark.usefixtures("own")
def test_a_mistake_ends_with_one_line(arguments, cause, tmp_path, capsys):
    for name in ("empty.csv", "counts.csv"):
        (tmp_path / name).touch()
    assert main(arguments.split()) == 1
    printed = capsys.readouterr()
    assert not printed.out
    assert len(printed.err.splitlines()) == 1
    assert cause in printed.err


def test_pathways_are_searched(capsys):
    assert main(["pathways", "toll", "RECEPTOR"]) == 0
    assert "WP75\tToll-like receptor" in capsys.readouterr().out


def test_the_papers_analysis_comes_from_geo_and_kegg(monkeypatch, capsys):
    with serving(monkeypatch) as services:
        services.add_two_platform_series("GSE20129")
        services.add_kegg()
        assert main(["pathways", "toll", "--kegg", "hsa"]) == 0
        assert capsys.readouterr().out.startswith("hsa04620\t")
        assert main(["network", "paper", "--method", "sample", "--edges", "20"]) == 0
    printed = capsys.readouterr()
    assert "Top 20" in printed.out
    assert "48 samples" in printed.err
    assert "Kanehisa" in printed.err


def test_simulate_prints_and_keeps_both_tables(tmp_path, capsys):
    design = "simulate --n 30 --p 10 --replications 2 --distribution t --pilot huber"
    assert main([*design.split(), "--out", str(tmp_path)]) == 0
    assert capsys.readouterr().out.count("standard error") == 2
    assert [pd.read_csv(tmp_path / f"table{n}.csv")["table"][0] for n in (1, 2)] == [1, 2]


def test_a_real_geo_download_gives_the_table(public_data, capsys):
    arguments = [
        *("network", public_data / "geo/series_matrix/GSE55235_series_matrix.txt.gz"),
        *("--platform", public_data / "geo/platforms/GPL96.txt.gz"),
        *("--gene-sets", public_data / "genesets/c2.cp.kegg.v7.5.1.symbols.gmt"),
        *("--pathway", "KEGG_TOLL_LIKE_RECEPTOR_SIGNALING_PATHWAY"),
        *("--pathway", "KEGG_PPAR_SIGNALING_PATHWAY"),
    ]
    assert main(list(map(str, arguments))) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[2:4]]
    assert [(row[0], int(row[1]) + int(row[2])) for row in rows] == [("sample", 100), ("huber", 100)]


def test_files_are_written_though_the_reader_has_left(own, tmp_path):
    command = [
        sys.executable,
        "-m",
        "robcov",
        "network",
        *own.split(),
        "--edges=5",
        "--no-evidence",
        "--out=out",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        process.stdout.close()
    assert process.returncode == 0
    assert (tmp_path / "out" / "report.html").exists()


def test_a_saved_view_is_drawn_and_saved_again(tmp_path):
    view = View(mode="Difference", layout="Force-directed")
    (saved := tmp_path / "analysis.toml").write_bytes(analysis_toml(small_analysis(tmp_path), tmp_path, view))
    assert main(["run", str(saved), "--no-evidence", "--out", str(out := tmp_path / "out")]) == 0
    assert "Huber pilot only" in (out / "network.svg").read_text("utf-8")
    assert parse_analysis((out / "analysis.toml").read_bytes()).view == view
