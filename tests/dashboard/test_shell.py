"""The whole dashboard, without a browser."""

import json

import pytest

from robcov.plots.networks import panel
from robcov.settings import METHODS, File
from tests import services
from tests.dashboard.visiting import SMALL, opened


def headings(figures):
    return [each["text"] for each in json.loads(figures["networks"])["layout"]["annotations"]]


@pytest.mark.parametrize("method", METHODS)
def test_any_method_can_fill_a_panel(figures, method):
    app = opened(SMALL | {"genes.most_variable": "5", "tuning.edges": "3", "methods": f'["{method}"]'})
    assert not app.error
    assert "3 connections" in headings(figures)[0]


@pytest.mark.parametrize(("mode", "panels"), [("Difference", 3), ("Matrix", 3), ("Covariance", 2)])
@pytest.mark.parametrize("more", [{"tuning.lam": "50"}, {"view.layout": "Force-directed"}])
def test_every_view_draws_full_and_empty_networks(figures, mode, panels, more):
    assert not opened(SMALL | more | {"view.mode": mode}).error
    assert len(headings(figures)) == panels
    assert "NaN" not in figures["networks"]


def test_a_method_is_one_click_away_and_the_address_follows(figures):
    app = opened(SMALL)
    assert not app.button_group(key="compared").set_value(["huber", "stable"]).run().exception
    assert "Stable network" in headings(figures)[1]
    assert app.query_params["methods"] in ('["huber","stable"]', ['["huber","stable"]'])


def test_an_empty_and_an_overfull_network_say_what_to_move(figures):
    assert "Lower λ" in opened(SMALL | {"tuning.lam": "50"}).info[0].value
    assert "ask for fewer" in opened(SMALL | {"tuning.edges": "50", "methods": '["stable"]'}).info[0].value


def test_a_failed_request_keeps_the_last_analysis_and_can_be_undone(figures):
    app = opened(SMALL)
    good, before = app.session_state["settings"], figures.pop("networks")
    app.session_state["settings"] = good.replace(genes={"pathways": ["Tol-like receptor signaling pathway"]})
    assert "Toll" in app.run().error[0].value
    assert figures["networks"] == before
    assert not next(button for button in app.button if button.label == "Undo").click().run().error
    assert app.session_state["settings"] == good


def test_an_address_cannot_make_the_server_read_a_path_or_fetch_an_address(figures, tmp_path, monkeypatch):
    table = tmp_path / "private.csv"
    table.write_text("gene,a,b,c,d,e,f\nSECRET,1,2,3,4,5,7\nOTHER,2,1,4,3,7,5\n")
    file = File.of(str(table), table).model_dump_json()
    queries = [{name: file} for name in ("source.study", "source.sample_sheet", "genes.gene_sets")]
    with services.serving(monkeypatch) as served:
        served.add_two_platform_series("GSE2")
        address = served.environment["ROBCOV_KEGG_URL"].replace("/kegg", "/chosen")
        for name in (str(table), table.as_uri(), address, "GPL1/../chosen", "hsa04620/../../chosen"):
            queries += [
                {"source.study": name},
                {"source.study": "GSE2", "source.platform": name},
                {"genes.pathways": json.dumps([name])},
            ]
        for query in queries:
            assert "could not be computed" not in opened(SMALL | query).error[0].value
            assert "networks" not in figures
        assert not [each for each in served.requests if "chosen" in str(each) or "private" in str(each)]


def test_the_tables_of_edges_and_genes_open(figures):
    app = opened(SMALL)
    app.session_state["edge table"] = app.session_state["gene table"] = True
    edges, genes = (table.value for table in app.run().dataframe)
    assert (len(edges), len(genes), genes["degree"].sum()) == (30, 36, 60)


def test_each_pilot_shows_its_own_options(figures):
    app = opened(SMALL | {"methods": '["stable","huber"]'})
    app.session_state["more options"] = True
    assert "pilot.contamination" not in [slider.key for slider in app.run().select_slider]
    app.select_slider(key="pilot.epsilon").set_value(1.5)
    app.multiselect(key="methods").set_value(["huber", "stable"])
    settings = app.run().session_state["settings"]
    assert (settings.methods, settings.pilot.epsilon) == (("huber", "stable"), 1.5)


def test_a_bad_address_opens_the_demo_and_says_so(figures):
    app = opened({"tuning.edges": "many"})
    assert "address was not understood" in app.run().error[0].value
    assert len(headings(figures)) == 3
    assert not app.select_slider(key="tuning.edges").set_value(50).run().error


def test_many_unconnected_genes_are_left_out(figures, monkeypatch):
    monkeypatch.setattr(panel, "MOST_DRAWN", 11)
    opened(SMALL | {"view.mode": "Difference", "tuning.edges": "3"})
    figure = json.loads(figures["networks"])
    drawn = {
        name: {
            (each["xaxis"], gene)
            for each in figure["data"]
            if each.get("name") == name
            for point in each["customdata"]
            for gene in point
        }
        for name in ("genes", "edges")
    }
    assert drawn["genes"] == drawn["edges"] != set()


def test_lambda_starts_where_automatic_was_and_stable_says_what_decides_its_count(figures):
    app = opened({"source.study": "bladder", "tuning.edges": "0", "tuning.fdr": "0.3", "tuning.delta": "3"})
    before = app.session_state["last networks"]
    after = app.button_group(key="sparsity").set_value("λ").run().session_state["last networks"]
    assert after[1].lam == pytest.approx(before[1].lam, rel=1e-5)
    for old, new in zip(before[1:], after[1:], strict=True):
        assert set(old.codes) == set(new.codes[new.supported(0.3)]) != set()
    assert before[1].delta == after[1].delta == 3
    assert "the λ that Automatic used" in app.warning[0].value
    assert ["as many as the data support" in text for text in headings(figures)] == [False, False, True]


def test_the_frequency_filter_hides_edges(figures):
    opened(SMALL | {"view.frequency": "true", "view.least_frequency": "0.6", "evidence.subsamples": "20"})
    shown = [int(text.split("<br>")[-1].split()[0]) for text in headings(figures)]
    assert all(0 < count < 10 for count in shown)


def test_many_genes_without_a_supported_connection_point_to_the_modules(figures, monkeypatch):
    monkeypatch.setattr("robcov.dashboard.pages.networks.MANY_GENES", 11)
    monkeypatch.setattr("robcov.estimators.network.Network.supported", lambda self, _: self.rows < 0)
    app = opened(SMALL)
    assert "Modules need fewer samples" in app.info[0].value
    assert len(app.get("page_link")) == 1
