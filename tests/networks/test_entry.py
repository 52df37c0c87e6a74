"""The library as a notebook uses it."""

import pickle
import subprocess
import sys
from pathlib import Path

import anndata
import GEOparse
import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from scipy import sparse
from sklearn.model_selection import GridSearchCV

import robcov
from robcov.export import export, open_analysis
from robcov.export.report.methods_text import methods_paragraph, sources
from robcov.simulation import draw, make_model

ROOT = Path(__file__).parents[2]
HUBS = make_model("hub", 10)
NAMES = [f"S{number}" for number in range(200)]
FRAME = pd.DataFrame(draw(HUBS, 200) + 8, NAMES, [f"G{number}" for number in range(10)])
SHEET = pd.DataFrame({"sex": ["f", "m"] * 100}, NAMES)
SMALL = {"methods": ["huber"], "tuning": {"edges": 9}, "evidence": {"subsamples": 10}}


def as_file(folder):
    FRAME.T.rename_axis("gene").to_csv(folder / "table.csv")
    return folder / "table.csv"


@pytest.mark.parametrize(
    "make",
    [
        lambda _: FRAME,
        lambda _: anndata.AnnData(FRAME),
        lambda _: anndata.AnnData(sparse.csr_matrix(FRAME), SHEET, pd.DataFrame(index=FRAME.columns)),
        lambda folder: robcov.read_study(as_file(folder)),
        as_file,
    ],
)
def test_every_kind_of_data_gives_the_same_network_and_can_be_repeated(make, tmp_path):
    analysis = robcov.analyze(make(tmp_path), SHEET[::-1], genes={"most_variable": 10}, **SMALL)
    expected = robcov.ACLIME(n_edges=9).fit(FRAME).network_.edges
    pd.testing.assert_frame_equal(analysis.edges[expected.columns], expected)
    assert analysis.table.samples["sex"].tolist() == SHEET["sex"].tolist()
    export(analysis, tmp_path / "out")
    (tmp_path / "table.csv").unlink(missing_ok=True)
    assert open_analysis(tmp_path / "out").edges.equals(analysis.edges)
    assert pickle.loads(pickle.dumps(analysis)).edges.equals(analysis.edges)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "kind"), [("GDS507.soft.gz", "GDS"), ("GSE19161_family.soft.gz", "GSE")])
def test_a_geoparse_object_gives_what_its_file_gives(public_data, name, kind):
    path = public_data / "geo" / "soft" / name
    loaded = robcov.analyze(GEOparse.get_GEO(filepath=str(path), geotype=kind, silent=True)).study
    pd.testing.assert_frame_equal(loaded.expression, robcov.read_study(path).expression, check_names=False)


def test_a_table_is_analysed_whole_and_its_words_describe_the_samples():
    table = robcov.analyze(FRAME.join(SHEET)).table
    assert (list(table.expression), list(table.samples)) == (list(FRAME), ["sex"])


def test_the_positions_of_an_array_are_not_taken_for_entrez_ids():
    assert list(robcov.analyze(FRAME.to_numpy()).genes[:2]) == ["x0", "x1"]


def test_a_demo_is_credited_in_any_letter_case():
    assert "Dyrskjøt" in " ".join(sources(analysis := robcov.analyze("Bladder")))
    assert "of the study GSE3167" in methods_paragraph(analysis, evidence=False)


@pytest.mark.parametrize("correct", [True, False])
def test_the_weights_of_the_tests_are_reported_where_they_were_used(correct):
    analysis = robcov.analyze("bladder", methods=["stable"], preparation={"correct": correct})
    assert ("p-values were weighted" in methods_paragraph(analysis, evidence=False)) == correct
    assert ("Genovese" in " ".join(sources(analysis))) == correct


@pytest.mark.parametrize("data", [[1, 2], SHEET, "nowhere"])
def test_what_is_no_study_is_refused(data):
    with pytest.raises(robcov.RobcovError):
        robcov.analyze(data)


def test_data_in_place_of_settings_point_to_analyze():
    with pytest.raises(robcov.RobcovError, match=r"robcov\.analyze"):
        robcov.Analysis(FRAME)


def test_summaries_escape_names():
    analysis = robcov.analyze(FRAME.rename(columns={"G0": "<b>"}), **SMALL)
    assert "200 samples, 10 genes" in analysis._repr_html_()
    assert "&lt;b&gt;" in analysis.network("huber")._repr_html_().lower()


@pytest.mark.parametrize(
    ("estimator", "grid", "best"),
    [
        (robcov.ACLIME(refit=True), {"n_edges": [0, 2, 9]}, 9),
        (robcov.StableNetwork(), {"n_edges": [0, 2, 9]}, 9),
        (robcov.AdaptiveThresholding(), {"lam": [1, 50]}, 1),
    ],
)
def test_a_grid_search_prefers_the_true_network_to_an_empty_one(estimator, grid, best):
    found = GridSearchCV(estimator, grid, cv=3).fit(FRAME).best_estimator_
    assert list(map(found.get_params().get, grid)) == [best]
    assert np.array_equal(found.network_.matrix(True), found.adjacency_)


def test_the_documented_subpackages_are_there_without_the_numerics():
    code = (
        "import robcov, sys; robcov.__version__, robcov.studies, robcov.export; print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_mypy_knows_the_public_names(tmp_path):
    pytest.importorskip("mypy")
    (script := tmp_path / "use.py").write_text("import robcov; robcov.ACLIME(nonsense=1)")
    command = [sys.executable, "-m", "mypy", script]
    assert 'argument "nonsense"' in subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout


@pytest.mark.filterwarnings("ignore")
def test_the_notebook_runs_and_writes_no_file(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "from_a_dataframe.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}).execute()
    kinds = {
        kind
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        for kind in output.get("data", ())
    }
    assert {"text/html", "application/vnd.plotly.v1+json"} <= kinds
    assert not list(tmp_path.iterdir())
