"""A Plotly chart that is redrawn in place.

`st.plotly_chart` makes a new element of every changed figure, which loses the zoom and takes longer.
"""

import json
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

_SCRIPT, _STYLE = (Path(__file__).with_suffix(kind).read_text(encoding="utf-8") for kind in (".js", ".css"))


@cache
def _plotly_address() -> str:
    """Have Streamlit serve the plotly.js that comes with the Python package."""
    folder = declare_component("plotly", path=str(files("plotly") / "package_data"))
    parts = (st.get_option("server.baseUrlPath").strip("/"), "component", folder.name, "plotly.min.js")
    return "/" + "/".join(filter(None, parts))


def _mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    component = st.components.v2.component("robcov_chart", js=_SCRIPT, css=_STYLE, isolate_styles=False)
    component(key=key, data={"plotly": _plotly_address(), "name": key, **data}, **callbacks)


def preload() -> None:
    """Let the browser load Plotly while the server computes."""
    _mount("plotly-loader", {})


def show(figure: dict[str, Any], key: str, alt: str, clicked: Callable[[Any], object] | None = None) -> None:
    """Draw a figure given as a plain dict. `clicked` gets the `customdata` of a clicked point.

    The zoom lasts while `layout.meta.frame` stays the same. With `layout.meta.aspect`, the plotting area
    keeps that ratio of width to height, and `layout.height` is an upper limit. In a narrow window,
    `layout.meta.narrow` replaces parts of the layout.
    """

    def on_click() -> None:
        if clicked and (event := st.session_state[key].get("click")):
            clicked(event["point"])

    spec = json.dumps(figure, separators=(",", ":"), default=lambda array: array.tolist())
    _mount(key, {"figure": spec, "alt": alt, "clickable": bool(clicked)}, on_click_change=on_click)
