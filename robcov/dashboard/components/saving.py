"""Save a figure from where it is shown."""

from collections.abc import Callable
from functools import partial

import streamlit as st

_KINDS = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}


def menu(name: str, make: Callable[[str], bytes]) -> None:
    """`make` gets "svg", "pdf" or "png", when that file is asked for."""
    options = st.popover("Save", icon=":material/download:", key=f"save {name}", on_change="rerun")
    if options.open:
        for kind, media in _KINDS.items():
            file = f"{name}.{kind}"
            options.download_button(
                kind.upper(), partial(make, kind), file, media, file, on_click="ignore", width="stretch"
            )
