"""The Tuning page: how the networks answer to λ and K, and what the data would choose."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from robcov.dashboard.components import chart, repeatability
from robcov.dashboard.runtime import background, feedback, session
from robcov.estimators.catalogue import title
from robcov.estimators.method import Sparsity
from robcov.estimators.network import Network
from robcov.networks.analysis import Analysis
from robcov.networks.evidence.summary import QUICK_GENES, is_quick
from robcov.networks.genes.details import difference
from robcov.networks.tuning import count_curve, cross_validation, tuning_map
from robcov.plots.tuning import loss_figure, map_figure, path_figure
from robcov.settings import Tuning


def show(analysis: Analysis) -> None:
    penalised = [network for network in analysis.networks if network.lam][-2:]
    if not penalised:
        st.info("The stable network has nothing to tune. Add Sample or Huber under Compare.")
        return
    left, right = st.columns(2, gap="large")
    with left, feedback.working():
        _path(analysis, penalised)
    with right, feedback.working():
        _cross_validation(analysis, penalised[-1])
    _map(analysis, next((each for each in analysis.networks if each.method == "huber"), penalised[-1]))


def _path(analysis: Analysis, networks: Sequence[Network]) -> None:
    st.markdown("#### Connections along the path", anchors=False)
    curves = {network.method: count_curve(analysis, network.method) for network in networks}
    whole = [
        analysis.estimate(each.method, Sparsity(lam=each.lam, delta=each.delta or 2.0)) for each in networks
    ]
    chart.show(path_figure(curves, whole), "path", "Counts of connections against λ")
    caption = "The dots mark the λ in use."
    if sum(map(len, whole)) > sum(map(len, networks)):
        caption += " Automatic keeps only the supported connections of those."
    if len(networks) == 2:
        first, both, second = map(len, difference(*networks))
        caption += f" The networks share {both:,} connections and differ in {first + second:,}."
    st.caption(caption)


def _cross_validation(analysis: Analysis, network: Network) -> None:
    st.markdown(f"#### Cross-validation: {title(network.method)}", anchors=False)
    untuned = analysis.replace(tuning=Tuning())
    if not (is_quick(analysis) or repeatability.is_wanted("Cross-validate", untuned.settings)):
        return
    curve = background.run("loss", partial(cross_validation, untuned, network.method), "Cross-validating")
    if curve is None:
        return
    chart.show(loss_figure(curve, network.lam), "loss", "The held-out loss against λ")
    best = {"lam": max(curve.best_lam, 0.05), "delta": curve.best_delta}
    label = f"Use λ = {curve.best_lam:.2f} and δ = {curve.best_delta:g}"
    st.button(label, type="primary", on_click=session.update, kwargs={"tuning": best})
    st.caption(
        "This choice predicts unseen samples best. Unlike Automatic, it may keep unsupported connections."
    )


def _map(analysis: Analysis, network: Network) -> None:
    st.markdown("#### Where the sample covariance and the Huber pilot part", anchors=False)
    settings = analysis.settings
    constants = settings.tuning.delta, settings.pilot.epsilon
    if not (
        len(analysis.genes) <= QUICK_GENES
        or repeatability.is_wanted("Draw the map", (analysis.untuned.settings, constants))
    ):
        return
    grid = background.run("map", partial(tuning_map, analysis.untuned, *constants), "Mapping λ and K")
    if grid is None:
        return
    left, right = st.columns(2, gap="large")
    with left:
        st.caption(
            "Of the connections that either finds, the percentage that both find. Click a cell to go there."
        )
        figure = map_figure(grid, "agreement", network.lam, settings.pilot.k)
        chart.show(figure, "agreement", "Agreement of the two methods over λ and K", _go_to)
    with right:
        chance = analysis.membership.chance_share
        st.caption(
            f"The percentage of Huber connections that lie within a pathway. Chance would give {chance:.0%}."
        )
        figure = map_figure(grid, "within_share", network.lam, settings.pilot.k)
        chart.show(figure, "within-share", "The within-pathway share over λ and K", _go_to)


def _go_to(cell: Sequence[float]) -> None:
    session.update(tuning={"lam": cell[0]}, pilot={"k": cell[1]})
