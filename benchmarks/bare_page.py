"""The dashboard's peer: a slider and ready-made figures, and no work. `benchmarks.browser` runs it."""

import importlib
import json
import os
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

LIBRARIES = ("joblib", "numba", "pandas", "pyarrow.parquet", "pydantic", "scipy.stats", "sklearn.base")


@st.cache_resource
def ready_made(name: str) -> list[list[go.Figure]]:
    for library in LIBRARIES:
        importlib.import_module(library)
    rows = json.loads((Path(os.environ["FIGURES"]) / f"{name}.json").read_text(encoding="utf-8"))
    return [[go.Figure(figure) for figure in row] for row in rows]


st.set_page_config(layout="wide", initial_sidebar_state=290)
rows = ready_made(st.query_params["figures"])
position = st.sidebar.slider("Position", 0, 100, 50)
row = rows[(position > 50) % len(rows)]
for column, figure in zip(st.columns(len(row)), row, strict=True):
    column.plotly_chart(figure)
