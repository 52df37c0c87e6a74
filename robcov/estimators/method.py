"""What every method is: declared once, fitted once, and then asked for its network at any sparsity."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.inference import FDR, edge_evidence
from robcov.estimators.inference.sentences import NOTHING_AT_LAM, why_nothing
from robcov.estimators.network import Network, pair_codes
from robcov.estimators.observations import Observations
from robcov.estimators.refit import refit_edges
from robcov.settings import Tuning


@dataclass(frozen=True)
class Sparsity:
    """A penalty, or else a number of edges. With neither, as many as the data support at `fdr`."""

    n_edges: int | None = None
    lam: float | None = None
    delta: float = 2.0
    fdr: float = FDR

    @classmethod
    def of(cls, tuning: Tuning) -> Self:
        n_edges = None if tuning.lam else tuning.edges or None
        return cls(n_edges, tuning.lam, tuning.delta, FDR if n_edges else tuning.fdr)


@dataclass(frozen=True, eq=False)
class Selection:
    """The chosen pairs of variables, with `rows < columns`."""

    rows: Ints
    columns: Ints
    lam: float | None = None
    delta: float | None = None
    notes: tuple[str, ...] = ()


class Fit(ABC):
    """A method's work on one table, up to where sparsity enters. Matrices are on the correlation scale."""

    data: Observations
    correlation: Floats
    definite: Floats
    """The positive definite matrix that edges are refitted on."""

    @abstractmethod
    def select(self, sparsity: Sparsity) -> Selection: ...

    def precision(self, network: Network) -> Floats:
        return refit_edges(self.definite, network.rows, network.columns).precision

    def network(self, sparsity: Sparsity, method: str = "", genes: pd.Index | None = None) -> Network:
        """The selected edges, with the evidence for each and in its order."""
        chosen, asked = self.select(sparsity), sparsity.n_edges
        if asked is not None and (found := len(chosen.rows)) != asked:
            tie = f"{found} connections in place of {asked}, because of a tie."
            short = f"{asked} connections cannot be reached; it gives {found} at most."
            chosen = replace(chosen, notes=(tie if found > asked else short, *chosen.notes))
        if asked is None and not len(chosen.rows):
            why = NOTHING_AT_LAM if sparsity.lam and chosen.lam else why_nothing(self.data, sparsity.fdr)
            chosen = replace(chosen, notes=(why, *chosen.notes))
        evidence = edge_evidence(self.data, chosen.rows, chosen.columns)
        genes = pd.RangeIndex(len(self.definite)) if genes is None else genes
        return Network(method, genes, attributes=evidence.attributes, **vars(chosen)).by_evidence()

    def codes(self, sparsity: Sparsity) -> Ints:
        """The network's `codes`, without the cost of its weights."""
        chosen = self.select(sparsity)
        return pair_codes(chosen.rows, chosen.columns, len(self.definite))


@dataclass(frozen=True)
class Method:
    """`fit` gets the `Observations`, and as keywords the `options`: fields of `Pilot`, or `random_state`.

    `sentence` goes into the methods paragraph, with `{network}`, `{size}` and the options filled in.
    Methods that share a `preamble` have it said once.
    """

    title: str
    fit: Callable[..., Fit]
    sentence: str
    options: tuple[str, ...] = ()
    preamble: str = ""
    citations: tuple[str, ...] = ()
    has_penalty: bool = False
    is_slow: bool = False
