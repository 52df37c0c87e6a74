"""The dashboard, for `streamlit run app.py`."""

from robcov.dashboard.shell import main

main()
