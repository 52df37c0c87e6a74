import pytest
from hypothesis import given
from hypothesis import strategies as st

from robcov.dashboard.runtime.address import View, from_query, to_query
from robcov.errors import RobcovError
from robcov.settings import File, GeneSet, Settings


def test_the_defaults_need_no_query_and_a_change_is_readable():
    assert to_query(Settings(), View()) == {}
    changed = Settings().replace(tuning={"edges": 50}, source={"study": "bladder"})
    assert to_query(changed, View(gene="TLR4")) == {
        "source.study": "bladder",
        "tuning.edges": "50",
        "view.gene": "TLR4",
    }


@given(st.text() | st.sampled_from(["7099", "null", "true", "NaN", '"a"', "[1]", "(too long)"]))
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


def test_a_list_too_long_for_an_address_is_not_silently_replaced():
    genes = GeneSet(name="long", genes=tuple(f"GENE{number}" for number in range(2000)))
    with pytest.raises(RobcovError, match=r"analysis\.toml"):
        from_query(to_query(Settings().replace(genes={"pathways": [genes]}), View()))
