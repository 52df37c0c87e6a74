import pytest

from robcov import read_study
from robcov.settings import File, Genes, GeneSet
from robcov.studies import prepare, resolve_pathways
from robcov.studies.genes.gene_sets import combined_gene_sets
from robcov.studies.genes.names import describe_gene
from robcov.studies.genes.suggestions import unknown_genes
from tests.services import platform_table, series_matrix
from tests.studies.examples import BY_GENE, BY_PROBE, GENES, PROBES, prepared

# Entrez Gene's transcripts of GENES.
REFSEQ = [
    f"NM_{n}" for n in ("000072", "000584", "001442", "000237", "002468.5", "003998", "005037", "138554")
]


@pytest.mark.parametrize(
    "form",
    [
        "{ensembl}_{symbol}",
        "{ensembl}.7|{symbol}",
        "{symbol}_{ensembl}",
        "{symbol} ({entrez})",
        "{entrez}_at",
        "{ensembl}_at",
    ],
)
def test_a_name_that_holds_an_id_finds_its_gene(saved, form):
    table = BY_GENE.rename(index=lambda gene: form.format(**vars(describe_gene(gene))))
    for text in (table.to_csv(), table.T.to_csv()):
        assert prepare(read_study(saved(text))).expression.to_dict() == BY_GENE.T.to_dict()


def test_a_row_with_an_id_and_no_symbol_is_found_by_the_id(saved):
    table = BY_GENE.rename(index=lambda gene: describe_gene(gene).ensembl).assign(label=[*GENES[:6], "", ""])
    assert list(prepare(read_study(saved(table.to_csv()))).expression) == GENES


PLATFORMS = {
    "Clariom S": (
        "SPOT_ID\tSPOT_ID",
        "Coding\t{refseq} // RefSeq // Homo sapiens a (made-up) factor A/B ({gene}), mRNA. "
        "// chr1 // 100 /// ENST00000000001 // ENSEMBL // a factor (of sorts) [gene_biotype:protein_coding]",
    ),
    "HuGene 2.0 ST": ("RANGE_STRAND\tGB_ACC", "+\t{refseq}"),
    "HTA 2.0": (
        "gene_assignment",
        "{refseq} // {gene} // a // 1p /// OTT1 // OTTHUMG00000000961 // NULL /// ENST1 // RP11-34P13.7 // b",
    ),
    "an unknown heading": ("Clone\tLocus tag", "IMAGE:{refseq}\t{gene}"),
}


@pytest.mark.parametrize("kind", PLATFORMS)
def test_a_platform_with_no_column_of_symbols_names_its_genes(saved, kind):
    heading, form = PLATFORMS[kind]
    cells = [form.format(gene=gene, refseq=refseq) for gene, refseq in zip(GENES, REFSEQ, strict=True)]
    platform = saved(platform_table(dict(zip(PROBES, cells, strict=True)), column=heading), "platform.txt")
    assert (
        prepare(read_study(saved(series_matrix(BY_PROBE)), platform)).expression.to_dict()
        == BY_GENE.T.to_dict()
    )


def test_a_mammals_gene_is_one_in_any_case():
    study = prepared(BY_GENE, symbols=["Cd36", "CD36", "cd36", *GENES[3:]], organism="Mus musculus")
    assert study.expression.shape[1] == 6


def test_sets_of_one_name_in_two_files_both_keep_their_genes():
    contents = {
        "a.gmt": b"Mine\t\tTLR4\tLPL\nSame\t\tCD36\n",
        "b.gmt": b"Mine\t\tMYD88\tCD36\nSame\t\tCD36\n",
    }
    files = {File.of(name, content): content for name, content in contents.items()}
    names = [each.name for each in combined_gene_sets(list(files), files)]
    assert names == ["Mine", "Same", "Mine (b.gmt)"]
    sets = resolve_pathways(Genes(pathways=names, gene_sets=tuple(files)), files)
    assert [each.genes for each in sets] == [("TLR4", "LPL"), ("CD36",), ("MYD88", "CD36")]


def test_unknown_names_get_the_studys_nearest_genes():
    genes = ("TRL4", "MYD-88", "NF-κB1", "PPARγ", "il8", "7099", "lpl", "TLR5", "nonsense")
    assert unknown_genes(prepared(BY_GENE), GeneSet(name="mine", genes=genes)) == {
        "TRL4": ("TLR4",),
        "MYD-88": ("MYD88",),
        "NF-κB1": ("NFKB1",),
        "PPARγ": ("PPARG",),
        "TLR5": (),
        "nonsense": (),
    }
