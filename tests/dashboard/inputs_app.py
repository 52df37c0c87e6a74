"""The controls of the inputs and the Data page, without the rest of the dashboard."""

import streamlit as st

from robcov.dashboard.data_page import data_page
from robcov.dashboard.pathway_controls import pathway_controls
from robcov.dashboard.study_controls import study_controls
from robcov.settings import Settings
from robcov.studies import load_study, prepare, resolve_pathways, select_genes


class Visitor:
    def __init__(self):
        self.files = {}
        self.adopt(Settings())

    def adopt(self, settings):
        prepared = prepare(load_study(settings.source, self.files), settings.preparation)
        sets = resolve_pathways(settings.genes, self.files)
        self.table = select_genes(prepared, sets, settings.genes.most_variable)
        self.settings, self.prepared = settings, prepared


st.set_page_config(layout="wide")
if "visitor" not in st.session_state:
    st.session_state["visitor"] = Visitor()
with st.sidebar:
    study_controls(st.session_state["visitor"])
    pathway_controls(st.session_state["visitor"])
data_page(st.session_state["visitor"])
