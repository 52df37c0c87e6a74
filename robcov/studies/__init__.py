"""Files and services in, a prepared samples × genes table and gene sets out."""

from robcov.studies.bundle import DEMOS, Demo
from robcov.studies.gene_sets import pasted_gene_set, read_gene_sets, wikipathways
from robcov.studies.loading import load_study
from robcov.studies.names import Gene, describe_gene
from robcov.studies.pathways import resolve_pathways
from robcov.studies.preparation import PreparedStudy, prepare
from robcov.studies.samples import sample_groups
from robcov.studies.selection import GeneTable, select_genes
from robcov.studies.study import SeveralPlatforms, Study

__all__ = [
    "DEMOS",
    "Demo",
    "Gene",
    "GeneTable",
    "PreparedStudy",
    "SeveralPlatforms",
    "Study",
    "describe_gene",
    "load_study",
    "pasted_gene_set",
    "prepare",
    "read_gene_sets",
    "resolve_pathways",
    "sample_groups",
    "select_genes",
    "wikipathways",
]
