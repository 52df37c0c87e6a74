"""A gene's closest partners in the whole study, and the way from them to a network."""

import pandas as pd
import streamlit as st

from robcov.dashboard.components import button_table
from robcov.dashboard.runtime import analyses, session
from robcov.estimators.inference import FDR
from robcov.networks.analysis import Analysis
from robcov.networks.edge_columns import EDGE_COLUMNS
from robcov.networks.genes.gene_choice import N_PARTNERS

_SHOWN = ("correlation", "q_value")


def marks(pair: pd.Series) -> str:
    return "near-identical" if pair["near_identical"] else "known" if pair["known"] else ""


def show(analysis: Analysis, gene: str) -> None:
    partners = analyses.reading(analysis.settings).neighbours(gene)
    rows = [
        [name, *(EDGE_COLUMNS[column].text(pair[column]) for column in _SHOWN), marks(pair)]
        for name, pair in partners.head(N_PARTNERS).iterrows()
    ]
    header = ["Gene", *(EDGE_COLUMNS[column].title for column in _SHOWN), ""]
    button_table.show("partners", "Closest partners in the whole study", header, rows, _open_gene)
    st.caption(
        f"Of {len(partners):,} genes, {(partners['q_value'] <= FDR).sum():,} correlate with it at "
        f"q ≤ {FDR:g}. Its network shows which of the closest do so directly."
    )


def _open_gene(gene: str) -> None:
    session.update(view={"gene": gene, "partner": None})


def offer_network(pathway: str, add: str) -> bool:
    """Buttons that draw these genes alone, or beside the present ones. True once either is pressed."""
    genes = session.settings().genes
    alone = {"genes": {"pathways": [pathway], "most_variable": None}}
    beside = {"genes": {"pathways": list(dict.fromkeys([*genes.pathways, pathway]))}}
    drawn = st.button("Draw its network", type="primary", on_click=session.update, kwargs=alone)
    return st.button(add, disabled=pathway in genes.pathways, on_click=session.update, kwargs=beside) or drawn
