"""A gene's partners, and what is already known of pairs."""

import numpy as np
import pandas as pd
import pytest

import robcov
from robcov import RobcovError
from robcov.networks.entry import with_paths
from robcov.networks.genes.known import known_sentence, known_shares
from robcov.networks.genes.partners import find_gene
from tests.networks.planted_modules import TRUTH, planted_analysis


@pytest.fixture(scope="module")
def bladder():
    return robcov.analyze("bladder", methods=["stable"], genes={"pathways": ["Around foxm1"]})


@pytest.mark.parametrize("name", ["foxm1", " FKHL16", "2305", "ENSG00000111206.13", "Forkhead box M1"])
def test_a_gene_is_found_by_any_name(bladder, name):
    assert find_gene(bladder.prepared, name) == "FOXM1"


@pytest.mark.parametrize(("name", "cause"), [("FOXN11", "Did you mean"), ("ins", "INS .* not expressed")])
def test_a_gene_that_is_not_there_says_why(bladder, name, cause):
    with pytest.raises(RobcovError, match=cause):
        bladder.neighbours(name)


def test_foxm1_brings_the_cell_cycle_and_alone_it_stands_for_its_partners(bladder):
    partners = bladder.neighbours("FOXM1")
    assert {"TPX2", "CCNB2", "TOP2A"} <= set(partners.index[:15])
    assert len(partners) == bladder.prepared.unadjusted.shape[1] - 1
    assert set(bladder.genes) == {"FOXM1", *partners.index[:40]}
    alone = bladder.replace(genes={"pathways": [{"name": "List", "genes": ["FOXM1"]}]})
    assert alone.genes.equals(bladder.genes)


def test_planted_partners_come_first_and_the_tests_of_unrelated_genes_keep_their_level():
    analysis = planted_analysis()
    assert set(analysis.neighbours("G100").index[:24]) == {f"G{j}" for j in range(101, 125)}
    p = pd.concat(analysis.neighbours(f"G{j}")["p_value"] for j in np.flatnonzero(TRUTH == 0)[:40])
    assert 0.035 < (p < 0.05).mean() < 0.06


def test_known_and_near_identical_pairs_are_marked(bladder):
    marks = bladder.neighbours("GSTM1")[["known", "near_identical"]]
    assert marks.loc[["GSTM2", "GSTP1", "TOP2A"]].to_numpy().tolist() == [[1, 1], [1, 0], [0, 0]]
    pair = bladder.replace(genes={"pathways": [{"name": "Mast", "genes": ["GSTM1", "GSTM2", "TOP2A"]}]})
    edges = pair.edges.set_index(["gene_a", "gene_b"])
    assert edges.index[edges["near_identical"]].tolist() == [("GSTM1", "GSTM2")]
    assert known_shares(pair)["chance_share"].item() == pytest.approx(1 / 3)


@pytest.mark.parametrize("line", ["{a},{b}\r\n", "{b}\tpp\t{a}\n", "2305\t{a}\t{b}\t0.9\n"])
def test_own_pairs_replace_string_and_change_no_edge(bladder, line, tmp_path):
    ends = bladder.edges[["gene_a", "gene_b"]]
    text = "".join(line.format(a=a.lower(), b=b) for a, b in ends[:10].to_numpy())
    (tmp_path / "pairs.txt").write_text(text, encoding="utf-8-sig", newline="")
    own = with_paths(bladder, evidence={"known_pairs": tmp_path / "pairs.txt"})
    assert np.flatnonzero(own.edges["known"]).tolist() == list(range(10))
    pd.testing.assert_frame_equal(own.edges.drop(columns="known"), bladder.edges.drop(columns="known"))
    assert "pairs.txt: Stable network 10%; by chance 1.2%" in known_sentence(own)


def test_a_file_without_pairs_of_genes_is_refused(bladder, tmp_path):
    (tmp_path / "pairs.txt").write_text("gene,kind\nFOXM1,up\nTPX2,down\n")
    with pytest.raises(RobcovError, match="two columns of this study's genes"):
        _ = with_paths(bladder, evidence={"known_pairs": tmp_path / "pairs.txt"}).edges
