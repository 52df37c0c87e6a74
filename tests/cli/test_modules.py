import numpy as np
import pandas as pd
import pytest

from robcov.cli.main import main
from robcov.studies import read_gene_sets
from tests.networks.planted_modules import planted_tables


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values, samples = planted_tables()
    values.T.rename_axis("gene").to_csv("study.csv")
    samples.replace({"a": "-a", "b": "=<b>"}).rename_axis("sample").to_csv("samples.csv")


def test_modules_are_printed_written_and_repeated_though_the_study_has_no_pathway(capsys, tmp_path):
    (tmp_path / "sets.gmt").write_text("\t".join(["<i>Mine", "", *(f"G{j:03}" for j in range(30))]))
    command = ["modules", "study.csv", "--sample-sheet", "samples.csv", "--gene-sets", "sets.gmt"]
    assert main([*command, "--out", "out"]) == 0
    printed = capsys.readouterr().out
    assert "TECHNICAL: batch" in printed
    genes, sets = pd.read_csv("out/module_genes.csv"), read_gene_sets("out/modules.gmt")
    assert sets[0].name == "Module 1: <i>Mine"
    assert [list(each.genes) for each in sets] == genes.groupby("module")["gene"].agg(list)[1:].tolist()
    assert pd.read_csv("out/eigengenes.csv").shape == (60, 4)
    assert "'=<b>" in set(pd.read_csv("out/module_associations.csv")["value"])
    report = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "&lt;i&gt;Mine" in report
    assert "<i>" not in report
    assert "Leiden" in report

    assert main(["run", "out/analysis.toml"]) == 0
    again = capsys.readouterr()
    assert again.out == printed
    assert "The modules are the same" in again.err


def test_shuffled_genes_give_no_module_and_still_a_report(capsys, tmp_path):
    table = pd.read_csv("study.csv", index_col=0)
    table[:] = np.random.default_rng(0).permuted(table.to_numpy(), axis=1)
    table.to_csv("study.csv")
    assert main(["modules", "study.csv", "--sample-sheet", "samples.csv", "--out", "out"]) == 0
    assert capsys.readouterr().out.startswith("No module stands out")
    assert "No module stands out" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_a_network_around_a_gene(capsys):
    assert main(["network", "study.csv", "--around", "g001", "--method", "stable", "--edges", "9"]) == 0
    assert "Around G001: found 41 of 41 genes" in capsys.readouterr().err
