"""A Plotly chart that is redrawn in place.

`st.plotly_chart` makes a new element of every changed figure, which loses the zoom and takes longer.
"""

import json
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import streamlit as st

from robcov.dashboard.runtime import plotly_script

_PARTS = files("robcov.dashboard.components.scripts")
_SCRIPT = "".join((_PARTS / name).read_text("utf-8") for name in ("fitting.js", "picking.js", "chart.js"))
_STYLE = (_PARTS / "chart.css").read_text("utf-8")


def show(figure: dict[str, Any], key: str, alt: str, clicked: Callable[[Any], object] | None = None) -> None:
    """Draw a figure given as a plain dict. `clicked` gets the `customdata` of a clicked point.

    `layout.meta` may hold:

    - `frame`: the zoom lasts while this stays the same, and no new point of `focus` lies outside it;
    - `aspect`: the ratio of width to height of the plotting area, with `layout.height` as an upper limit;
    - `panels`: there are this many such areas, each under an annotation, and they wrap to fit the window;
    - `narrow`: parts of the layout to replace in a narrow window;
    - `lines`: it is a network, whose edges answer the pointer along their whole length.
    """

    def on_click() -> None:
        if clicked and (event := st.session_state[key].get("click")):
            clicked(event["point"])

    spec = json.dumps(figure, separators=(",", ":"), default=lambda array: array.tolist())
    _mount(key, {"name": key, "figure": spec, "alt": alt, "clickable": bool(clicked)}, on_click)


def _mount(key: str, data: dict[str, Any], on_click: Callable[[], None]) -> None:
    script = plotly_script.loader() + _SCRIPT  # the shell's own call of the loader may come later
    component = st.components.v2.component("robcov_chart", js=script, css=_STYLE, isolate_styles=False)
    component(key=key, data=data, on_click_change=on_click)
