"""Choosing further studies: one to confirm the network in, and those to pool it with."""

import streamlit as st

from robcov.dashboard.controls import uploads
from robcov.dashboard.controls.dialogs import adopt_and_close, ask, attempt, close, is_asked
from robcov.dashboard.runtime import analyses, session
from robcov.messages import brief
from robcov.networks import evidence
from robcov.settings import Cohort, File, Preparation
from robcov.settings.cohorts import as_cohort
from robcov.studies.demos import DEMOS

Entry = str | File | Cohort


def show() -> None:
    cohorts, offered = session.settings().cohorts, _offered()
    labels = {entry: label for label, entry in offered.items()}
    columns = st.columns([2, 2, 1], vertical_alignment="bottom")
    confirming = session.control(
        "confirm in",
        None if cohorts.confirm_in is None else labels[cohorts.confirm_in],
        lambda new: _confirm_in(offered.get(new)),
    )
    columns[0].selectbox("Confirm in", offered, None, placeholder="Choose a second study", **confirming)
    pooling = session.control(
        "pool with",
        [labels[entry] for entry in cohorts.pool_with],
        lambda new: _pool_with([offered[label] for label in new]),
    )
    columns[1].multiselect("Or pool with", offered, placeholder="Choose studies", **pooling)
    columns[2].button(
        "Another study", on_click=ask, args=("cohort",), help="From GEO, or from your own files."
    )
    if is_asked("cohort"):
        _dialog()


def _confirm_in(entry: Entry | None) -> None:
    """A study that takes one role gives up the other, since it cannot confirm what it has helped to find."""
    others = [each for each in session.settings().cohorts.pool_with if each != entry]
    session.update(cohorts={"confirm_in": entry, "pool_with": others})


def _pool_with(entries: list[Entry]) -> None:
    second = session.settings().cohorts.confirm_in
    session.update(cohorts={"confirm_in": None if second in entries else second, "pool_with": entries})


def _offered() -> dict[str, Entry]:
    """Those in use, the visitor's other studies as she has prepared them, and the demos."""
    settings = session.settings()
    demo = DEMOS.get(settings.source.study) if isinstance(settings.source.study, str) else None
    own = [
        Cohort(
            **dict(each.source), preparation=None if each.preparation == Preparation() else each.preparation
        )
        for each in session.studies()
        if each.source != settings.source
        and (each.source.study not in DEMOS or each.preparation != Preparation())
    ]
    demos = [name for name in DEMOS if name != settings.source.study]
    entries = [
        demo and demo.second_cohort,
        settings.cohorts.confirm_in,
        *settings.cohorts.pool_with,
        *own,
        *demos,
    ]
    offered: dict[str, Entry] = {}
    for entry in dict.fromkeys(each for each in entries if isinstance(each, Entry)):
        label = _label(as_cohort(entry))
        offered[f"{label} ({len(offered) + 1})" if label in offered else label] = entry
    return offered


def _label(cohort: Cohort) -> str:
    study = cohort.study
    name = study.name if isinstance(study, File) else DEMOS[study].title if study in DEMOS else study
    return brief(name) + ", as you prepared it" * (cohort.preparation is not None)


@st.dialog("Another study", width="medium", on_dismiss=close)
def _dialog() -> None:
    accession = st.text_input("GEO accession", placeholder="GSE55457", max_chars=200).strip()
    study = uploads.field("Or an expression file", "cohort file") or accession
    left, right = st.columns(2)
    with left:
        platform = uploads.field(
            "Platform (optional)", "cohort platform", help="The first study's serves if it fits."
        )
    with right:
        sheet = uploads.field("Sample sheet (optional)", "cohort sheet")
    st.caption(
        "To choose its samples, columns or platform, open it as a study first. It is then offered here."
    )
    row = st.container(horizontal=True)
    confirming = row.button("Confirm in it", type="primary", disabled=not study)
    if row.button("Pool with it", disabled=not study) or confirming:
        with attempt():
            settings, cohort = (
                session.settings(),
                Cohort.checked({"study": study, "platform": platform, "sample_sheet": sheet}),
            )
            change = (
                {"confirm_in": cohort} if confirming else {"pool_with": (*settings.cohorts.pool_with, cohort)}
            )
            settings = settings.replace(cohorts=change)
            if confirming:
                evidence.confirm(analyses.estimating(settings), settings.methods[0])
            adopt_and_close(settings)
