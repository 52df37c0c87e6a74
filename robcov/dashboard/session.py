"""One visitor's settings, view and files. Controls change them here, and pages read them from here."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from robcov.dashboard import address
from robcov.dashboard.address import View
from robcov.dashboard.text import plain
from robcov.errors import RobcovError
from robcov.networks.analysis import Analysis
from robcov.networks.cache import StageCache
from robcov.settings import File, Settings

CACHE = StageCache()
_SPARE_FILES = 4  # uploads kept beyond those in use


def start() -> None:
    """On a visitor's first run, take the settings and the view from the address."""
    if "settings" in st.session_state:
        return
    try:
        opening = address.from_query(st.query_params.to_dict())
    except RobcovError as error:
        opening = Settings(), View()
        st.session_state["refusal"] = f"The address was not understood, so this is the demo. {error}"
    st.session_state["view"], st.session_state["settings"] = opening[1], opening[0]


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


def requested() -> Analysis:
    """The analysis that the controls ask for. Any of its stages may raise."""
    return Analysis(settings(), dict(files()), CACHE)


def shown() -> Analysis | None:
    """The last analysis that succeeded."""
    return st.session_state.get("shown")


def add_file(name: str, content: bytes) -> File:
    """Keep an upload for this visitor alone, and forget the oldest of those that are not in use."""
    file, kept = File.of(name, content), files()
    in_use = [value for _, value in (*settings().source, *settings().genes)]
    for old in [each for each in kept if each not in in_use][:-_SPARE_FILES]:
        del kept[old]
    kept[file] = content
    st.session_state.pop("failure", None)  # it may be the file that was missing
    return file


def adopt(new: Settings) -> None:
    st.session_state["settings"] = new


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
