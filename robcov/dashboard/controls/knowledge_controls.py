"""The outside knowledge that names modules and marks edges: gene sets, KEGG, and known pairs."""

import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.controls import uploads
from robcov.dashboard.runtime import session
from robcov.studies.remote.kegg import KEGG_TERMS


def show() -> None:
    panel = st.expander("Name modules and mark edges from other sources", key="knowledge", on_change="rerun")
    if not panel.open:
        return
    settings = session.settings()
    sets, kegg, pairs = panel.columns(3, gap="large")
    with sets:
        file = uploads.field("Gene sets", "module gene sets", help="A GMT file, as from MSigDB.")
        if file and file not in settings.genes.gene_sets:
            added = {"genes": {"gene_sets": [*settings.genes.gene_sets, file]}}
            st.button("Name the modules from it", type="primary", on_click=session.update, kwargs=added)
        st.caption(plain(" · ".join([*(each.name for each in settings.genes.gene_sets), "WikiPathways"])))
    with kegg:
        chosen = session.control("kegg", settings.genes.kegg or "", _use_kegg)
        st.text_input("KEGG organism", placeholder="hsa for human, mmu for mouse", max_chars=4, **chosen)
        st.caption(KEGG_TERMS)
    with pairs:
        file = uploads.field("Known pairs", "known pairs", help="A table with two columns of genes.")
        if file and file != settings.evidence.known_pairs:
            given = {"evidence": {"known_pairs": file}}
            st.button("Mark these pairs", type="primary", on_click=session.update, kwargs=given)
        if own := settings.evidence.known_pairs:
            back = {"evidence": {"known_pairs": None}}
            st.button(f"Use STRING, not {plain(own.name)}", on_click=session.update, kwargs=back)
        else:
            st.caption("From [STRING](https://string-db.org), CC BY 4.0. They never influence an estimate.")


def _use_kegg(code: str) -> None:
    session.update(genes={"kegg": code.strip() or None})
