import csv
import io
import re
import runpy
import shutil
import subprocess
import zipfile
from html.parser import HTMLParser
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from robcov.export import Bundle, bundle, export
from robcov.export.latex import latex
from tests.export.examples import AWKWARD, small_analysis

STUDY = "<script>alert(1)</script> 5% \\input{x}.tsv"
PATHWAYS = ("<img src=x> $a_b$ & #1", "_=2+2")


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    return small_analysis(tmp_path_factory.mktemp("data"), AWKWARD, STUDY, PATHWAYS, pilot={"k": 0.7})


@pytest.fixture(scope="module")
def out(analysis, tmp_path_factory):
    folder = tmp_path_factory.mktemp("out")
    export(analysis, folder, covariance=True)
    return folder


def test_tables_hold_the_analysis(analysis, out):
    counts, edges = pd.read_csv(out / "counts.csv"), pd.read_csv(out / "edges.csv")
    assert list(counts["method"]) == ["sample", "huber"]
    assert list(edges.columns) == [*analysis.edges.columns, "frequency"]
    assert {"gene_a", "gene_b", "partial_correlation", "ci_low", "q_value", "kind"} <= set(edges.columns)
    assert edges.groupby("method", sort=False).size().tolist() == counts["total"].tolist() == [12, 12]
    np.testing.assert_allclose(edges["partial_correlation"], analysis.edges["partial_correlation"])
    np.testing.assert_allclose(
        pd.read_csv(out / "precision_huber.csv", index_col=0), analysis.precision("huber")
    )
    assert len(pd.read_csv(out / "genes.csv")) == 24
    assert len(pd.read_csv(out / "replication.csv")) == 2
    assert "correlation" in pd.read_csv(out / "covariance_edges.csv")


def test_a_large_precision_matrix_is_written_as_its_entries(analysis, monkeypatch):
    monkeypatch.setattr(bundle, "MAX_DENSE_GENES", 5)
    entries = pd.read_csv(io.BytesIO(Bundle(analysis).main_makers["precision_huber.csv"]()))
    assert len(entries) == 12 + 12
    assert entries["precision"].sum() == pytest.approx(np.triu(analysis.precision("huber")).sum())


def test_no_csv_cell_is_a_formula(out):
    texts = [path.read_text("utf-8") for path in out.glob("*.csv")]
    cells = {cell for text in texts for row in csv.reader(io.StringIO(text)) for cell in row}
    assert "'=1+1" in cells
    assert not [cell for cell in cells if re.match(r"[=+@]|-\D", cell)]


def test_the_workbook_keeps_names_as_they_are(out):
    book = openpyxl.load_workbook(out / "tables.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert set(AWKWARD) <= {cell.value for cell in cells if cell.data_type == "s"}
    assert not [cell for cell in cells if cell.data_type == "f"]


def test_networkx_reads_the_graph_back(analysis, out):
    graph = nx.read_graphml(out / "network_huber.graphml")
    assert set(graph) == set(AWKWARD)
    assert graph.number_of_edges() == 12
    for edge in analysis.network("huber").edges.itertuples():
        assert graph.edges[edge.gene_a, edge.gene_b]["partial_correlation"] == edge.partial_correlation


def test_latex_escapes_names(analysis, out):
    text = (out / "counts.tex").read_text("utf-8")
    assert r"5\% \textbackslash{}input\{x\}" in text
    assert r"\$a\_b\$ \& \#1" in text
    assert "Huber pilot & {within} & {between} & 12".format(**analysis.counts.iloc[1]) in text


def test_figures_are_whole_and_show_names_as_text(out):
    texts = {
        "".join(node.itertext()) for node in ElementTree.parse(out / "network.svg").iterfind(".//{*}text")
    }
    assert any(PATHWAYS[0] in text for text in texts)
    assert (out / "network.pdf").read_bytes().rstrip().endswith(b"%%EOF")
    assert (out / "network.png").read_bytes().startswith(b"\x89PNG")


def test_the_report_is_inert_offline_and_states_the_settings(analysis, out):
    tags, words = [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda *tag: tags.append(tag), words.append
    parser.feed((out / "report.html").read_text("utf-8"))
    assert not {"b", "link"} & {name for name, _ in tags}
    assert [name for name, _ in tags].count("script") == 2  # the slider and its data
    assert [dict(attributes)["src"][:5] for name, attributes in tags if name == "img"] == ["data:"] * 2
    lam = f"λ = {analysis.network('huber').lam:.4g}"
    for expected in (STUDY, "<b>x&y", "K = 0.7", lam, "20 random halves", "Two halves", "Biometrika"):
        assert expected in "".join(words)


def test_the_script_gives_the_same_edges(analysis, out):
    pd.testing.assert_frame_equal(runpy.run_path(out / "repeat.py")["analysis"].edges, analysis.edges)


@pytest.mark.parametrize("changes", [{"methods": ["stable"]}, {"tuning": {"lam": 100}}])
def test_a_single_or_empty_network_is_exported_too(tmp_path, changes):
    analysis = small_analysis(tmp_path, **changes)
    archive = zipfile.ZipFile(io.BytesIO(Bundle(analysis, evidence="tuning" in changes).zipped()))
    assert len(pd.read_csv(archive.open("edges.csv"))) == len(analysis.edges)
    assert b"Methods" in archive.read("report.html")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
def test_latex_compiles_with_any_letters(tmp_path):
    text = latex(small_analysis(tmp_path, pathways=("NF-κB, TGF-β", "Sjögren’s µ ≥ ą 遺"))).decode()
    assert r"NF-$\kappa$B" in text
    assert "Sjögren’s" in text
    page = rf"\documentclass{{article}}\begin{{document}}{text}\end{{document}}"
    (tmp_path / "page.tex").write_text(page, "utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "page.tex"], cwd=tmp_path, check=True, capture_output=True)


def test_graphml_has_its_name_in_the_graphs_id_and_no_trailing_data(out):
    graph = ElementTree.parse(out / "network_huber.graphml").find("{*}graph")
    assert (graph.get("id"), graph.find("{*}data")) == ("huber", None)
