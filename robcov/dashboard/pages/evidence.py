"""The Evidence page: what to believe of the networks on screen."""

import itertools
from functools import partial

import pandas as pd
import streamlit as st

from robcov.dashboard.components import chart, findings, network_tables
from robcov.dashboard.components.text import small_table
from robcov.dashboard.pages import evidence_cohorts, evidence_groups
from robcov.dashboard.runtime import background, session
from robcov.estimators.catalogue import title
from robcov.networks import evidence
from robcov.networks.analysis import Analysis
from robcov.networks.evidence.resampling import REPLICATION_HALVES
from robcov.networks.evidence.summary import pathway_sentence
from robcov.plots.evidence import discount_figure, frequency_figure, share_figure

_PAIR_HEADER, _PAIRS_SHOWN = ("Pathways", "Found", "Expected", "q"), 10


def show(analysis: Analysis) -> None:
    questions = {
        "Repeatability": _repeatability,
        "Second cohort": evidence_cohorts.show,
        "Two groups": evidence_groups.show,
        "Pathways": _pathways,
        "Disagreement": _disagreement,
    }
    control = session.bound("view.question")
    control["help"] = None
    st.segmented_control(
        "Question", questions, required=True, label_visibility="collapsed", wrap=True, **control
    )
    questions[session.view().question](analysis)


def _repeatability(analysis: Analysis) -> None:
    methods = analysis.settings.methods
    st.subheader("Would another study find the same connections?")
    findings.verdicts(analysis, lambda method: evidence.replication(analysis, method).sentence)
    left, right = st.columns(2, gap="large")
    with right:
        work = partial(evidence.edges_with_frequency, analysis)
        if analysis.settings.evidence.subsamples <= REPLICATION_HALVES:
            edges: pd.DataFrame | None = work()
        else:
            edges = background.run("frequency table", work, "Estimating on more random halves", late=True)
        if edges is None:  # the verdicts' halves give a first picture
            analysis = analysis.replace(evidence={"subsamples": REPLICATION_HALVES})
        else:
            leading = ["gene_a", "gene_b", "frequency", "method", "q_value"]  # a narrow window shows no more
            edges = edges[[*leading, *edges.columns.drop(leading)]]
            network_tables.sortable(edges.sort_values("frequency", ascending=False))
    frequencies = {title(method): evidence.selection_frequency(analysis, method) for method in methods}
    with left:
        chart.show(frequency_figure(frequencies), "frequencies", "How often each connection is found again")
    st.caption(
        f"Each network is estimated again on {analysis.settings.evidence.subsamples} random halves of the "
        "data, with subjects kept whole. A connection that few halves find may rest on a handful of samples."
    )


def _pathways(analysis: Analysis) -> None:
    methods, n_pathways = analysis.settings.methods, len(analysis.table.pathways)
    st.subheader("Do connections keep within pathways?")
    if n_pathways < 2:
        st.info("Choose two or more pathways to compare connections within and between them.")
        return
    findings.verdicts(analysis, lambda method: pathway_sentence(analysis, method))
    if n_pathways >= 3:
        _pathway_pairs(analysis)
    curves = {title(method): evidence.pathway_curve(analysis, method) for method in methods}
    chart.show(share_figure(curves), "shares", "The share of connections within pathways, beside chance")
    st.caption("The network stays as it is while the pathway labels are shuffled among its genes.")


def _pathway_pairs(analysis: Analysis) -> None:
    with st.columns(3)[0]:
        method = findings.chosen_method(analysis)
    pairs = evidence.pathway_pairs(analysis, method).sort_values("p_value", kind="stable")
    rows = [
        (
            f"Within {pair.pathway_a}"
            if pair.pathway_a == pair.pathway_b
            else f"{pair.pathway_a} with {pair.pathway_b}",
            pair.observed,
            f"{pair.expected:.1f}",
            f"{pair.q_value:.2g}" + "★" * (pair.q_value <= analysis.settings.tuning.fdr),
        )
        for pair in pairs.itertuples()
    ]
    caption = "Connections by pair of pathways; ★ marks more than chance"
    with st.container(key="pathway-pairs"):
        small_table(caption, _PAIR_HEADER, rows[:_PAIRS_SHOWN])
        if rest := rows[_PAIRS_SHOWN:]:
            with st.expander(f"The other {len(rest):,}"):
                small_table("", _PAIR_HEADER, rest)


def _disagreement(analysis: Analysis) -> None:
    st.subheader("Why do the methods disagree?")
    left, right = st.columns([2, 1], gap="large")
    with left:
        if len(analysis.settings.methods) < 2:
            st.info("Choose a second method to see where the two disagree.")
        for pair in itertools.combinations(analysis.settings.methods, 2):
            edges = evidence.disagreement(analysis, *pair)
            st.markdown(
                f"**{len(edges):,}** connections belong to only one method. For "
                f"**{(edges['samples'] != '').sum():,}** of them, at most three samples move the correlation."
            )
            findings.table(edges.assign(found_by=edges["found_by"].map(title)))
        st.caption("Where no sample is named, the methods mostly chose differently among nearly equal pairs.")
    ranking = evidence.sample_ranking(analysis)
    right.markdown(f"**{title(ranking['pilot'].iloc[0])}**: the samples that it discounts most")
    with right:
        chart.show(discount_figure(ranking), "discounts", "The most discounted samples")
