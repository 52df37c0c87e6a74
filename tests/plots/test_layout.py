import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from robcov import Analysis
from robcov.plots.networks.labels import gene_labels, pathway_labels
from robcov.plots.networks.layout import (
    ASPECT,
    OTHERS,
    SEVERAL,
    arrange,
    force_layout,
    network_layout,
    pathway_layout,
)
from tests.networks.planted_modules import TRUTH, planted_analysis


def test_among_many_genes_springs_move_only_the_connected(monkeypatch):
    monkeypatch.setattr("robcov.plots.networks.layout.MAX_SPRINGS", 20)
    analysis = Analysis().replace(source={"study": "bladder"}, tuning={"edges": 20})
    moved = (force_layout(analysis).xy != pathway_layout(analysis).xy).any(axis=1)
    np.testing.assert_array_equal(moved, sum(network.degrees for network in analysis.networks) > 0)


def layout_of(sizes, shared=0):
    genes = pd.Index([f"GENE{number}" for number in range(sum(sizes) + shared)])
    parts = np.split(genes.to_numpy(), np.cumsum(sizes))
    return arrange(
        genes, {f"A pathway's long name, {at}": [*part, *parts[-1]] for at, part in enumerate(parts[:-1])}
    )


@pytest.mark.parametrize(
    ("sizes", "shared"), [([2], 0), ([1, 1], 0), ([95, 62], 3), ([400, 9, 30, 30, 70], 20)]
)
def test_pathways_are_separate_discs_that_hold_their_genes_and_no_labels_collide(sizes, shared):
    layout = layout_of(sizes, shared)
    centres, radii = np.array([(each.x, each.y) for each in layout.groups]), [g.radius for g in layout.groups]
    assert (pdist(centres) > [sum(pair) for pair in itertools.combinations(radii, 2)]).all()
    assert (
        np.linalg.norm(layout.xy - centres[layout.group_of], axis=1) < np.take(radii, layout.group_of)
    ).all()
    assert ((layout.xy > 0) & (layout.xy < [ASPECT, 1])).all()
    assert (layout.groups[-1].name == SEVERAL) == bool(shared)
    labels = pathway_labels(layout) + gene_labels(layout, range(len(layout.genes)), 30)
    assert len(labels) > len(sizes)
    assert not any(a.overlaps(b) for a, b in itertools.combinations(labels, 2))


@pytest.mark.parametrize("place", [pathway_layout, force_layout])
def test_no_slider_moves_a_gene_and_connected_genes_lie_close(place):
    usual = Analysis()
    moved = Analysis(usual.settings.replace(tuning={"edges": 20, "delta": 1}, pilot={"k": 3}))
    xy = place(usual).xy
    np.testing.assert_array_equal(xy, place(moved).xy)
    assert pdist(xy).min() > 0
    network = usual.networks[1]
    assert np.linalg.norm(xy[network.rows] - xy[network.columns], axis=1).mean() < 0.8 * pdist(xy).mean()


def test_many_genes_of_one_set_are_drawn_as_their_groups():
    analysis = planted_analysis().replace(tuning={"edges": 400})
    for layout in (pathway_layout(analysis), network_layout(analysis.network("stable"))):
        homes = pd.crosstab(TRUTH, layout.group_of).loc[1:]
        assert homes.idxmax(axis=1).is_unique
        assert ((homes > 0).sum() <= 1).drop(len(layout.groups) - 1, errors="ignore").all()
        assert layout.groups[-1].name == OTHERS
