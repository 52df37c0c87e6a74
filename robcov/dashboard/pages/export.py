"""The Export page: every file that `--out` writes, made when it is clicked, and the way back in."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from robcov.dashboard.components.text import message, plain
from robcov.dashboard.controls import uploads
from robcov.dashboard.runtime import analyses, background, feedback, session
from robcov.errors import RobcovError
from robcov.export.bundle import Bundle, gathered_bundle
from robcov.export.report.methods_text import methods_paragraph
from robcov.export.saved import MAX_BYTES, parse_analysis
from robcov.networks.analysis import Analysis
from robcov.networks.evidence.summary import is_quick

SECTIONS = {
    "Figure": (
        "The networks as you last saw them, at the width of a journal's page.",
        (".svg", ".pdf", ".png"),
    ),
    "Tables": ("The workbook keeps gene names from turning into dates.", (".xlsx", ".tex", ".csv")),
    "Graphs": ("For Cytoscape or networkx.", (".graphml",)),
    "Repeat it": ("Every setting and gene list, and a script that runs them.", (".toml", ".py")),
}


def show(analysis: Analysis) -> None:
    main, side = st.columns([3, 2], gap="large")
    with side, feedback.working():
        _open_saved(analysis)
    with main:
        st.subheader("Take it away", anchor=False)
        bundle = _downloads(analysis)
    with side:
        st.subheader("Methods", anchor=False)
        st.caption("What this analysis did. The report adds the sources.")
        st.code(methods_paragraph(analysis, bundle.evidence), language=None, wrap_lines=True)


def _downloads(analysis: Analysis) -> Bundle:
    """Draw the options and the downloads."""
    quick = is_quick(analysis)
    with st.container(horizontal=True, gap="medium"):
        evidence = st.toggle(
            "Include the evidence",
            quick,
            help="Estimates each network again on random halves, to tell which connections repeat.",
        )
        covariance = st.toggle("Include the covariance networks")
    view = session.view()
    bundle, ready = Bundle(analysis, evidence, covariance, view=view), True
    if evidence:
        work = partial(gathered_bundle, analysis, covariance, view)
        try:
            with st.container():  # so that the buttons keep their places when the progress goes
                gathered = background.run("export", work, "Gathering the evidence", late=quick)
            bundle, ready = gathered or bundle, gathered is not None
        except RobcovError as error:
            st.warning(f"The files are without the evidence, which could not be gathered. {message(error)}")
            bundle = replace(bundle, evidence=False)

    def offer(name: str, make: Callable[[], bytes], label: str = "", **look: Any) -> None:
        # A click waits for quick evidence. For more than three minutes the browser would not.
        waiting = not (ready or quick) and (name == "robcov.zip" or bundle.holds_evidence(name))
        queued = analyses.ESTIMATING.taking(analyses.turns(analysis))(make)
        st.download_button(plain(label or name), queued, name, on_click="ignore", disabled=waiting, **look)

    makers = bundle.makers if ready else bundle.main_makers
    with st.container(horizontal=True):
        offer("robcov.zip", bundle.zipped, "Everything, as a zip file", type="primary")
        offer("report.html", makers["report.html"], "The report")
    for title, (explanation, endings) in SECTIONS.items():
        st.markdown(f"**{title}** &nbsp; :gray[{explanation}]")
        with st.container(horizontal=True):
            for name in (name for ending in endings for name in makers if name.endswith(ending)):
                offer(name, makers[name])
    return bundle


def _open_saved(analysis: Analysis) -> None:
    st.subheader("Open a saved analysis", anchor=False)
    file = uploads.field("analysis.toml", "saved analysis", type="toml", max_upload_size=MAX_BYTES // 10**6)
    if file is None:
        return
    saved = parse_analysis(session.files()[file], file.name)
    upload_id = st.session_state["saved analysis"].file_id  # giving the same file again opens it again
    if st.session_state.get("opened") != upload_id:
        st.session_state["opened"] = upload_id
        session.adopt(saved.settings, saved.view)
        st.rerun()
    if analysis.settings == saved.settings:
        if change := saved.study_change(analysis):
            st.warning(plain(change))
        (st.success if saved.is_repeated_by(analysis) else st.warning)(plain(saved.verdict(analysis)))
