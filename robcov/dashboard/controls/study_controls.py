"""The sidebar's choice of study: a demo, a GEO accession, the visitor's files, or the paper's own."""

from typing import Any

import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.controls import preparation_controls, uploads
from robcov.dashboard.controls.dialogs import adopt_and_close, ask, attempt, close, is_asked
from robcov.dashboard.runtime import analyses, feedback, session
from robcov.messages import brief
from robcov.settings import File, Preparation, Settings, Source
from robcov.studies.demos import DEMOS
from robcov.studies.paper import PAPER, paper_files, paper_group
from robcov.studies.preparation.selection import TooFewGenes
from robcov.studies.remote.downloads import Unavailable
from robcov.studies.remote.kegg import KEGG_TERMS
from robcov.studies.study import SeveralPlatforms

_FALLBACK_GENES = 100
_LAYOUTS: dict[Any, str] = {"auto": "Tell from the names", "rows": "In rows", "columns": "In columns"}


def show() -> None:
    source = session.settings().source
    sources = {demo.title: Source(study=name) for name, demo in DEMOS.items()}
    own = brief(source.study.name if isinstance(source.study, File) else source.study)
    label = DEMOS[source.study].title if isinstance(source.study, str) and source.study in DEMOS else own
    sources[label] = source
    chosen = session.control("study", label, lambda new: session.adopt(_with_study(sources[new])))
    st.selectbox("Study", list(sources), **chosen)
    _platform(source)

    row = st.container(horizontal=True, gap="xsmall")
    row.button("Open a study", on_click=ask, args=("study",), help="From GEO, or from your own files.")
    if row.button("The paper's analysis", type="tertiary", help="Fetch GSE20129 and two KEGG pathways."):
        try:
            _open_paper(PAPER)
        except Unavailable as error:
            st.session_state["paper problem"] = str(error).partition(". ")[0]
            ask("paper")
    if is_asked("study"):
        _open_dialog()
    elif is_asked("paper"):
        _paper_dialog(st.session_state["paper problem"])
    if source.study not in DEMOS and (analysis := analyses.shown()):
        preparation_controls.groups(analysis, hide_if_none=True)
    if st.session_state.pop("genes replaced", False):
        st.toast(
            f"This study lacks the chosen pathways, so its {_FALLBACK_GENES} most variable genes are shown.",
            duration="long",
        )


def _with_study(source: Source) -> Settings:
    """Choices about the last study's samples do not carry over."""
    return session.settings().replace(source=source, preparation=Preparation(), evidence=Settings().evidence)


def _platform(source: Source) -> None:
    """A series with several platforms can be switched between them."""
    failure, analysis = feedback.failure(), analyses.shown()
    if isinstance(failure, SeveralPlatforms):
        choices, current = failure.choices, None
    elif analysis and analysis.settings.source == source and isinstance(source.study, str):
        choices, current = analysis.study.platforms, analysis.study.platform
    else:
        return
    if len(choices) > 1 and current in (None, *choices):
        chosen = session.control(
            "platform", current, lambda new: session.adopt(_with_study(source.replace(platform=new)))
        )
        st.selectbox("Platform", choices, **chosen)


def _open(source: Source) -> None:
    settings = _with_study(source)
    try:
        adopt_and_close(settings)
    except TooFewGenes:
        settings = settings.replace(genes={"pathways": (), "most_variable": _FALLBACK_GENES})
        _ = analyses.reading(settings).table
        st.session_state["genes replaced"] = True
        adopt_and_close(settings)


def _open_paper(settings: Settings) -> None:
    adopt_and_close(settings.replace(preparation={"keep": paper_group(analyses.reading(settings).study)}))


@st.dialog("Open a study", width="medium", on_dismiss=close)
def _open_dialog() -> None:
    from_geo, from_files = st.tabs(["From GEO", "From your files"])
    with from_geo:
        with st.form("accession", border=False):
            accession = st.text_input("GEO accession", placeholder="GSE20129 or GDS507", max_chars=30)
            submitted = st.form_submit_button("Fetch", type="primary")
        _open_choosing_platform(Source(study=accession.strip().upper()), submitted, "geo")
    with from_files:
        kinds = "A CSV, TSV or xlsx table, or a GEO series matrix or SOFT file."
        study = uploads.field("Expression", "study file", help=kinds)
        left, right = st.columns(2)
        with left:
            probes = "A table of probes and their genes. For a GEO file it is fetched if absent."
            platform = uploads.field("Platform (optional)", "platform file", help=probes)
        with right:
            samples = "One row a sample: its group, batch and so on."
            sheet = uploads.field("Sample sheet (optional)", "sample sheet", help=samples)
        genes_in = st.radio(
            "Where are the genes?", list(_LAYOUTS), format_func=_LAYOUTS.__getitem__, horizontal=True
        )
        submitted = st.button("Analyse", type="primary", disabled=study is None)
        if study:
            source = Source(study=study, platform=platform, sample_sheet=sheet, genes_in=genes_in)
            _open_choosing_platform(source, submitted, "files")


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


@st.dialog("The paper's analysis", width="medium", on_dismiss=close)
def _paper_dialog(problem: str) -> None:
    st.warning(f"{plain(problem)}. Download these three files on any computer, and drop each in its place.")
    study, platform, gene_sets = (
        uploads.field(f"{role.capitalize()}: [{plain(address.split('/')[-1])}]({address})", f"paper {role}")
        for role, address in paper_files().items()
    )
    st.caption(KEGG_TERMS)
    if st.button("Analyse", type="primary", disabled=not (study and platform and gene_sets)):
        with attempt():
            _open_paper(
                PAPER.replace(source={"study": study, "platform": platform}, genes={"gene_sets": gene_sets})
            )
