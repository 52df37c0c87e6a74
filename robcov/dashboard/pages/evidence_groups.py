"""The Evidence page's question of two groups."""

from html import escape

import streamlit as st

from robcov.dashboard.components import chart, findings, saving
from robcov.dashboard.components.text import plain
from robcov.dashboard.controls import rename_controls
from robcov.dashboard.runtime import session
from robcov.networks import evidence
from robcov.networks.analysis import Analysis
from robcov.networks.evidence.group_choice import NoComparison, chosen_groups
from robcov.networks.evidence.groups import GroupComparison, pair_in_groups
from robcov.plots.groups import change_key, group_panels, pair_in_groups_figure
from robcov.plots.networks.layout import pathway_layout
from robcov.plots.networks.network import network_figure


def show(analysis: Analysis) -> None:
    st.subheader("Do two groups of samples have different networks?")
    if (method := _choose(analysis)) is None:
        return
    comparison = evidence.compare_groups(analysis, method)
    st.container(border=True).markdown(plain(comparison.sentence))
    pair = _chosen_pair(analysis, comparison)
    _picture(analysis, comparison)
    left, right = st.columns([3, 2], gap="large")
    with left:
        pairs, genes, pathways = st.tabs(["Pairs", "Genes", "Pathways"])
        with pairs:
            shown = comparison.differing if session.view().only_differing else comparison.edges
            findings.table(shown.drop(columns="p_value"), "group rows")
        with genes:
            findings.table(comparison.genes)
        with pathways:
            findings.table(comparison.pathways)
    if pair:
        with right:
            _close_up(analysis, comparison, *pair)
    st.caption(
        "The correlation of every pair of genes is compared, against "
        f"{analysis.settings.evidence.permutations:,} shuffles of the groups that keep subjects whole. "
        "Differences of level or spread do not count. Small groups show only large changes, so no change "
        "shown does not mean no change."
    )


def _choose(analysis: Analysis) -> str | None:
    """The controls. The method, once they name two groups that can be compared."""
    groups, asked = evidence.comparable_groups(analysis), analysis.settings.evidence.group
    columns = st.columns(4)
    group = next((name for name in groups if name.casefold() == (asked or "").casefold()), None)
    control = session.control(
        "group", group, lambda new: session.update(evidence={"group": new, "levels": None})
    )
    columns[0].selectbox("Compare by", groups, None, placeholder="Choose a characteristic", **control)
    rename_controls.show(analysis, group)
    if not groups:
        st.info("No characteristic gives two groups of five subjects. Merge values, or add a sample sheet.")
    if group is None:
        return None
    try:
        first, second = chosen_groups(analysis)[1]
    except NoComparison as reason:
        st.info(plain(reason.sentence))
        st.button("Compare the largest groups", on_click=lambda: session.update(evidence={"levels": None}))
        return None

    def choose(one: str, other: str) -> None:
        session.update(evidence={"levels": (one, other) if one != other else (second, first)})

    columns[1].selectbox(
        "First group", groups[group], **session.control("first", first, lambda new: choose(new, second))
    )
    columns[2].selectbox(
        "Second group", groups[group], **session.control("second", second, lambda new: choose(first, new))
    )
    with columns[3]:
        return findings.chosen_method(analysis)


def _chosen_pair(analysis: Analysis, comparison: GroupComparison) -> list[str]:
    """The pair that was clicked, or else the one that differs most."""
    view = session.view()
    pair = [gene for gene in dict.fromkeys([view.gene, view.partner]) if gene and gene in analysis.genes]
    return (
        pair if len(pair) == 2 else comparison.edges[["gene_a", "gene_b"]].head(1).to_numpy().ravel().tolist()
    )


def _picture(analysis: Analysis, comparison: GroupComparison) -> None:
    def choose(ends: list[int]) -> None:
        if len(ends) == 2:
            session.update(view=dict(zip(("gene", "partner"), analysis.genes[ends], strict=True)))

    def saved(kind: str) -> bytes:
        from robcov.export.figures.figure import panels_file

        return panels_file(panels, layout, kind, colours=key)

    row = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center")
    only_differing = row.toggle(
        "Show only the connections that differ", **session.bound("view.only_differing")
    )
    panels, layout = group_panels(comparison, only_differing=only_differing), pathway_layout(analysis)
    key = change_key(comparison, only_differing=only_differing)
    with row:
        saving.menu("groups", saved)
    chart.show(
        network_figure(panels, layout),
        "groups",
        "The connections in the two groups, coloured by how they differ",
        choose,
    )
    items = [
        f'<i style="border-top: 3px solid {colour}"></i>{escape(meaning)}' for meaning, colour in key.items()
    ]
    items.append(
        f'<i style="border-top: 2px dashed"></i>{"correlation falls" if only_differing else "negative"}'
    )
    items.append("<em>Click a line to see its pair below</em>")
    st.html('<p class="robcov-legend">' + "".join(f"<span>{item}</span>" for item in items) + "</p>")


def _close_up(analysis: Analysis, comparison: GroupComparison, gene: str, other: str) -> None:
    st.markdown(plain(comparison.pair_sentence(gene, other)))
    figure = pair_in_groups_figure(pair_in_groups(analysis, gene, other))
    chart.show(figure, "pair-in-groups", "The two genes' expression in both groups")
