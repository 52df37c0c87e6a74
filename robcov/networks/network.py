"""One method's network on named genes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Network:
    """Edge i joins `genes[rows[i]]` and `genes[columns[i]]`, with `rows[i] < columns[i]`.

    `weights` holds each edge's `measure`; a partial correlation is refitted without the penalty.
    `lam` is None for a method without one, and `notes` says where the result differs from the request.
    """

    method: str
    genes: pd.Index
    rows: Ints
    columns: Ints
    weights: Floats
    within: Mask
    lam: float | None = None
    delta: float | None = None
    notes: tuple[str, ...] = ()
    measure: Literal["partial_correlation", "correlation"] = "partial_correlation"

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def degrees(self) -> Ints:
        return np.bincount(np.concatenate([self.rows, self.columns]), minlength=len(self.genes))

    @cached_property
    def edges(self) -> pd.DataFrame:
        """One row an edge, in the order of `rows`."""
        return pd.DataFrame(
            {
                "method": self.method,
                "gene_a": self.genes[self.rows],
                "gene_b": self.genes[self.columns],
                self.measure: self.weights,
                "kind": np.where(self.within, "within", "between"),
            }
        )
