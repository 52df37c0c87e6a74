"""The explorer's figures skip Plotly's validation when they are drawn, so they get it here."""

import json

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from robcov import Analysis
from robcov.estimators.network import Network
from robcov.networks.genes.details import describe_pair
from robcov.networks.tuning import count_curve, cross_validation, tuning_map
from robcov.plots import style
from robcov.plots.details import gene_figure, pair_figure
from robcov.plots.networks.layout import arrange, pathway_layout
from robcov.plots.networks.matrix import matrix_figure
from robcov.plots.networks.network import Panel, network_figure
from robcov.plots.tuning import loss_figure, map_figure, path_figure

GENES = pd.Index(["<a href='x'>A</a>", "B", "C", "D"])
LAYOUT = arrange(GENES, {"<i>one</i>": GENES[:2], "two": GENES[2:]})
EDGES = (
    np.array([0, 1]),
    np.array([1, 2]),
    {"partial_correlation": np.array([0.7, -0.1]), "kind": np.array(["within", "between"])},
)
PANEL = Panel("<u>title</u>", Network("huber", GENES, *EDGES))


def as_json(figure):
    return json.dumps(figure, default=lambda array: array.tolist(), allow_nan=False)


def test_a_line_shows_its_kind_sign_and_strength_between_its_genes():
    weak, strong = [each for each in network_figure([PANEL], LAYOUT)["data"] if each["mode"] == "lines"]
    assert strong["x"] == [*LAYOUT.xy[[0, 1], 0], None]
    assert strong["line"]["color"] == style.translucent(style.WITHIN, 0.9)
    assert weak["line"]["color"] == style.translucent(style.BETWEEN, 0.9)
    assert strong["line"]["width"] > weak["line"]["width"]
    assert strong["line"]["dash"] == "solid" != weak["line"]["dash"]


def test_a_chosen_gene_lights_its_neighbours_in_both_panels():
    traces = network_figure([PANEL, PANEL], LAYOUT, focus=[2])["data"]
    for axis in ("x", "x2"):
        genes = [each for each in traces if each.get("name") == "genes" and each["xaxis"] == axis]
        assert [value == 1 for each in genes for value in each["marker"]["opacity"]] == [0, 1, 1, 0]


def test_names_stay_text():
    for figure in (
        network_figure([PANEL], LAYOUT, [0]),
        matrix_figure([PANEL], [np.eye(4)], LAYOUT, np.arange(4)),
    ):
        assert "&lt;a href" in as_json(figure)
        assert not any(tag in as_json(figure) for tag in ("<a", "<i", "<u"))


def test_every_figure_is_valid_plotly():
    analysis = Analysis().replace(
        methods=("sample", "huber"), genes={"pathways": (), "most_variable": 12}, tuning={"edges": 10}
    )
    panels = [
        Panel(each.method, each.assign(frequency=np.linspace(0, 1, len(each)))) for each in analysis.networks
    ]
    layout, methods = pathway_layout(analysis), analysis.settings.methods
    figures = [
        network_figure(panels, layout, [0]),
        matrix_figure(
            panels, [analysis.fit(method).correlation for method in methods], layout, np.arange(12)
        ),
        pair_figure(describe_pair(analysis, 0, 1)),
        gene_figure(analysis.table.expression.iloc[:, 0]),
        path_figure({method: count_curve(analysis, method) for method in methods}, analysis.networks),
        loss_figure(cross_validation(analysis, "huber"), 1.0),
        map_figure(tuning_map(analysis), "agreement", 1.0, 1.0),
    ]
    for figure in figures:
        assert go.Figure(json.loads(as_json(figure))).data
