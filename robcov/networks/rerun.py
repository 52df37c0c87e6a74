"""A method run again on some of the samples, as the jobs behind the evidence do."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.refit import refit_edges
from robcov.estimators.splits import subject_codes
from robcov.networks.analysis import Analysis
from robcov.networks.methods import fit_method
from robcov.networks.network import Network
from robcov.settings import Pilot, Tuning

Result = TypeVar("Result")

MIN_PART = 3  # samples; with two, all genes correlate perfectly


@dataclass(frozen=True)
class Rerun:
    """One method at a fixed number of edges. It is small, so that it travels to a cluster's workers."""

    method: str
    pilot: Pilot
    tuning: Tuning

    @classmethod
    def of(cls, analysis: Analysis, method: str) -> Self:
        """At the number of edges on screen, since a penalty means something else at another sample size."""
        network = analysis.network(method)
        tuning = Tuning().model_copy(update={"edges": len(network), "delta": network.delta or 2.0})
        return cls(method, analysis.settings.pilot, tuning)

    def with_edges(self, n_edges: int) -> Tuning:
        return self.tuning.model_copy(update={"edges": n_edges})

    def edges(self, X: Floats, subjects: Ints) -> Ints:
        """The `pair_codes` of the network."""
        if not self.tuning.edges:
            return np.empty(0, dtype=np.int64)
        chosen = fit_method(self.method, X, self.pilot, subjects).select(self.tuning)
        return pair_codes(chosen.rows, chosen.columns, X.shape[1])

    def partial_correlations(self, X: Floats, subjects: Ints) -> sparse.csr_array:
        """The network's refitted partial correlations, above the diagonal."""
        shape = (X.shape[1], X.shape[1])
        if not self.tuning.edges or len(X) < MIN_PART:
            return sparse.csr_array(shape)
        fit = fit_method(self.method, X, self.pilot, subjects)
        chosen = fit.select(self.tuning)
        weights = refit_edges(fit.definite, chosen.rows, chosen.columns).partial_correlations
        return sparse.csr_array((weights, (chosen.rows, chosen.columns)), shape)


def remembered(analysis: Analysis, method: str, key: Hashable, compute: Callable[[], Result]) -> Result:
    """The cached result for this method, number of edges and seed."""
    tuning = Rerun.of(analysis, method).tuning
    return analysis.cached((key, analysis.fit_key(method), tuning, analysis.settings.evidence.seed), compute)


def subjects_of(analysis: Analysis) -> Ints:
    return analysis.cached("subject codes", lambda: subject_codes(analysis.values, analysis.table.subjects))


def pair_codes(rows: Ints, columns: Ints, n_genes: int) -> Ints:
    """One number an edge, so that sets of edges can be compared."""
    return rows.astype(np.int64) * n_genes + columns


def codes_of(network: Network) -> Ints:
    return pair_codes(network.rows, network.columns, len(network.genes))


def named_pairs(genes: pd.Index, codes: Ints) -> pd.DataFrame:
    return pd.DataFrame({"gene_a": genes[codes // len(genes)], "gene_b": genes[codes % len(genes)]})
