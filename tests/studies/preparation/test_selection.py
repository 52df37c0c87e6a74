import numpy as np
import pandas as pd
import pytest

from robcov import RobcovError
from robcov.settings import Genes, GeneSet, Preparation, Source
from robcov.studies import load_study, prepare, resolve_pathways, select_genes
from robcov.studies.demos import DEMOS
from robcov.studies.genes.names import describe_gene
from robcov.studies.preparation import selection
from tests.services import expression
from tests.studies.examples import BY_GENE, GENES, losses, prepared, selected

SPELLINGS = [
    ["CXCL8", "TLR4", "MYD88"],
    ["il8", "Tlr4", "myd88"],
    ["3576", "7099", "4615"],
    ["ENSG00000169429.11", "ensg00000136869", "ENSG00000172936"],
    ["IL8|3576", "TLR4|7099", "ENSG00000172936|MYD88"],
]


@pytest.mark.parametrize("in_study", SPELLINGS)
def test_symbols_former_symbols_and_ids_match_each_other_in_any_case(in_study):
    study = prepared(BY_GENE.iloc[:3], symbols=in_study)
    for in_pathway in SPELLINGS:
        table = selected(study, in_pathway).expression
        np.testing.assert_array_equal(table[SPELLINGS[0]], BY_GENE.iloc[:3].T)


def test_an_alias_that_fits_two_genes_is_never_guessed():
    study = prepared(BY_GENE, symbols=["MAPK14", "MAPK1", *GENES[2:]])
    assert losses(selected(study, ["p38", "CD284", "LPL"])) == {"p38": "ambiguous name"}
    study = prepared(BY_GENE, symbols=["p38", *GENES[1:]])
    assert losses(selected(study, ["MAPK14", "TLR4", "LPL"])) == {"MAPK14": "not measured"}


@pytest.mark.parametrize("spell", [str.capitalize, str.upper])
def test_mouse_genes_match_in_any_case_and_keep_their_spelling(spell):
    study = prepared(BY_GENE.rename(index=spell), organism="Mus musculus")
    assert selected(study, ["7099", "myd88", "Lpl"]).pathways["set"] == tuple(
        map(spell, ["LPL", "MYD88", "TLR4"])
    )


def test_a_bacterial_gene_is_not_taken_for_a_human_one_of_the_same_spelling():
    names = ["fadD", "lacZ", *(f"b{at:04}" for at in range(30))]
    study = prepared(expression(names, 6), organism="Escherichia coli")
    assert losses(selected(study, ["8772", "lacZ", "b0001"])) == {"8772": "not measured"}


def test_an_id_outranks_a_symbol_unless_the_ids_are_something_else():
    ids = ["948", "3576", "2167", "4023", "4615", "4790", "5468", "7157"]
    assert list(prepared(BY_GENE, ids=ids).expression) == [*GENES[:-1], "TP53"]
    assert list(prepared(BY_GENE, ids=ids[::-1]).expression) == GENES


def test_dates_become_genes_again_only_where_one_gene_fits():
    study = prepared(BY_GENE, symbols=["3-Mar", "2021-09-09", "1-Mar", "2021-03-02", *GENES[4:]])
    assert list(study.expression) == sorted(["MARCHF3", "SEPTIN9", *GENES[4:]])
    assert any("turned into dates: 1-Mar, 2021-03-02" in note for note in study.notes)


def test_each_loss_is_counted_at_its_step():
    table = BY_GENE.rename(index={"NFKB1": "AFFX-1"})
    table.loc["LPL"], table.loc["PPARG"] = 7.0, table.loc["MYD88"]
    study = prepared(table, symbols=["CD36 /// TLR1", "IL8 /// CXCL8", "--Control", *GENES[3:]])
    result = selected(study, [*GENES, "IL8"])
    assert losses(result) == {
        "CD36": "shared probes only",
        "FABP4": "not measured",
        "NFKB1": "not measured",
        "LPL": "constant",
        "PPARG": "duplicate",
    }
    assert result.coverage.loc["set"].tolist() == [8, 3, 2, 1, 1, 1]
    assert "Left out 1 row shared by several genes, to avoid false edges." in result.notes


def test_the_files_order_changes_nothing():
    table = expression([*GENES, *GENES], 12).assign(GSM13=lambda rows: rows["GSM1"])
    sets = [GeneSet(name="a", genes=tuple(GENES[:5])), GeneSet(name="b", genes=tuple(GENES[:2:-1]))]
    first, second = (select_genes(prepared(each), sets) for each in (table, table.iloc[::-1, ::-1]))
    pd.testing.assert_frame_equal(first.expression, second.expression.iloc[::-1])
    assert first.pathways == second.pathways == {"a": tuple(GENES[:5]), "b": tuple(GENES[3:])}


def test_the_most_variable_genes_are_not_those_with_one_wild_value():
    table = expression(GENES, 30)
    table.loc[["LPL", "TLR4"]] *= 2
    table.loc["CD36", "GSM1"] = 1e4
    result = select_genes(prepared(table), [GeneSet(name="a", genes=("LPL", "MYD88"))], most_variable=2)
    assert result.pathways == {"a": ("LPL", "MYD88"), "Most variable genes": ("LPL", "TLR4")}


def test_too_few_or_too_many_genes_are_refused(monkeypatch):
    study = prepared(BY_GENE)
    with pytest.raises(RobcovError, match=r"Too few genes: test has none of those in set \(not measured\)"):
        selected(study, ["TP53"])
    with pytest.raises(RobcovError, match="only one"):
        selected(study, ["TLR4"])
    with pytest.raises(RobcovError, match="No genes are chosen"):
        select_genes(study, [])
    monkeypatch.setattr(selection, "MAX_GENES", 7)
    with pytest.raises(RobcovError, match="the limit is 7"):
        selected(study, GENES)


@pytest.mark.parametrize(("name", "n", "found"), [("flu_blood", 252, [92, 59]), ("bladder", 57, [96, 60])])
def test_the_demos_cover_the_default_pathways(name, n, found):
    study = prepare(load_study(Source(study=name)), Preparation(correct=False))
    table = select_genes(study, resolve_pathways(Genes()))
    assert (len(table.expression), table.coverage["found"].tolist()) == (n, found)
    assert (DEMOS[name].subject or DEMOS[name].group) in table.confounders
    assert ("252 samples come from 17 subjects." in table.notes) == (name == "flu_blood")


def test_a_gene_is_described_by_its_symbol():
    assert (describe_gene("Tlr4").name, describe_gene("Tlr4").entrez) == ("toll like receptor 4", "7099")
    assert describe_gene("no such gene") is None
