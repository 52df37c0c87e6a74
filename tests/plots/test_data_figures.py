import pandas as pd
import plotly.graph_objects as go

from robcov.plots.data import components_figure, distributions_figure, tails_figure
from robcov.studies.preparation.overview import gene_tails, principal_components, sample_distributions
from tests.services import expression
from tests.studies.examples import prepared

STUDY = prepared(expression([f"<i>G{at}" for at in range(9)], 30).add_prefix("<b>"))


def coloured_by(values):
    column = pd.Series(values, STUDY.samples.index, name="size")
    return go.Figure(components_figure(principal_components(STUDY), column)).data


def test_groups_differ_in_shape_as_well_as_colour_and_no_sample_is_dropped():
    traces = coloured_by(["a", "b", None] * 10)
    assert [(trace.name, len(trace.x)) for trace in traces] == [("(not given)", 10), ("a", 10), ("b", 10)]
    assert len({trace.marker.symbol for trace in traces}) == 3
    assert sum(len(trace.x) for trace in coloured_by([f"g{at}" for at in range(30)])) == 30


def test_a_quantity_gets_a_colour_scale():
    [trace] = coloured_by([str(at) for at in range(30)])
    assert list(trace.marker.color) == list(range(30))


def test_names_stay_text():
    assert go.Figure(distributions_figure(sample_distributions(STUDY))).data[0].x[0] == "&lt;b&gt;GSM1"
    assert go.Figure(tails_figure(gene_tails(STUDY))).data[0].text[0].startswith("&lt;i&gt;")
    assert coloured_by(["<a>"] * 30)[0].name == "&lt;a&gt;"


def test_many_or_long_names_do_not_make_a_large_legend():
    def shown(labels):
        return go.Figure(
            components_figure(principal_components(STUDY), pd.Series(labels, STUDY.samples.index))
        )

    assert not shown([f"g{at % 15}" for at in range(30)]).layout.showlegend
    long = shown([f"synovial tissue from a joint with arthritis of kind {kind}" for kind in "AB" * 15])
    assert long.layout.showlegend
    assert [trace.name for trace in long.data] == ["synovial t…of kind A", "synovial t…of kind B"]
