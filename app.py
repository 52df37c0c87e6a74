"""The dashboard, for `streamlit run app.py`."""

import streamlit as st

from robcov.dashboard import shell
from robcov.dashboard.runtime import plotly_script, server

if __name__ == "__main__":  # each run of a visitor's page
    shell.main()
else:  # once, before the server listens
    app = st.App(__file__, lifespan=server.starting, routes=[plotly_script.ROUTE])
