"""Opening the paper's analysis, and asking for what stands in its way: the files, or the group."""

import streamlit as st

from robcov.dashboard.components.text import message, plain
from robcov.dashboard.controls import uploads
from robcov.dashboard.controls.dialogs import adopt_and_close, ask, attempt, close, is_asked
from robcov.dashboard.runtime import analyses
from robcov.messages import brief
from robcov.settings import Settings
from robcov.studies.paper import N_SAMPLES, PAPER, paper_files, paper_group
from robcov.studies.preparation.samples import sample_groups
from robcov.studies.remote.downloads import Unavailable
from robcov.studies.remote.kegg import KEGG_TERMS


def begin() -> None:
    try:
        _open(PAPER)
    except Unavailable as error:
        st.session_state["paper problem"] = str(error).partition(". ")[0]
        ask("paper files")


def show_if_asked() -> None:
    if is_asked("paper files"):
        _files(st.session_state["paper problem"])
    elif is_asked("paper group"):
        _group(st.session_state["paper settings"])


def _open(settings: Settings) -> None:
    analysis = analyses.reading(settings)
    if keep := paper_group(analysis.study):
        adopt_and_close(settings.replace(preparation={"keep": keep}))
    _ = analysis.gene_sets  # if KEGG is out of reach, ask for the files first
    st.session_state["paper settings"] = settings
    ask("paper group")
    st.rerun()


@st.dialog("The paper's analysis", width="medium", on_dismiss=close)
def _files(problem: str) -> None:
    st.warning(f"{message(problem)}. Download these three files on any computer, and drop each in its place.")
    study, platform, gene_sets = (
        uploads.field(f"{role.capitalize()}: [{plain(address.split('/')[-1])}]({address})", f"paper {role}")
        for role, address in paper_files().items()
    )
    st.caption(KEGG_TERMS)
    if st.button("Analyse", type="primary", disabled=not (study and platform and gene_sets)):
        with attempt():
            _open(
                PAPER.replace(source={"study": study, "platform": platform}, genes={"gene_sets": gene_sets})
            )


@st.dialog("The paper's samples", width="medium", on_dismiss=close)
def _group(settings: Settings) -> None:
    with attempt():
        study = analyses.reading(settings).study
        groups = sorted(sample_groups(study).items(), key=lambda group: abs(group[1] - N_SAMPLES))
        choices = [
            (f"{brief(name)}: {brief(value)} ({size:,})", [(name, value)]) for (name, value), size in groups
        ]
        choices.append((f"All {len(study.samples):,} samples, pooled", []))
        st.warning(f"The paper used {N_SAMPLES} samples, but no single group of this file has that many.")
        at = st.selectbox("Samples to analyse", range(len(choices)), format_func=lambda at: choices[at][0])
        if st.button("Analyse these", type="primary"):
            adopt_and_close(settings.replace(preparation={"keep": choices[at][1]}))
