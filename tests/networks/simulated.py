"""An analysis of an array, entered as a user's table would be."""

import pandas as pd

from robcov import Analysis, Settings
from robcov.settings import File, GeneSet


def analysis_of(X, n_pathways=2, *, samples=None, **settings):
    """Genes G000, G001, ... in pathways of neighbours; samples S000, ... with the characteristics given."""
    genes, names = [f"G{j:03}" for j in range(X.shape[1])], [f"S{i:03}" for i in range(len(X))]
    tables = {"study": pd.DataFrame(X.T + 8, pd.Index(genes, name="gene"), names)}
    if samples:
        tables["sample_sheet"] = pd.DataFrame(samples, pd.Index(names, name="sample"))
    contents = {role: table.to_csv().encode() for role, table in tables.items()}
    source = {role: File.of(f"{role}.csv", content) for role, content in contents.items()}
    size = len(genes) // n_pathways
    pathways = tuple(
        GeneSet(name=f"P{i}", genes=tuple(genes[i * size : (i + 1) * size])) for i in range(n_pathways)
    )
    base = Settings().replace(
        source=source | {"genes_in": "rows"},
        preparation={"scale": "log"},
        genes={"pathways": pathways},
        methods=("stable",),
        tuning={"edges": 20},
        evidence={"subsamples": 20, "permutations": 19},
    )
    return Analysis(base.replace(**settings), {source[role]: contents[role] for role in source})
