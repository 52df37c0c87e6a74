"""The Evidence page: what to believe of the networks on screen."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import streamlit as st

from robcov import progress
from robcov.errors import RobcovError
from robcov.networks import evidence
from robcov.networks.analysis import Analysis
from robcov.networks.methods import TITLES
from robcov.plots.evidence import discount_figure, frequency_figure, groups_figure, share_figure
from robcov.settings import Evidence

_NUMBER = "%.2f"
_COLUMNS = {
    "method": "Method",
    "gene_a": "Gene",
    "gene_b": "Other gene",
    "found_by": "Only in",
    "found_in": "Found in",
    "samples": "Samples responsible",
    "frequency": st.column_config.ProgressColumn(
        "Halves that find it", format="percent", min_value=0, max_value=1
    ),
    "plain_correlation": st.column_config.NumberColumn("Plain r", format=_NUMBER),
    "robust_correlation": st.column_config.NumberColumn("Robust r", format=_NUMBER),
    "correlation_without_them": st.column_config.NumberColumn("r without them", format=_NUMBER),
    "partial_correlation_first": st.column_config.NumberColumn("Partial r, first", format=_NUMBER),
    "partial_correlation_second": st.column_config.NumberColumn("Partial r, second", format=_NUMBER),
    "difference": st.column_config.NumberColumn("Difference", format=_NUMBER),
    "p_value": st.column_config.NumberColumn("Adjusted p", format=_NUMBER),
}


def show(analysis: Analysis) -> Evidence:
    """Draw the page, and return the evidence settings with the groups that the user chose."""
    st.header("Evidence")
    questions = {"Repeatability": _repeatability, "Pathways": _pathways, "Disagreement": _disagreement}
    question = st.segmented_control(
        "Question",
        [*questions, "Two groups"],
        default="Repeatability",
        required=True,
        label_visibility="collapsed",
    )
    if question in questions:
        with _working():
            questions[question](analysis)
        return analysis.settings.evidence
    return _two_groups(analysis)


@contextmanager
def _working() -> Iterator[None]:
    """Show progress. Streamlit abandons a run at its next update, so a moved slider never waits."""
    bar = st.empty()

    def update(task: str, fraction: float | None) -> None:
        bar.progress(fraction or 0.0, task)

    try:
        with progress.listening(update):
            yield
    except RobcovError as error:
        st.container(border=True).text(str(error))
    bar.empty()


def _table(table: pd.DataFrame, height: int = 300) -> None:
    st.dataframe(table, column_config=_COLUMNS, hide_index=True, height=height, placeholder="")


def _repeatability(analysis: Analysis) -> None:
    methods = analysis.settings.methods
    st.subheader("Would another study find the same connections?")
    for column, method in zip(st.columns(len(methods), border=True), methods, strict=True):
        column.markdown(f"**{TITLES[method]}**  \n{evidence.replication(analysis, method).sentence}")
    frequencies = {TITLES[method]: evidence.selection_frequency(analysis, method) for method in methods}
    edges = pd.concat(
        network.edges[["gene_a", "gene_b"]].assign(method=title, frequency=values)
        for network, (title, values) in zip(analysis.networks, frequencies.items(), strict=True)
    )
    left, right = st.columns(2, gap="large")
    left.plotly_chart(frequency_figure(frequencies))
    with right:
        _table(edges.sort_values("frequency", ascending=False))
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
    for column, method in zip(st.columns(len(methods), border=True), methods, strict=True):
        column.markdown(f"**{TITLES[method]}**  \n{evidence.pathway_test(analysis, method).sentence}")
    st.plotly_chart(
        share_figure({TITLES[method]: evidence.pathway_curve(analysis, method) for method in methods})
    )
    st.caption("The network stays as it is while the pathway labels are shuffled among its genes.")
    for method in methods if n_pathways >= 3 else ():
        st.markdown(f"**{TITLES[method]}**: connections found (and expected); ★ marks more than chance")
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
                f"**{len(edges):,}** connections belong to only one of {pair[0]} and {pair[1]}. For "
                f"**{(edges['samples'] != '').sum():,}** of them, at most three samples move the correlation."
            )
            _table(edges, 380)
        st.caption("Where no sample is named, the methods mostly chose differently among nearly equal pairs.")
    ranking = evidence.sample_ranking(analysis)
    right.markdown(f"**{TITLES[ranking['pilot'].iloc[0]]}**: the samples that it discounts most")
    right.plotly_chart(discount_figure(ranking))


def _two_groups(analysis: Analysis) -> Evidence:
    st.subheader("Do two groups of samples have different networks?")
    saved, groups = analysis.settings.evidence, evidence.comparable_groups(analysis)
    if not groups:
        st.info("No characteristic splits the samples into two large enough groups. Add a sample sheet.")
        return saved
    columns = st.columns(4)
    group = columns[0].selectbox("Compare by", groups, _position(saved.group, list(groups), None))
    if group is None:
        return saved.replace(group=None, levels=None)
    levels, wanted = groups[group], saved.levels or (None, None)
    first = columns[1].selectbox("First group", levels, _position(wanted[0], levels, 0))
    others = [level for level in levels if level != first]
    second = columns[2].selectbox("Second group", others, _position(wanted[1], others, 0))
    method = columns[3].selectbox(
        "Method", analysis.settings.methods, len(analysis.settings.methods) - 1, TITLES.__getitem__
    )
    chosen = saved.replace(group=group, levels=(first, second))
    with _working():
        comparison = evidence.compare_groups(analysis.replace(evidence=chosen), str(method))
        st.container(border=True).text(comparison.sentence)
        st.plotly_chart(groups_figure(comparison, analysis.table.pathways))
        _table(comparison.edges)
    return chosen


def _position(choice: str | None, options: list[str], default: int | None) -> int | None:
    return options.index(choice) if choice in options else default
