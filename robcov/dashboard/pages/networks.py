"""The Networks page: two methods' networks, what they count, and whether to believe them."""

import math
from collections.abc import Sequence
from html import escape
from typing import get_args

import streamlit as st

from robcov.dashboard.components import cards, chart, network_tables, repeatability
from robcov.dashboard.components.text import plain
from robcov.dashboard.controls import preparation_controls
from robcov.dashboard.runtime import session
from robcov.dashboard.runtime.address import View
from robcov.estimators.catalogue import title
from robcov.estimators.network import Network
from robcov.networks.affinity import clustered_ranks
from robcov.networks.analysis import Analysis
from robcov.networks.details import difference
from robcov.plots import style
from robcov.plots.layout import Layout, force_layout, pathway_layout
from robcov.plots.matrix import matrix_figure
from robcov.plots.network import MANY_GENES, Panel, network_figure
from robcov.settings import RULES

_OVERFULL = 4  # connections for each gene, beyond which a picture shows little
_MARKS = {"circle": "●", "square": "■", "diamond": "◆", "triangle-up": "▲", "pentagon": "⬟", "star": "★"}


def show(analysis: Analysis) -> None:
    with st.container(key="notice"):
        preparation_controls.confounders(analysis)
    _toolbar(analysis)
    # Each part has a fixed place, so that one coming or going does not make the browser rebuild the others.
    picture, legend, chosen, advice = st.container(), st.container(), st.container(), st.container()
    view = session.view()
    focus = [analysis.genes.get_loc(gene) for gene in (view.gene, view.partner) if gene in analysis.genes]
    with advice:
        networks = repeatability.networks(analysis, view.frequency)
    layout = force_layout(analysis) if view.layout == "Force-directed" else pathway_layout(analysis)
    panels = _panels(analysis, view, networks)
    if view.mode == "Matrix":
        correlations = [analysis.fit(panel.network.method).correlation for panel in panels]
        figure = matrix_figure(
            panels, correlations, layout, analysis.cache.call(clustered_ranks, analysis.observations), focus
        )
    else:
        figure = network_figure(panels, layout, focus)
    with picture:
        alt = "Gene networks: " + ", ".join(panel.title for panel in panels)
        chart.show(figure, "networks", alt, lambda point: cards.choose(analysis.genes[point].tolist()))
    legend.html(_legend(view, layout, "frequency" in networks[0].attributes))
    with chosen:
        cards.show(analysis, focus, networks)
    with advice:
        _advise(analysis)
    repeatability.replication(analysis, named=view.mode in ("Difference", "Covariance"))
    network_tables.counts(analysis)
    network_tables.lists(analysis, networks)


def _toolbar(analysis: Analysis) -> None:
    view = session.view()
    row = st.container(horizontal=True, vertical_alignment="center", gap="small")
    modes = get_args(View.model_fields["mode"].annotation)
    row.segmented_control(
        "View", modes, required=True, label_visibility="collapsed", **session.bound("view.mode")
    )
    gene = view.gene if view.gene in analysis.genes and view.partner is None else None
    row.selectbox(
        "Find a gene",
        analysis.genes.tolist(),
        None,
        placeholder="Find a gene",
        label_visibility="collapsed",
        **session.control("gene search", gene, lambda name: cards.choose([name] if name else [])),
    )
    options = row.popover("Display", icon=":material/visibility:", key="display", on_change="rerun")
    if options.open:
        with options:
            st.radio(
                "Layout", get_args(View.model_fields["layout"].annotation), **session.bound("view.layout")
            )
            st.toggle("Show selection frequency", **session.bound("view.frequency"))
            least = session.bound("view.least_frequency")
            st.slider(
                "Least frequency", 0.0, 1.0, step=0.05, format="percent", disabled=not view.frequency, **least
            )
            if view.mode == "Covariance":
                st.selectbox("Threshold rule", RULES, **session.bound("tuning.rule"))


def _panels(analysis: Analysis, view: View, networks: Sequence[Network]) -> Sequence[Panel]:
    panels = [repeatability.panel(network, view.least_frequency) for network in networks]
    if view.mode == "Covariance":
        last = panels[-1]
        covariance = analysis.covariance_network(last.network.method)
        return [
            Panel(f"{last.title}: direct (precision)", last.network),
            Panel(f"{last.title}: correlated (covariance)", covariance),
        ]
    if view.mode == "Difference" and len(panels) > 1:
        titles = f"{panels[0].title} only", "Both", f"{panels[1].title} only"
        return list(map(Panel, titles, difference(panels[0].network, panels[1].network)))
    return panels


def _legend(view: View, layout: Layout, faded: bool) -> str:
    def line(text: str, colour: str = "currentColor", width: int = 2, dash: str = "solid") -> str:
        return f'<i style="border-top: {width}px {dash} {colour}"></i>{text}'

    items = [line("within a pathway", style.WITHIN), line("between pathways", style.BETWEEN)]
    if view.mode == "Matrix":
        items += ["■ positive", "□ negative", "larger is stronger", "lower half: correlations"]
    else:
        low, high = style.STRENGTHS
        strengths = line(f"under {low}", width=1), line(f"to {high}"), line("stronger", width=4)
        items += [line("negative", dash="dashed"), *strengths, *["fainter: found in fewer halves"] * faded]
        items += [
            f'<b style="color: {group.colour}">{_MARKS.get(group.symbol, "⬢")}</b> {escape(group.name)}'
            for group in layout.groups
            if not group.radius
        ]
        items += ["genes without a connection are not drawn"] * (len(layout.genes) > MANY_GENES)
    items.append("<em>Click a gene or a line; drag to zoom</em>")
    return '<p class="robcov-legend">' + "".join(f"<span>{item}</span>" for item in items) + "</p>"


def _advise(analysis: Analysis) -> None:
    """Say why a network is empty or overfull, and what to move."""
    tuning, n_genes = analysis.settings.tuning, len(analysis.genes)
    fewer = "Raise λ" if tuning.lam else "Choose Count, and ask for fewer"
    for network in analysis.networks:
        name = title(network.method)
        if not len(network) and network.lam and tuning.lam:
            st.info(f"{name}: no connection is strong enough for λ = {network.lam:g}. Lower λ to see some.")
        elif not len(network):
            st.info(f"{name}: no connection stands out from noise. Choose Count to see the strongest anyway.")
        elif len(network) > min(_OVERFULL * n_genes, max(math.comb(n_genes, 2) // 2, 10)):
            crowd = f"{len(network):,} connections among {n_genes:,} genes"
            st.info(f"{name}: {crowd} are too many to read, and the weaker ones are likely noise. {fewer}.")
        for note in network.notes:
            st.caption(plain(note))
