"""One visitor's settings, view and files. Controls change them here, and pages read them from here."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.runtime import address
from robcov.dashboard.runtime.address import View
from robcov.errors import RobcovError
from robcov.estimators.network import Network
from robcov.networks.analysis import Analysis
from robcov.settings import File, Settings


def start() -> None:
    """On a visitor's first run, take the settings and the view from the address."""
    if "view" in st.session_state:
        return
    try:
        st.session_state["settings"], st.session_state["view"] = address.from_query(st.query_params.to_dict())
    except RobcovError as error:
        st.session_state["settings"], st.session_state["view"] = Settings(), View()
        st.session_state["refusal"] = f"The address was not understood, so this is the demo. {error}"


def write_address() -> None:
    query = address.to_query(settings(), view())
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)


def settings() -> Settings:
    """What the controls ask for, which may have failed."""
    return st.session_state["settings"]


def view() -> View:
    return st.session_state["view"]


def files() -> dict[File, bytes]:
    return st.session_state.setdefault("files", {})


def files_in_use() -> set[File]:
    return {*settings().files, *(last_good() or settings()).files}


def succeeded(analysis: Analysis) -> None:
    """A tab holds on to the networks alone, so that the cache can let go of the rest."""
    st.session_state["last networks"] = analysis.networks
    st.session_state["last good"] = analysis.settings


def last_good() -> Settings | None:
    last = st.session_state.get("last good")
    return last if last and set(last.files) <= files().keys() else None


def shown_networks() -> tuple[Network, ...]:
    """Those of the last analysis that succeeded."""
    return st.session_state.get("last networks", ())


def adopt(new: Settings) -> None:
    st.session_state["settings"] = new
    st.session_state.pop("refusal", None)


def update(**changes: Any) -> None:
    """Change any stages at once, as in `update(tuning={"edges": 50}, view={"gene": "TLR4"})`.

    Call it from a widget's callback; elsewhere, follow it with `st.rerun()`.
    """
    try:
        new_view = view().replace(**changes.pop("view", {}))
        adopt(settings().replace(**changes))
        st.session_state["view"] = new_view
    except RobcovError as error:
        st.session_state["refusal"] = str(error)


def control(key: str, value: Any, changed: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's keywords, to make it show `value` and hand its new values to `changed`."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: changed(st.session_state[key])}


def bound(path: str, to_widget: Callable[[Any], Any] = lambda value: value) -> dict[str, Any]:
    """A widget's keywords, to tie it to one setting: `st.slider("K", 0.1, 5.0, **bound("pilot.k"))`."""
    stage, name = path.split(".")
    owner = view() if stage == "view" else getattr(settings(), stage)
    keywords = control(path, to_widget(getattr(owner, name)), lambda new: update(**{stage: {name: new}}))
    description = type(owner).model_fields[name].description
    return keywords | {"help": description and plain(description)}
