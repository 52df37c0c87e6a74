"""The dialog that opens a study from GEO or from the visitor's files."""

import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.controls import uploads
from robcov.dashboard.controls.dialogs import adopt_and_close, attempt, close
from robcov.dashboard.controls.opening import carrying, columns
from robcov.dashboard.runtime import session
from robcov.settings import Source
from robcov.studies.remote import geo
from robcov.studies.study import SeveralPlatforms


@st.dialog("Open a study", width="medium", on_dismiss=close)
def show() -> None:
    from_geo, from_files = st.tabs(["From GEO", "From your files"])
    with from_geo:
        _from_geo()
    with from_files:
        _from_files()


def _from_geo() -> None:
    with st.form("accession", border=False):
        example = "GSE20129, GDS507, or the address of its page"
        accession = st.text_input("GEO accession", placeholder=example, max_chars=500)
        submitted = st.form_submit_button("Fetch", type="primary")
    source = Source(study=geo.accession(accession, "GSE", "GDS") or accession)
    last = carrying.earlier(source.study)
    is_at_hand = last is not None and not set(last.files) - session.files().keys()
    _open_choosing_platform(last.source if last and is_at_hand else source, submitted, "geo")


def _from_files() -> None:
    kinds = "A table as text, a workbook, GCT or h5ad; or a GEO series matrix or SOFT file."
    study = uploads.field("Expression", "study file", help=kinds)
    left, right = st.columns(2)
    with left:
        probes = "A table of probes and their genes. For a GEO file it is fetched if absent."
        platform = uploads.field("Platform (optional)", "platform file", help=probes)
    with right:
        samples = "One row a sample: its group, batch and so on."
        sheet = uploads.field("Sample sheet (optional)", "sample sheet", help=samples)
    source = study and columns.chosen(Source(study=study, platform=platform, sample_sheet=sheet))
    submitted = st.button("Analyse", type="primary", disabled=source is None)
    if source:
        _open_choosing_platform(source, submitted, "files")


def _open(source: Source) -> None:
    adopt_and_close(*carrying.fitted(carrying.resumed(source)))


def _open_choosing_platform(source: Source, submitted: bool, key: str) -> None:
    if submitted:
        with attempt():
            try:
                _open(source)
            except SeveralPlatforms as several:
                st.session_state[f"{key} platforms"] = source, several.choices
    asked, choices = st.session_state.get(f"{key} platforms", (None, ()))
    if asked == source:
        st.write("This series was measured on several platforms. Choose one:")
        row = st.container(horizontal=True)
        for platform in [name for name in choices if row.button(plain(name), key=f"{key} {name}")]:
            with attempt():
                _open(source.replace(platform=platform))
