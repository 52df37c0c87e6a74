"""A network: named genes, and a table of the edges between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.lazy import cached_property

if TYPE_CHECKING:
    import networkx as nx
    import plotly.graph_objects as go


def pair_codes(rows: Ints, columns: Ints, n_genes: int) -> Ints:
    """One number an edge, so that sets of edges can be compared."""
    return rows.astype(np.int64) * n_genes + columns


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Edge i joins `genes[rows[i]]` and `genes[columns[i]]`, with `rows[i] < columns[i]`.

    Attributes
    ----------
    attributes : dict of str to ndarray
        The further columns of `edges`. The first is the edges' weight.
    lam, delta : float or None
        The constants used, where the method has them.
    notes : tuple of str
        Where the result differs from the request.

    Examples
    --------
    >>> network = robcov.StableNetwork(n_edges=5).fit(X).network_
    >>> len(network.edges), network.to_networkx().number_of_edges(), type(network.plot()).__name__
    (5, 5, 'Figure')
    """

    method: str
    genes: pd.Index
    rows: Ints
    columns: Ints
    attributes: Mapping[str, np.ndarray]
    lam: float | None = None
    delta: float | None = None
    notes: tuple[str, ...] = ()
    pathways: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        penalty = f", λ = {self.lam:.3g}" if self.lam else ""
        return f"Network ({self.method}{penalty}): {len(self):,} edges among {len(self.genes):,} genes"

    def _repr_html_(self) -> str:
        table = self.edges.to_html(max_rows=10, index=False, float_format="{:.3g}".format)
        return f"<p><b>{escape(repr(self))}</b></p>{table}"

    @property
    def weights(self) -> Floats:
        return next(iter(self.attributes.values()))

    @property
    def within(self) -> Mask:
        """Whether each edge's genes share a pathway. With no pathways, all count as one."""
        return self.attributes.get("kind", np.full(len(self), "within")) == "within"

    @property
    def codes(self) -> Ints:
        return pair_codes(self.rows, self.columns, len(self.genes))

    @cached_property
    def degrees(self) -> Ints:
        return np.bincount(np.concatenate([self.rows, self.columns]), minlength=len(self.genes))

    @cached_property
    def edges(self) -> pd.DataFrame:
        """One row an edge."""
        ends = {"gene_a": self.genes[self.rows], "gene_b": self.genes[self.columns]}
        return pd.DataFrame({"method": self.method, **ends, **self.attributes})

    def matrix(self, values: Any) -> np.ndarray:
        """The symmetric matrix that holds these values at the edges, and zero elsewhere."""
        matrix = np.zeros((len(self.genes),) * 2, np.result_type(values))
        matrix[self.rows, self.columns] = matrix[self.columns, self.rows] = values
        return matrix

    def assign(self, **attributes: np.ndarray) -> Self:
        return replace(self, attributes={**self.attributes, **attributes})

    def subset(self, chosen: np.ndarray) -> Self:
        """The edges that a mask picks, or those at these positions, in that order."""
        attributes = {name: values[chosen] for name, values in self.attributes.items()}
        return replace(self, rows=self.rows[chosen], columns=self.columns[chosen], attributes=attributes)

    def strongest_first(self) -> Self:
        return self.subset(np.argsort(-np.abs(self.weights), kind="stable"))

    def by_evidence(self) -> Self:
        """Smallest q-value first; ties go by the p-value, and then by the size of the weight."""
        keys = -np.abs(self.weights), self.attributes["p_value"], self.attributes["q_value"]
        return self.subset(np.lexsort(keys))

    def supported(self, fdr: float = 0.05) -> Mask:
        """Which edges the data support at this false discovery rate. Without q-values, none."""
        return self.attributes.get("q_value", np.full(len(self), np.inf)) <= fdr

    def touching(self, genes: Sequence[int]) -> Mask:
        """Which edges end at every one of these genes."""
        return ((self.rows[:, None] == list(genes)) | (self.columns[:, None] == list(genes))).all(axis=1)

    def to_networkx(self) -> "nx.Graph":
        """Every gene as a node, and the columns of `edges` as the edges' attributes."""
        import networkx as nx

        graph = nx.empty_graph(self.genes.tolist())
        graph.update(nx.from_pandas_edgelist(self.edges, "gene_a", "gene_b", list(self.attributes)))
        graph.name = self.method
        return graph

    def plot(self) -> "go.Figure":
        """The network as the dashboard draws it."""
        from robcov.plots.networks.network import notebook_figure

        return notebook_figure(self)
