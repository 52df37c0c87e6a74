"""The sidebar's choice of study: a demo, a GEO accession, the visitor's files, or the paper's own."""

from contextlib import suppress

import streamlit as st

from robcov.dashboard.controls import preparation_controls
from robcov.dashboard.controls.dialogs import ask, is_asked
from robcov.dashboard.controls.opening import carrying, paper_dialogs
from robcov.dashboard.runtime import analyses, feedback, session
from robcov.errors import RobcovError
from robcov.messages import brief
from robcov.settings import File, Source
from robcov.studies.demos import DEMOS
from robcov.studies.study import SeveralPlatforms


def show() -> None:
    source, sources = session.settings().source, _listed()
    label = next(label for label, each in sources.items() if each == source)
    st.selectbox("Study", list(sources), **session.control("study", label, lambda new: _switch(sources[new])))
    _platform(source)

    row = st.container(horizontal=True, gap="xsmall")
    row.button("Open a study", on_click=ask, args=("study",), help="From GEO, or from your own files.")
    if row.button("The paper's analysis", type="tertiary", help="Fetch GSE20129 and two KEGG pathways."):
        paper_dialogs.begin()
    paper_dialogs.show_if_asked()
    if source.study not in DEMOS and (analysis := analyses.shown()):
        if analysis.settings.source == source:
            label = "Replace the sample sheet" if source.sample_sheet else "Add a sample sheet"
            row.button(label, type="tertiary", on_click=ask, args=("sheet",))
        preparation_controls.groups(analysis, hide_if_none=True)
    if is_asked("study") or is_asked("sheet"):
        # The readers of files would slow the first screen.
        from robcov.dashboard.controls.opening import sheet_dialog, study_dialog

        (study_dialog if is_asked("study") else sheet_dialog).show()


def _listed() -> dict[str, Source]:
    """The demos, and then the visitor's own studies by name."""
    latest = {each.source.study: each.source for each in (*session.studies(), session.settings())}
    sources = {demo.title: latest.pop(name, Source(study=name)) for name, demo in DEMOS.items()}
    for study in sorted(latest, key=repr):
        label = brief(study.name if isinstance(study, File) else study)
        sources[f"{label} ({len(sources) - len(DEMOS) + 1})" if label in sources else label] = latest[study]
    return sources


def _switch(source: Source) -> None:
    settings, notices = carrying.resumed(source), list[str]()
    if source.study in DEMOS:  # any other study brings its own genes back
        with suppress(RobcovError):  # the page will say what is wrong
            settings, notices = carrying.fitted(settings)
    session.adopt(settings, notices=notices)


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
            "platform", current, lambda new: session.adopt(carrying.afresh(source.replace(platform=new)))
        )
        st.selectbox("Platform", choices, **chosen)
