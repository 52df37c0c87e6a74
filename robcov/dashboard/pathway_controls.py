"""The sidebar's choice of pathways."""

import streamlit as st

from robcov.dashboard import session
from robcov.studies import wikipathways


def show() -> None:
    names = {each.id: each.name for each in wikipathways()}
    chosen = session.bound("genes.pathways", lambda pathways: [each for each in pathways if each in names])
    st.multiselect("Pathways", list(names), format_func=lambda key: names[key], **chosen)
