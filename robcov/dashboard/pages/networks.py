"""The Networks page: each method's network, what they count, and whether to believe them."""

import itertools
import math
from functools import partial
from typing import get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from robcov.dashboard.components import (
    cards,
    chart,
    gene_search,
    legend,
    network_tables,
    player,
    repeatability,
    saving,
)
from robcov.dashboard.components.text import plain
from robcov.dashboard.controls import preparation_controls
from robcov.dashboard.runtime import feedback, session
from robcov.estimators.catalogue import title
from robcov.networks.analysis import Analysis
from robcov.networks.genes.known import known_sentence
from robcov.plots.networks.layout import MANY_GENES
from robcov.plots.networks.views import Picture
from robcov.settings import RULES
from robcov.settings.view import View

_OVERFULL = 4  # connections for each gene, beyond which a picture shows little


def show(analysis: Analysis) -> None:
    with st.container(key="notice"):
        preparation_controls.confounders(analysis)
    # Each part has a fixed place, so that one coming or going does not make the browser rebuild the others.
    toolbar = st.container(horizontal=True, vertical_alignment="center", gap="small", key="toolbar")
    drawing, chosen, advice, sentences, counts, lists = (st.container() for _ in range(6))
    with advice:
        picture = Picture(
            analysis, session.view(), repeatability.networks(analysis, session.view().frequency)
        )
    play = _toolbar(toolbar, picture)
    with counts:  # before the picture, whose arrival ends the browser's own counts
        network_tables.counts(analysis)
    with drawing:
        _draw(picture)
        legend.show(picture)
    with chosen:
        cards.show(analysis, picture.focus, picture.networks)
    with advice:
        _advise(analysis)
    with sentences:
        repeatability.sentences(analysis)
        st.container(key="known").markdown(plain(known_sentence(analysis)))
    with lists:
        network_tables.lists(analysis, picture.networks)
    with feedback.working():
        player.show(analysis, picture.view, play)


def _draw(picture: Picture) -> None:
    figure, genes = picture.figure(), picture.analysis.genes
    figure["layout"]["meta"]["sweep"] = player.stop_of(picture)
    alt = "Gene networks: " + ", ".join(panel.title for panel in picture.panels)
    chart.show(figure, "networks", alt, lambda point: cards.choose(genes[point].tolist()))


def _toolbar(row: DeltaGenerator, picture: Picture) -> DeltaGenerator:
    """Returns the place that it leaves for the player."""
    analysis = picture.analysis
    modes = get_args(View.model_fields["mode"].annotation)
    row.segmented_control(
        "View", modes, required=True, label_visibility="collapsed", **session.bound("view.mode")
    )
    play = row.container(key="play")
    gene_search.show(analysis, row)
    options = row.popover("Display", icon=":material/visibility:", key="display", on_change="rerun")
    if options.open:
        with options:
            _display(picture)
    with row:
        saving.menu("network", partial(_saved, picture))
    return play


def _display(picture: Picture) -> None:
    view, methods = picture.view, picture.analysis.settings.methods
    if view.mode in ("Difference", "Covariance"):
        choices = list(itertools.combinations(methods, len(picture.methods)))
        st.radio(
            "Methods",
            choices,
            format_func=lambda choice: " and ".join(map(title, choice)),
            **session.bound("view.methods", lambda _: picture.methods),
        )
    if view.mode != "Matrix":
        st.radio("Layout", get_args(View.model_fields["layout"].annotation), **session.bound("view.layout"))
    st.toggle("Show selection frequency", **session.bound("view.frequency"))
    least = session.bound("view.least_frequency")
    st.slider("Least frequency", 0.0, 1.0, step=0.05, format="percent", disabled=not view.frequency, **least)
    if view.mode == "Covariance":
        st.selectbox("Threshold rule", RULES, **session.bound("tuning.rule"))


def _saved(picture: Picture, kind: str) -> bytes:
    from robcov.export.figures.figure import picture_file

    return picture_file(picture, kind)


def _advise(analysis: Analysis) -> None:
    """Say why a network is empty or overfull, and what to move."""
    tuning, n_genes = analysis.settings.tuning, len(analysis.genes)
    fewer = "Raise λ" if tuning.lam else "Choose Count, and ask for fewer"
    for network in analysis.networks:
        name = title(network.method)
        if not len(network) and network.lam and tuning.lam:
            st.info(f"{name}: no connection is strong enough for λ = {network.lam:g}. Lower λ to see some.")
        elif not (len(network) or network.notes):
            st.info(f"{name}: no connection stands out from noise. Choose Count to see the strongest anyway.")
        elif len(network) > min(_OVERFULL * n_genes, max(math.comb(n_genes, 2) // 2, 10)):
            crowd = f"{len(network):,} connections among {n_genes:,} genes"
            st.info(f"{name}: {crowd} are too many to read, and the weaker ones are likely noise. {fewer}.")
        for note in network.notes:
            st.caption(plain(note))
    if n_genes > MANY_GENES and not any(each.supported(tuning.fdr).any() for each in analysis.networks):
        st.info("The data support no direct connection among so many genes. Modules need fewer samples.")
        st.page_link(st.Page(lambda: None, title="See the study's modules →", url_path="modules"))
