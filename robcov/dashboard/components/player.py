"""The play button, and all that the browser needs to follow a slider by itself."""

from functools import partial
from importlib.resources import files
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from robcov.dashboard.runtime import background, session
from robcov.networks.analysis import Analysis
from robcov.networks.evidence.summary import QUICK_GENES
from robcov.networks.sweep import TASK, slider_of
from robcov.plots.networks.sweep import sweep_arguments, sweep_json, sweep_key
from robcov.plots.networks.views import Picture
from robcov.settings.view import View

_SCRIPT = "".join(
    (files(package) / name).read_text("utf-8")
    for package, name in (
        ("robcov.plots.networks", "sweep.js"),
        ("robcov.dashboard.components.scripts", "player.js"),
    )
)
_STYLE = (files("robcov.plots.networks") / "sweep.css").read_text("utf-8")


def stop_of(picture: Picture) -> dict[str, Any]:
    """For the figure's `meta.sweep`: where on which sweep it lies."""
    analysis, tuning = picture.analysis, picture.analysis.settings.tuning
    slider = slider_of(tuning, len(analysis.genes))
    value = getattr(tuning, slider.field)
    words = {"label": slider.label(value), "text": slider.text(value), "filter": picture.filter_remark}
    return words | {"key": sweep_key(analysis, picture.view), "value": value, "focus": picture.focus}


def _prepare(analysis: Analysis, view: View) -> str | None:
    """The sweep, or None while it is being made: for a large network, or once K or δ has come to rest."""
    work = partial(_cached, *sweep_arguments(analysis, view))
    constants = analysis.settings.pilot, analysis.settings.tuning.delta
    have_moved = st.session_state.get("swept constants", constants) != constants
    st.session_state["swept constants"] = constants
    if have_moved or len(analysis.genes) > QUICK_GENES:
        return background.run("sweep", work, TASK, asked=False)
    background.drop("sweep")
    return work()


def _cached(analysis: Analysis, view: View, most: int) -> str:
    return analysis.cache.call(sweep_json, analysis, view, most)


def show(analysis: Analysis, view: View, place: DeltaGenerator) -> None:
    """Call this once the page is drawn, so that the picture does not wait for it."""
    sweep = _prepare(analysis, view)
    field = slider_of(analysis.settings.tuning, len(analysis.genes)).field

    def on_rest() -> None:
        if event := st.session_state["player"].get("rest"):
            session.update(tuning={field: event["value"]})

    component = st.components.v2.component("robcov_player", js=_SCRIPT, css=_STYLE, isolate_styles=False)
    with place:
        component(key="player", data={"sweep": sweep}, on_rest_change=on_rest)
