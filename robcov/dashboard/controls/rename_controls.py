"""Merging or renaming the values of a characteristic."""

import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.runtime import session
from robcov.networks.analysis import Analysis
from robcov.studies.preparation.renaming import renamed, with_new_name, with_renamings

_MOST_VALUES = 200


def show(analysis: Analysis, suggested: str | None = None) -> None:
    rename = analysis.settings.preparation.rename
    samples = renamed(analysis.study, rename).samples
    names = [name for name, column in samples.items() if 0 < column.nunique() <= _MOST_VALUES]
    if not names:
        return
    with st.expander("Merge or rename values", key="renaming"):
        columns = st.columns([2, 3, 2, 1], vertical_alignment="bottom")
        name = columns[0].selectbox(
            "Characteristic", names, names.index(suggested) if suggested in names else 0
        )
        sizes = samples[name].value_counts().sort_index()
        key = f"{name} {hash(rename)}"  # empty again after each change
        values = columns[1].multiselect(
            "Values", sizes.index, format_func=lambda value: f"{value} ({sizes[value]})", key=f"old {key}"
        )
        shortest = min(values, key=len, default="")
        new = columns[2].text_input("New name", placeholder=shortest, key=f"new {key}").strip() or shortest
        if columns[3].button("Merge" if len(values) > 1 else "Rename", disabled=not values):
            session.adopt(with_new_name(session.settings(), analysis.study, name, values, new))
            st.rerun()
        for each in rename:
            st.caption(plain("{}: “{}” is now “{}”.".format(*each)))
        if rename:
            st.button("Restore the names", on_click=_restore, args=(analysis,))


def _restore(analysis: Analysis) -> None:
    session.adopt(with_renamings(session.settings(), analysis.study, ()))
