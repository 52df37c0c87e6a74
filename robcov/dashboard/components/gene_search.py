"""The search for any gene of the study, by any of its names."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from robcov.dashboard.components.text import plain
from robcov.dashboard.runtime import analyses, session
from robcov.errors import RobcovError
from robcov.networks.analysis import Analysis


def show(analysis: Analysis, place: DeltaGenerator) -> None:
    """The list offers the network's genes, since sending all of a study's would slow every repaint."""
    view = session.view()
    gene = view.gene if view.partner is None else None
    place.selectbox(
        "Find a gene",
        list(dict.fromkeys([*analysis.genes, *filter(None, [gene])])),
        None,
        placeholder="Find any gene",
        label_visibility="collapsed",
        accept_new_options=True,
        filter_mode="prefix",
        **session.control("gene search", gene, lambda name: _choose(analysis, name)),
    )
    if refusal := st.session_state.pop("gene not found", None):
        st.toast(plain(refusal), icon=":material/search_off:", duration="long")


def _choose(analysis: Analysis, name: str | None) -> None:
    from robcov.networks.genes.partners import find_gene

    try:
        if name and name not in analysis.genes:
            name = find_gene(analyses.reading(analysis.settings).prepared, name)
        session.update(view={"gene": name or None, "partner": None})
    except RobcovError as error:
        st.session_state["gene not found"] = str(error)
