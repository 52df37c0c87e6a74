"""A view is the same on the page and in a saved figure."""

from xml.etree import ElementTree

import numpy as np
import pytest

from robcov import Analysis
from robcov.export.figures.figure import network_figure
from robcov.plots import style
from robcov.plots.networks.views import picture_of
from robcov.settings.view import View

ANALYSIS = Analysis().replace(
    source={"study": "bladder"},
    genes={"pathways": (), "most_variable": 16},
    tuning={"edges": 20},
    evidence={"subsamples": 10},
)
FILTERED = View(frequency=True, least_frequency=0.7)


def test_supported_edges_are_thicker_and_darker_than_all_others():
    panel = picture_of(ANALYSIS, View()).panels[-1]
    (looks, look_of), supported = panel.looks(), panel.network.attributes["q_value"] <= 0.05
    assert 0 < supported.sum() < 20
    assert panel.counts.endswith(f" {supported.sum()} supported")
    opacities, widths = np.array([look[:2] for look in looks])[look_of].T
    assert widths[supported].min() > 2 * widths[~supported].max()
    assert opacities[supported].min() > opacities[~supported].max()


def test_in_the_covariance_view_only_the_filtered_panel_says_so():
    direct, correlated = picture_of(ANALYSIS, FILTERED.replace(mode="Covariance")).panels
    assert direct.network.attributes["frequency"].min() >= 0.7
    assert (direct.remark, correlated.remark) == (
        "found in at least 70% of halves",
        "not tested, and not filtered",
    )
    assert len(direct.network) < len(correlated.network) == 20


def test_difference_compares_the_methods_that_the_view_names():
    panels = picture_of(ANALYSIS, View(mode="Difference", methods=("stable", "huber"))).panels
    assert [panel.title for panel in panels] == ["Huber pilot only", "Both", "Stable network only"]


@pytest.mark.parametrize("mode", ["Side by side", "Difference", "Covariance", "Matrix"])
def test_a_saved_figure_has_the_views_headings_and_lines(mode):
    view = FILTERED.replace(mode=mode, layout="Force-directed")
    picture, svg = picture_of(ANALYSIS, view), ElementTree.fromstring(network_figure(ANALYSIS, "svg", view))
    for number, panel in enumerate(picture.panels, 1):
        axes = svg.find(f".//*[@id='axes_{number}']")
        assert all(words in "".join(axes.itertext()) for words in (panel.title, panel.remark, panel.counts))
        if mode != "Matrix":
            paths = [
                each for each in axes.iterfind(".//{*}path") if style.WITHIN.lower() in each.get("style", "")
            ]
            ends = sorted(float(x) for path in paths for x in path.get("d").split()[1::3])
            expected = np.sort(picture.layout.xy[np.r_[panel.network.rows, panel.network.columns], 0])
            assert len(ends) == len(expected)
            assert not ends or np.corrcoef(ends, expected)[0, 1] > 0.99999
