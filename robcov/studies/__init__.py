"""Files and services in, a prepared samples × genes table and gene sets out."""

from robcov.studies.bundle import DEMOS, Demo
from robcov.studies.gene_sets import pasted_gene_set, read_gene_sets, wikipathways
from robcov.studies.kegg import KEGG_TERMS, kegg_organisms, kegg_pathways, search_kegg
from robcov.studies.loading import fetch_study, load_study, read_study
from robcov.studies.names import Gene, describe_gene
from robcov.studies.paper import PAPER, paper_settings
from robcov.studies.pathways import resolve_pathways
from robcov.studies.preparation import PreparedStudy, prepare
from robcov.studies.samples import sample_groups
from robcov.studies.selection import GeneTable, TooFewGenes, select_genes
from robcov.studies.study import SeveralPlatforms, Study

__all__ = [
    "DEMOS",
    "KEGG_TERMS",
    "PAPER",
    "Demo",
    "Gene",
    "GeneTable",
    "PreparedStudy",
    "SeveralPlatforms",
    "Study",
    "TooFewGenes",
    "describe_gene",
    "fetch_study",
    "kegg_organisms",
    "kegg_pathways",
    "load_study",
    "paper_settings",
    "pasted_gene_set",
    "prepare",
    "read_gene_sets",
    "read_study",
    "resolve_pathways",
    "sample_groups",
    "search_kegg",
    "select_genes",
    "wikipathways",
]
