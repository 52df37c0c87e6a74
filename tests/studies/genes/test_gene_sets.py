import tomllib
from itertools import pairwise

import pytest
import tomli_w

from robcov import RobcovError
from robcov.settings import File, Genes, GeneSet
from robcov.studies import read_gene_sets, resolve_pathways, search_kegg, select_genes
from robcov.studies.genes.gene_sets import pasted_gene_set
from robcov.studies.remote import kegg
from robcov.studies.remote.kegg import kegg_organisms
from tests.services import CAPTCHA, stand_in
from tests.studies.examples import BY_GENE, prepared

GMT = (
    b"MY_SET\thttp://example.org\tTLR4\tLPL\tTLR4\r\n\r\n"
    b"Toll signals Homo sapiens hsa04620\t\tMYD88\tTLR4\t\n"
    b"50% off%WikiPathways_20220613%WP9%Homo sapiens\tx\t7099\t4023\n"
)
ENTRY = (
    b"ENTRY       hsa04620   Pathway\nNAME        Toll - Homo sapiens (human)\n"
    b"GENE        7099  TLR4; a receptor\n            1  a protein\nCOMPOUND    C1  Water\n///\n"
)


def resolved(*pathways, gmt=None):
    file = File.of("sets.gmt", gmt) if gmt else None
    return resolve_pathways(Genes(pathways=pathways, gene_sets=file), {file: gmt})


def test_gmt_files_of_msigdb_enrichr_and_wikipathways_are_read(saved):
    assert read_gene_sets(saved(GMT)) == (
        GeneSet(name="MY_SET", genes=("TLR4", "LPL")),
        GeneSet(name="Toll signals Homo sapiens hsa04620", genes=("MYD88", "TLR4"), id="hsa04620"),
        GeneSet(name="50% off", genes=("7099", "4023"), id="WP9"),
    )


@pytest.mark.parametrize("content", [b"", b"a,b,c\n", CAPTCHA, b"\0\1\2\3"], ids=range(4))
def test_what_is_not_a_gmt_file_is_refused(saved, content):
    with pytest.raises(RobcovError, match="GMT file"):
        read_gene_sets(saved(content))


def test_a_name_is_sought_in_the_users_file_and_then_in_wikipathways():
    sets = resolved("my set", "path:hsa04620", "wp75", "PPAR Signaling Pathway", "WP75", gmt=GMT)
    assert [each.id for each in sets] == ["", "hsa04620", "WP75", "WP3942"]


@pytest.mark.parametrize(
    ("name", "near"), [("toll-like", "WP75"), ("tol like", "WP75"), ("PPAR signalling pathway", "WP3942")]
)
def test_an_unknown_pathway_gets_near_names(name, near):
    with pytest.raises(RobcovError, match=f"Unknown pathway '{name}'. Did you mean .*{near}"):
        resolved(name)


def test_two_sets_with_one_name_are_not_guessed_between():
    with pytest.raises(RobcovError, match="Several gene sets"):
        resolved("MY_SET", gmt=GMT + b"MY_SET\t\tTP53\n")


def test_a_pasted_list_may_use_any_separator():
    assert pasted_gene_set("", 'TLR4, il8;7099\n"LPL"\tTLR4').genes == ("TLR4", "il8", "7099", "LPL")
    with pytest.raises(RobcovError, match="no genes"):
        pasted_gene_set("mine", " ,\n")


def test_kegg_is_searched_by_name_or_id_for_any_organism(services):
    services.add_kegg()
    assert kegg_organisms() == {"hsa": "Homo sapiens (human)", "mmu": "Mus musculus (house mouse)"}
    assert search_kegg("RECEPTOR toll") == {"hsa04620": "Toll-like receptor signaling pathway"}
    assert list(search_kegg("path:mmu03320", "MMU")) == ["mmu03320"]
    with pytest.raises(RobcovError, match="no organism 'xyz'"):
        search_kegg("toll", "xyz")


def test_kegg_pathways_are_fetched_once_and_then_work_offline(services):
    services.add_kegg()
    assert resolved("path:HSA04620")[0].genes == stand_in("04620").genes
    services.files.clear()
    assert resolved("hsa03320")[0].genes == stand_in("03320").genes
    assert len(services.requests) == 2


def test_kegg_is_called_at_most_three_times_a_second(services, monkeypatch):
    monkeypatch.setattr(kegg.KEGG, "interval", kegg.INTERVAL)
    services.add_kegg()
    resolved("mmu04620")
    assert kegg.INTERVAL > 1 / 3
    assert [later - earlier > 0.2 for earlier, later in pairwise(services.times)] == [True, True]


def test_a_saved_mouse_pathway_selects_the_same_genes_by_symbol_or_by_id(services):
    services.add_kegg()
    text = tomli_w.dumps(Genes(pathways=resolved("mmu04620")).model_dump(exclude_none=True))
    services.files.clear()
    sets = resolve_pathways(Genes.checked(tomllib.loads(text)))
    for names in (["Myd88", "Tlr4"], ["99994615", "99997099"]):
        study = prepared(BY_GENE.iloc[:2], symbols=names, organism="Mus musculus")
        assert list(select_genes(study, sets).expression) == ["Myd88", "Tlr4"]


def test_kegg_ids_that_are_not_entrez_ids_are_converted(services):
    services.files |= {
        "/kegg/list/pathway/eco": b"path:eco00010\tGlycolysis / Gluconeogenesis - Escherichia coli K-12\n",
        "/kegg/link/eco/pathway": b"eco:b0001\tpath:eco00010\neco:b0002\tpath:eco00010\n",
        "/kegg/list/eco": b"eco:b0001\tabcD; an enzyme\neco:b0002\tputative enzyme; small\n",
        "/kegg/conv/ncbi-geneid/eco": b"eco:b0001\tncbi-geneid:11\n",
    }
    [pathway] = resolved("eco00010")
    assert (pathway.name, pathway.genes) == ("Glycolysis / Gluconeogenesis", ("abcD|b0001|11", "b0002"))


def test_an_organism_with_no_entrez_ids_keeps_its_own(services):
    services.files |= {
        "/kegg/list/pathway/cvi": b"cvi00010\tGlycolysis - A bacterium\n",
        "/kegg/link/cvi/pathway": b"path:cvi00010\tcvi:CV_1\n",
        "/kegg/list/cvi": b"cvi:CV_1\tCDS\t1..90\tabcD; an enzyme\n",
        "/kegg/conv/ncbi-geneid/cvi": b"\n",
    }
    assert resolved("cvi00010")[0].genes == ("abcD|CV_1",)


def test_a_list_that_may_have_been_dropped_between_rows_is_not_kept(services):
    services.add_kegg()
    services.faults["/kegg/list/pathway/hsa"] = ["hang up"]
    assert len(search_kegg("")) < len(search_kegg("")) == 3


@pytest.mark.parametrize(
    ("name", "message"), [("hsa09999", "KEGG does not list it"), ("map04620", "Use hsa04620")]
)
def test_a_wrong_kegg_id_is_named(services, name, message):
    services.add_kegg()
    with pytest.raises(RobcovError, match=message):
        resolved(name)


def test_without_kegg_the_message_names_a_file_that_then_serves():
    with pytest.raises(RobcovError, match=r"KEGG cannot be reached.*WikiPathways.*get/hsa04620"):
        resolved("hsa04620")
    assert resolved("hsa04620", gmt=ENTRY) == (GeneSet(name="Toll", genes=("TLR4|7099", "1"), id="hsa04620"),)
    with pytest.raises(RobcovError, match="cut off"):
        resolved("hsa04620", gmt=ENTRY + ENTRY[:-30])
