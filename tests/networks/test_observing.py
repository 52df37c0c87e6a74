import pickle

import numpy as np
import pandas as pd
import pytest

from robcov import analyze
from robcov.networks.factor_summary import factor_table, undamped_network
from robcov.simulation import draw, make_model

N, P = 60, 30
MODEL = make_model("scale-free", P)
GENES = [f"G{at:04}" for at in range(1030)]
BATCH = np.arange(N) % 2


def study(strength=2.0, n_genes=1030, planted=True):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(N, n_genes))
    if planted:
        values[:, :P] = (graph := draw(MODEL, N)) / graph.std(axis=0)
    values += strength * np.outer(2 * BATCH - 1 + 0.3 * rng.normal(size=N), rng.normal(size=n_genes))
    return pd.DataFrame(values, [f"s{at:02}" for at in range(N)], GENES[:n_genes])


def analysed(table, samples=None, edges=MODEL.n_edges, **preparation):
    samples = None if samples is None else pd.DataFrame(samples, table.index).astype(str)
    genes = {"pathways": [{"name": "set", "genes": GENES[:P]}]}
    return analyze(table, samples, genes=genes, tuning={"edges": edges}, preparation=preparation)


def true_share(network):
    return MODEL.adjacency[network.rows, network.columns].mean()


@pytest.mark.parametrize("method", ["huber", "stable"])
def test_a_graph_under_a_factor_is_found_nearly_as_well_as_without_it(method):
    analysis, limit = analysed(study()), true_share(analysed(study(0)).estimate(method))
    assert true_share(analysis.estimate(method)) > 0.8 * limit
    before = undamped_network(analysis, method)
    assert true_share(before) < 0.7 * limit
    assert set(before.codes) == set(analysed(study(), correct=False).estimate(method).codes)


def test_a_factor_alone_gives_no_edge():
    assert len(analysed(study(planted=False), edges=0).estimate("stable")) == 0
    assert len(analysed(study(planted=False), edges=0, correct=False).estimate("stable")) > 0


@pytest.mark.parametrize(
    ("table", "note"), [(study(0), "other genes show none"), (study(n_genes=400), "takes 500 other genes")]
)
def test_nothing_is_removed_without_cause_or_means(table, note):
    analysis = analysed(table)
    assert np.array_equal(analysis.values, table[GENES[:P]])
    assert note in analysis.notes[-1]
    assert factor_table(analysis).empty


def test_a_known_batch_gives_no_edge_even_where_no_other_genes_show_it():
    table = study(0, P, planted=False) + 3 * np.outer(BATCH, np.linspace(-1, 1, P))
    assert len(analysed(table, {"batch": BATCH}, edges=0).estimate("stable")) == 0
    assert len(analysed(table, edges=0).estimate("stable")) > 0


def test_factors_that_the_analysed_genes_follow_more_than_others_give_no_edge():
    """Half as many factors as samples, of which a test can afford to regress out only a half."""
    rng, found = np.random.default_rng(0), 0
    for _ in range(20):
        loadings = rng.normal(size=(15, 1030)) * np.where(np.arange(1030) < 100, 1.0, 0.25)
        values = rng.normal(size=(30, 1030)) + rng.normal(size=(30, 15)) @ loadings
        genes = {"pathways": [{"name": "set", "genes": GENES[:100]}]}
        analysis = analyze(pd.DataFrame(values, columns=GENES), genes=genes, tuning={"edges": 0})
        found += len(analysis.estimate("stable")) > 0
    assert found <= 2


@pytest.mark.parametrize("method", ["huber", "stable"])
def test_one_more_gene_leaves_the_network_nearly_as_it_was(method):
    fewer, more = (
        analyze("bladder", genes={"pathways": [], "most_variable": size}).estimate(method).to_networkx()
        for size in (150, 151)
    )
    assert sum(more.has_edge(*edge) for edge in fewer.edges) >= 90


def test_a_wild_cell_stays_in_its_own_sample():
    wild = study()
    wild.iloc[7, 3] += 100
    change = analysed(wild).values - analysed(study()).values
    assert change[7, 3] == pytest.approx(100, abs=0.5)
    assert np.abs(np.delete(change.ravel(), 7 * P + 3)).max() < 0.3


def test_a_bad_array_stays_as_it_is_and_shapes_no_factor():
    table = study(0.7)
    table.iloc[0] += np.random.default_rng(1).normal(0, 8, table.shape[1])
    analysis = analysed(table)
    assert np.array_equal(analysis.values[0], table.iloc[0, :P])
    np.testing.assert_allclose(analysis.values[1:], analysed(table.iloc[1:]).values)


def test_a_part_is_corrected_on_its_own_samples():
    samples, half = {"site": np.arange(N) % 3}, np.arange(N) < 30
    whole = pickle.loads(pickle.dumps(analysed(study(), samples, adjust=["site"]).observations))
    alone = analysed(study()[half], {"site": samples["site"][half]}, adjust=["site"]).observations
    np.testing.assert_allclose(whole.part(half).values, alone.values, atol=1e-8)
    assert whole.part(half).spent == pytest.approx(alone.spent)


def test_adjusting_for_pairs_spends_half_of_the_samples_in_halves_too():
    pairs = {"pair": np.arange(N) // 2}
    analysis = analysed(study(0, P, planted=False), pairs, edges=0, adjust=["pair"])
    data = analysis.observations
    assert (data.n_effective, data.covariates.shape[1], len(analysis.estimate("stable"))) == (31, 29, 0)
    assert data.part(np.arange(20)).n_effective == 11
    one_of_each = data.part(BATCH == 0)
    assert (one_of_each.spent, one_of_each.values.std() > 0.9) == (0, True)


def test_a_factor_is_described_by_what_it_follows_and_the_genes_that_carry_it():
    table = study()
    factor = factor_table(analysed(table, {"batch": BATCH, "site": np.arange(N) % 3})).loc[1]
    assert factor["variance"] > 0.5
    assert list(factor["characteristics"]) == ["batch"]
    shifts = table[BATCH == 1].mean() - table[BATCH == 0].mean()
    assert (shifts[factor["higher"] + factor["lower"]].abs() > shifts.abs().quantile(0.95)).all()
    assert shifts[factor["higher"][0]] * shifts[factor["lower"][0]] < 0
