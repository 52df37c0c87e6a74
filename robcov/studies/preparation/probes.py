"""One column for a gene that several rows measure."""

import numpy as np
import pandas as pd

from robcov.studies.preparation.normalisation import Values, median

PROBE_RULES = {
    "highest-mean": "its probe with the highest mean",
    "highest-variance": "its most variable probe",
    "mean": "the mean of its probes",
    "median": "the median of its probes",
}


def one_column_a_gene(
    values: Values, usable: np.ndarray, genes: np.ndarray, rule: str
) -> tuple[Values, np.ndarray]:
    """Samples × genes in alphabetical order, and each gene's leading row."""
    codes = pd.factorize(genes[usable], sort=True)[0]
    probes = values[:, usable]
    means, variances = np.nanmean(probes, axis=0).round(10), np.nanvar(probes, axis=0).round(10)
    order = np.lexsort(
        (-means, -variances, codes) if rule == "highest-variance" else (-variances, -means, codes)
    )
    starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
    table = probes[:, order[starts]]
    if rule in ("mean", "median"):
        # Filled first, or a gap in a bright probe would look like a fall in the gene.
        probes = np.where(np.isnan(probes), median(probes, axis=0), probes)
        sizes = np.diff(starts, append=len(order))
        for size in np.unique(sizes[sizes > 1]):
            members = probes[:, order[starts[sizes == size, None] + np.arange(size)]]
            table[:, sizes == size] = members.mean(axis=2) if rule == "mean" else median(members, axis=2)
    return table, usable[order[starts]]
