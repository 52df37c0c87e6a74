from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robcov.dashboard.runtime import address
from robcov.dashboard.runtime.address import from_query, to_query
from robcov.errors import RobcovError
from robcov.settings import File, GeneSet, Settings
from robcov.settings.view import View
from robcov.studies.genes.gene_sets import wikipathways


def test_the_defaults_need_no_query_and_a_change_is_readable():
    assert to_query(Settings(), View()) == {}
    changed = Settings().replace(tuning={"edges": 50}, source={"study": "bladder"})
    assert to_query(changed, View(gene="TLR4")) == {
        "source.study": "bladder",
        "tuning.edges": "50",
        "view.gene": "TLR4",
    }


@given(st.text() | st.sampled_from(["7099", "null", "true", "NaN", '"a"', "[1]", "zip:a", "held:a"]))
def test_any_name_comes_back_as_the_text_that_it_was(name):
    settings = Settings().replace(
        source={"study": File.of(name, b"")},
        preparation={"keep": [(name, name)], "subject": name},
        genes={"pathways": ["WP75", GeneSet(name=name, genes=(name,))]},
        methods=["stable", "kendall"],
        tuning={"lam": 1.25},
    )
    view = View(gene=name, mode="Matrix", frequency=True)
    assert from_query(to_query(settings, view)) == (settings, view)


@pytest.mark.parametrize(
    "query",
    [
        {"tuning.edges": "-1"},
        {"tuning.lam": "NaN"},
        {"view": "3"},
        {"view.mode": "x"},
        {"methods": "[" * 3000},
    ],
)
def test_a_bad_value_is_refused(query):
    with pytest.raises(RobcovError):
        from_query(query)


def test_foreign_parameters_are_passed_over():
    assert from_query({"utm_source": "mail"}) == (Settings(), View())


def with_list(n_genes):
    genes = GeneSet(name="long", genes=tuple(f"GENE{number**3 % 99991}" for number in range(n_genes)))
    return Settings().replace(genes={"pathways": [genes]})


@pytest.mark.parametrize("n_genes", [30, 500, 5000])
def test_a_list_of_any_length_comes_back_from_an_address_that_a_proxy_accepts(n_genes):
    query = to_query(with_list(n_genes), View())
    assert len(urlencode(query)) < 4000
    assert from_query(query)[0] == with_list(n_genes)


def test_only_the_longest_lists_need_the_server_that_wrote_the_address():
    shorter, longer = (to_query(with_list(n_genes), View()) for n_genes in (500, 5000))
    address._held.clear()
    assert from_query(shorter)[0] == with_list(500)
    with pytest.raises(RobcovError, match=r"no longer holds it.*analysis\.toml"):
        from_query(longer)


def test_an_address_that_was_cut_off_says_so():
    with pytest.raises(RobcovError, match="cut off"):
        from_query({"genes.pathways": to_query(with_list(500), View())["genes.pathways"][:-40]})


def test_bundled_sets_that_a_saved_analysis_spells_out_are_named_by_their_ids():
    sets = wikipathways()[:7]
    settings, _ = from_query(to_query(Settings().replace(genes={"pathways": sets}), View()))
    assert settings.genes.pathways == tuple(each.id for each in sets)
