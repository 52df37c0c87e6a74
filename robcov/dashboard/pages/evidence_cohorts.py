"""The Evidence page's question of a second cohort."""

import streamlit as st

from robcov.dashboard.components import chart, findings
from robcov.dashboard.components.text import plain
from robcov.dashboard.controls import cohort_controls
from robcov.dashboard.runtime import session
from robcov.networks import evidence
from robcov.networks.analysis import Analysis
from robcov.plots.evidence import effects_figure
from robcov.studies.demos import DEMOS


def show(analysis: Analysis) -> None:
    st.subheader("Do the connections hold in another study?")
    cohort_controls.show()
    cohorts = analysis.settings.cohorts
    if cohorts.confirm_in is None and not cohorts.pool_with:
        _invite(analysis)
        return
    if cohorts.confirm_in is not None:
        findings.verdicts(analysis, lambda method: evidence.confirm(analysis, method).sentence)
    if cohorts.pool_with:
        findings.verdicts(analysis, lambda method: evidence.agreement(analysis, method).sentence)
    with st.columns(3)[0]:
        method = findings.chosen_method(analysis)
    if cohorts.confirm_in is not None:
        _confirmation(analysis, method)
    if cohorts.pool_with:
        findings.table(evidence.agreement(analysis, method).edges)
        st.caption(
            "Every page now shows the pooled samples. Each study was prepared on its own, and its genes were "
            "brought to one level and spread. A connection is disputed if its strength differs between the "
            "studies by more than chance."
        )


def _invite(analysis: Analysis) -> None:
    st.info(
        "Confirming tests each connection of this network in a study that had no part in finding it, on any "
        "platform. Pooling makes one network of several studies, and marks where they disagree."
    )
    study = analysis.settings.source.study
    if isinstance(study, str) and study in DEMOS and (second := DEMOS[study].second_cohort):
        label = plain(f"Confirm in {DEMOS[second].title}")
        st.button(label, type="primary", on_click=lambda: session.update(cohorts={"confirm_in": second}))


def _confirmation(analysis: Analysis, method: str) -> None:
    confirmation = evidence.confirm(analysis, method)
    left, right = st.columns([2, 3], gap="large")
    with left:
        figure = effects_figure(confirmation, analysis.study.name)
        chart.show(figure, "effects", "Each connection's partial correlation in the two cohorts")
    with right:
        first = ["gene_a", "gene_b", "replication", "partial_correlation", "second_partial_correlation"]
        findings.table(
            confirmation.edges[[*first, "second_q_value", "second_correlation", "second_correlation_q_value"]]
        )
    st.caption(
        f"A connection is confirmed if its q-value in the second cohort is at most {confirmation.fdr:g} and "
        "its sign is the same, and contradicted if the sign is the opposite. Inconclusive is not false: "
        "the second cohort may be too small. Effects tend to shrink there, since the first cohort chose "
        "its largest."
    )
