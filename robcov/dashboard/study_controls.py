"""The sidebar's choice of study."""

import streamlit as st

from robcov.dashboard import session
from robcov.networks.analysis import Analysis
from robcov.studies import DEMOS


def show() -> None:
    study = session.settings().source.study

    def choose(name: str) -> None:
        session.update(source={"study": name})

    chosen = session.control("study", study if study in DEMOS else None, choose)
    st.selectbox("Study", list(DEMOS), format_func=lambda name: DEMOS[name].title, **chosen)


def notice(analysis: Analysis) -> None:
    """One line above the networks."""
    for name, share in list(analysis.table.confounders.items())[:1]:
        st.text(f"{name} explains {share:.0%} of these genes' variance.")
