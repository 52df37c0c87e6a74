"""Small studies for the tests."""

import pandas as pd

from robcov.settings import GeneSet, Preparation
from robcov.studies import Study, prepare, select_genes
from robcov.studies.genes.annotation import named_by
from tests.services import expression

GENES = ["CD36", "CXCL8", "FABP4", "LPL", "MYD88", "NFKB1", "PPARG", "TLR4"]
PROBES = {f"{100 + at}_at": gene for at, gene in enumerate(GENES)}
BY_GENE = expression(GENES, 6)
BY_PROBE = expression(list(PROBES), 6)


def study_of(table, symbols=None, ids=None, organism="", assay="unknown", **characteristics):
    """A study from a table of rows × samples."""
    samples = pd.DataFrame(characteristics, index=table.columns)
    study = Study("test", table.T.astype(float), samples, organism=organism, assay=assay)
    return named_by(study, symbols or list(table.index), ids)


def prepared(table, preparation=None, **options):
    return prepare(study_of(table, **options), Preparation(**(preparation or {})))


def selected(study, genes):
    return select_genes(study, [GeneSet(name="set", genes=tuple(genes))])


def losses(table):
    return dict(zip(table.lost["gene"], table.lost["step"], strict=True))
