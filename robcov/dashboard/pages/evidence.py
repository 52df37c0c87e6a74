"""The Evidence page: what to believe of the networks on screen."""

import itertools
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from robcov.dashboard.components import chart, network_tables
from robcov.dashboard.components.text import plain
from robcov.dashboard.runtime import session
from robcov.estimators.catalogue import title
from robcov.networks import evidence
from robcov.networks.analysis import Analysis
from robcov.plots.evidence import discount_figure, frequency_figure, groups_figure, share_figure
from robcov.plots.layout import pathway_layout

_NUMBER = "%.2f"
_COLUMNS: dict[str, Any] = {
    "gene_a": "Gene",
    "gene_b": "Other gene",
    "found_by": "Only in",
    "found_in": "Found in",
    "samples": "Samples responsible",
    "plain_correlation": st.column_config.NumberColumn("Plain r", format=_NUMBER),
    "robust_correlation": st.column_config.NumberColumn("Robust r", format=_NUMBER),
    "correlation_without_them": st.column_config.NumberColumn("r without them", format=_NUMBER),
    "partial_correlation_first": st.column_config.NumberColumn("Partial r, first", format=_NUMBER),
    "partial_correlation_second": st.column_config.NumberColumn("Partial r, second", format=_NUMBER),
    "difference": st.column_config.NumberColumn("Difference", format=_NUMBER),
    "p_value": st.column_config.NumberColumn("Adjusted p", format=_NUMBER),
}


def show(analysis: Analysis) -> None:
    questions = {
        "Repeatability": _repeatability,
        "Pathways": _pathways,
        "Disagreement": _disagreement,
        "Two groups": _two_groups,
    }
    question = st.segmented_control(
        "Question",
        questions,
        default="Repeatability",
        required=True,
        key="question",
        label_visibility="collapsed",
    )
    questions[question](analysis)


def _verdicts(analysis: Analysis, finding: Callable[[Analysis, str], Any]) -> None:
    methods = analysis.settings.methods
    for column, method in zip(st.columns(len(methods), border=True), methods, strict=True):
        column.markdown(f"**{title(method)}**  \n{finding(analysis, method).sentence}")


def _table(table: pd.DataFrame, height: int = 460) -> None:
    st.dataframe(table, column_config=_COLUMNS, hide_index=True, height=height, placeholder="")


def _repeatability(analysis: Analysis) -> None:
    methods = analysis.settings.methods
    st.subheader("Would another study find the same connections?")
    _verdicts(analysis, evidence.replication)
    frequencies = {title(method): evidence.selection_frequency(analysis, method) for method in methods}
    edges = evidence.edges_with_frequency(analysis)
    left, right = st.columns(2, gap="large")
    with left:
        chart.show(frequency_figure(frequencies), "frequencies", "How often each connection is found again")
    with right:
        network_tables.sortable(edges.sort_values("frequency", ascending=False))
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
    _verdicts(analysis, evidence.pathway_test)
    curves = {title(method): evidence.pathway_curve(analysis, method) for method in methods}
    chart.show(share_figure(curves), "shares", "The share of connections within pathways, beside chance")
    st.caption("The network stays as it is while the pathway labels are shuffled among its genes.")
    for method in methods if n_pathways >= 3 else ():
        st.markdown(f"**{title(method)}**: connections found (and expected); ★ marks more than chance")
        st.dataframe(_square(evidence.pathway_pairs(analysis, method)), placeholder="")


def _square(pairs: pd.DataFrame) -> pd.DataFrame:
    cells = [
        f"{row.observed} ({row.expected:.1f}){' ★' * (row.q_value <= 0.05)}" for row in pairs.itertuples()
    ]
    names = pairs["pathway_a"].unique()
    square = pairs.assign(cell=cells).pivot(index="pathway_a", columns="pathway_b", values="cell")
    return square.loc[names, names].rename_axis(index="Pathway", columns=None)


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
            _table(edges.assign(found_by=edges["found_by"].map(title)))
        st.caption("Where no sample is named, the methods mostly chose differently among nearly equal pairs.")
    ranking = evidence.sample_ranking(analysis)
    right.markdown(f"**{title(ranking['pilot'].iloc[0])}**: the samples that it discounts most")
    with right:
        chart.show(discount_figure(ranking), "discounts", "The most discounted samples")


def _two_groups(analysis: Analysis) -> None:
    st.subheader("Do two groups of samples have different networks?")
    chosen, groups = analysis.settings.evidence, evidence.comparable_groups(analysis)
    if not groups:
        st.info("No characteristic splits the samples into two large enough groups. Add a sample sheet.")
        return
    columns = st.columns(4)
    group = chosen.group if chosen.group in groups else None
    by_group = session.control(
        "group", group, lambda new: session.update(evidence={"group": new, "levels": None})
    )
    columns[0].selectbox("Compare by", groups, None, placeholder="Choose a characteristic", **by_group)
    if group is None:
        return
    levels = groups[group]
    usable = chosen.levels and len(set(chosen.levels) & set(levels)) == 2
    first, second = chosen.levels if chosen.levels and usable else levels[:2]

    def choose(one: str, other: str) -> None:
        session.update(evidence={"levels": (one, other) if one != other else (second, first)})

    columns[1].selectbox(
        "First group", levels, **session.control("first", first, lambda new: choose(new, second))
    )
    columns[2].selectbox(
        "Second group", levels, **session.control("second", second, lambda new: choose(first, new))
    )
    methods = analysis.settings.methods
    method = columns[3].selectbox("Estimated by", methods, len(methods) - 1, title)
    comparison = evidence.compare_groups(analysis.replace(evidence={"levels": (first, second)}), method)
    st.container(border=True).markdown(plain(comparison.sentence))
    difference = st.toggle("Show only the connections that differ")
    figure = groups_figure(comparison, pathway_layout(analysis), difference=difference)
    chart.show(figure, "groups", "The networks of the two groups")
    names = {"first": first, "second": second, "both": "both"}
    _table(comparison.edges.assign(found_in=comparison.edges["found_in"].map(names)))
