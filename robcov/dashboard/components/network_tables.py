"""The tables beneath the networks: Table 3's counts, and every edge and gene."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from robcov.dashboard.components.text import small_table
from robcov.estimators.catalogue import title
from robcov.estimators.network import Network
from robcov.networks.analysis import Analysis
from robcov.networks.centrality import gene_roles
from robcov.networks.edge_columns import EDGE_COLUMNS

_HEADER = ("Method", "Within", "Between", "Total", "% within", "By chance", "λ")
_FORMATS = (",", ",", ",", ".0%", ".0%", ".2f")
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
    tuning = analysis.settings.tuning
    with st.container(key="counts"):
        left, right = st.columns(2, gap="medium")
    with left:
        chosen = f"Top {tuning.edges:,} connections" if tuning.edges else "Chosen from the data"
        _counts(f"Equal tuning parameters, λ = {tuning.lam:g}" if tuning.lam else chosen, analysis.counts)
    with right:
        if not tuning.lam and analysis.networks_equal_lambda:
            _counts("Equal tuning parameters", analysis.counts_equal_lambda)


def _counts(caption: str, table: pd.DataFrame) -> None:
    rows = [
        [title(method), *map(_or_dash, figures, _FORMATS)] for method, *figures in table.to_numpy().tolist()
    ]
    small_table(caption, _HEADER, rows)


def _or_dash(value: float, form: str) -> str:
    return "–" if math.isnan(value) else format(value, form)


def lists(analysis: Analysis, networks: Sequence[Network]) -> None:
    """Sortable tables, computed only while they are open."""
    edges = st.expander("Table of connections", key="edge table", on_change="rerun")
    if edges.open:
        with edges:
            sortable(pd.concat(network.edges for network in networks).sort_index(kind="stable"))
    genes = st.expander("Table of genes", key="gene table", on_change="rerun")
    if genes.open:
        table = pd.concat(
            analysis.cache.call(gene_roles, analysis.estimate(each.method)) for each in networks
        )
        with genes:
            sortable(table.sort_values("degree", ascending=False))


def sortable(table: pd.DataFrame) -> None:
    titled = table.assign(method=table["method"].map(title))
    st.dataframe(titled, column_config=_COLUMNS, hide_index=True, placeholder="")
