"""The tables beneath the networks: Table 3's counts, and every edge and gene."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from robcov.dashboard.components.text import small_table
from robcov.dashboard.runtime import session
from robcov.estimators.catalogue import title
from robcov.estimators.network import Network
from robcov.networks.analysis import Analysis
from robcov.networks.edge_columns import EDGE_COLUMNS
from robcov.networks.genes.centrality import gene_roles
from robcov.plots.networks import count_table

_COLUMNS: dict[str, Any] = {
    "method": "Method",
    "gene": "Gene",
    "gene_a": "Gene",
    "gene_b": "Other gene",
    **{
        name: each.title
        if each.format == "%s"
        else st.column_config.NumberColumn(each.title, format=each.format)
        for name, each in EDGE_COLUMNS.items()
    },
    "degree": st.column_config.NumberColumn("Degree", help="How many connections the gene has."),
    "betweenness": st.column_config.NumberColumn(
        "Betweenness",
        format="%.4f",
        help="The share of shortest routes between other genes that pass through it.",
    ),
    "community": st.column_config.NumberColumn(
        "Community", help="Its group of closely connected genes; 1 is the largest."
    ),
}


def counts(analysis: Analysis) -> None:
    """Both halves of Table 3. With λ chosen they are the same, so one is shown."""
    tuning, chance = analysis.settings.tuning, analysis.membership.chance_share
    with st.container(key="counts"):
        left, right = st.columns(2, gap="medium")
    with left:
        small_table(
            count_table.caption(tuning), count_table.HEADER, count_table.rows(analysis.networks, chance)
        )
    with right:
        if not tuning.lam and (equal := analysis.networks_equal_lambda):
            small_table("Equal tuning parameters", count_table.HEADER, count_table.rows(equal, chance))


def lists(analysis: Analysis, networks: Sequence[Network]) -> None:
    """Sortable tables, computed only while they are open."""
    edges = st.expander("Table of connections", key="edge table", on_change="rerun")
    if edges.open:
        with edges:
            sortable(pd.concat(network.edges for network in networks).sort_index(kind="stable"), "edge rows")
    genes = st.expander("Table of genes", key="gene table", on_change="rerun")
    if genes.open:
        table = pd.concat(
            analysis.cache.call(gene_roles, analysis.estimate(each.method)) for each in networks
        )
        with genes:
            sortable(table.sort_values("degree", ascending=False), "gene rows")


def sortable(table: pd.DataFrame, key: str | None = None) -> None:
    """With a `key`, choosing a cell by the mouse or the arrow keys opens its row's gene or edge."""
    titled = table.assign(method=table["method"].map(title))
    options: dict[str, Any] = {}

    def open_row() -> None:
        for row, _ in st.session_state[key or ""].selection.cells:
            genes = table.iloc[row].filter(["gene", "gene_a", "gene_b"]).tolist()
            session.update(view=dict(zip(("gene", "partner"), [*genes, None], strict=False)))

    if key:
        options = {"key": key, "on_select": open_row, "selection_mode": "single-cell"}
    st.dataframe(titled, column_config=_COLUMNS, hide_index=True, placeholder="", **options)
