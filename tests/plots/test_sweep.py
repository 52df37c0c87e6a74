"""What the browser shows at a stop must be what the server draws there."""

import json

import pytest

from robcov import Analysis
from robcov.plots.networks import count_table
from robcov.plots.networks.sweep import sweep_arguments, sweep_json, sweep_key
from robcov.plots.networks.views import picture_of
from robcov.settings.view import View

ANALYSIS = Analysis().replace(source={"study": "bladder"}, genes={"pathways": (), "most_variable": 16})


@pytest.mark.parametrize(
    ("mode", "tuning"),
    [
        *(("Side by side", each) for each in ({"edges": 10}, {"lam": 1.0}, {"edges": 0})),
        ("Difference", {"lam": 1.0}),
        ("Covariance", {"edges": 10}),
    ],
)
def test_each_stop_has_the_lines_and_counts_of_its_own_analysis(mode, tuning):
    analysis, view = ANALYSIS.replace(tuning=tuning), View(mode=mode)
    sweep = json.loads(sweep_json(*sweep_arguments(analysis, view)[:2], most=40))
    assert len(sweep["stops"]) >= 8
    for stop, value in list(enumerate(sweep["stops"]))[:: len(sweep["stops"]) // 8]:
        step = analysis.replace(tuning={sweep["field"]: value})
        assert sweep["key"] == sweep_key(step, view.replace(gene="KRT20"))
        rows = count_table.rows(step.networks, step.membership.chance_share)
        assert sweep["tables"][stop][1:] == [cell for row in rows for cell in row]
        for sent, panel in zip(sweep["panels"], picture_of(step, view).panels, strict=True):
            lines = zip(*(sent[name] for name in ("rows", "columns", "looks", "first", "last")), strict=True)
            shown = [
                (a, b, *sweep["looks"][look]) for a, b, look, first, last in lines if first <= stop <= last
            ]
            (looks, look_of), network = panel.looks(), panel.network
            drawn = zip(network.rows, network.columns, look_of, strict=True)
            assert sorted(shown) == sorted((a, b, *looks[look]) for a, b, look in drawn)
            assert sent["counts"][stop] == panel.counts


def test_a_sweep_belongs_to_no_figure_of_other_settings():
    others = [{"pilot": {"k": 2}}, {"tuning": {"delta": 3}}, {"tuning": {"fdr": 0.2}}, {"tuning": {"lam": 1}}]
    keys = {sweep_key(ANALYSIS.replace(**changes), View()) for changes in [{}, *others]}
    assert len({*keys, sweep_key(ANALYSIS, View(layout="Force-directed"))}) == 6
