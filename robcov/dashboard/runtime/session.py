"""One visitor's settings, view and files. Controls change them here, and pages read them from here."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.runtime import address, history, server
from robcov.errors import RobcovError
from robcov.estimators.network import Network
from robcov.networks.analysis import Analysis
from robcov.settings import File, Settings
from robcov.settings.view import View

_NOTHING = object()
_MAX_STUDIES = 12
_UPLOADS_KEPT = 3  # in units of the largest upload allowed


def start() -> None:
    """Take the settings and the view from the address: on the first run, and after Back or Forward."""
    is_new, query = "view" not in st.session_state, history.revisited()
    if query is None and not is_new:
        return
    try:
        adopt(*address.from_query(history.link() if query is None else query))
    except RobcovError as error:
        adopt(Settings(), View())
        st.session_state["refusal"] = f"The address was not understood, so this is the demo. {error}"


def write_address() -> None:
    history.write(address.to_query(settings(), view()))


def finish() -> None:
    """Call this once the page is drawn."""
    write_address()
    controls_sent()


def controls_sent() -> None:
    st.session_state.update({"controls sent": True, "browser lags": False})


def polled() -> None:
    """A poll that reported no outdated value. Sending the values again would move a slider that is held."""
    if st.session_state.get("controls sent") and not st.session_state.get("browser lags"):
        _stop_sending()


def _stop_sending() -> None:
    replaced = st.session_state.get("replaced", {})
    for key in replaced.keys() & server.reported_keys():
        del replaced[key]


def settings() -> Settings:
    """What the controls ask for, which may have failed."""
    return st.session_state["settings"]


def view() -> View:
    return st.session_state["view"]


def files() -> dict[File, bytes]:
    return st.session_state.setdefault("files", {})


def files_in_use() -> set[File]:
    return {file for each in (settings(), last_good() or settings(), *studies()) for file in each.files}


def missing_files() -> list[File]:
    """Those that the settings name and the visitor has not given, under that name or any other."""
    contents = {file.sha256: content for file, content in files().items()}
    files().update({file: contents[file.sha256] for file in settings().files if file.sha256 in contents})
    return [file for file in settings().files if file not in files()]


def studies() -> list[Settings]:
    """The last analysis of each study that this visitor has opened, the latest last."""
    return st.session_state.get("studies", [])


def _remember(latest: Settings) -> None:
    """Uploads stay in memory while their study is listed, so the oldest studies make room."""
    kept = [*(each for each in studies() if each.source.study != latest.source.study), latest][-_MAX_STUDIES:]
    room = _UPLOADS_KEPT * st.get_option("server.maxUploadSize") * 10**6
    while (
        len(kept) > 1 and sum(len(files()[file]) for file in {f for each in kept for f in each.files}) > room
    ):
        del kept[0]
    st.session_state["studies"] = kept


def succeeded(analysis: Analysis) -> None:
    """A tab holds on to the networks alone, so that the cache can let go of the rest."""
    st.session_state["last networks"] = analysis.networks
    if (last := last_good()) is None or last.source != analysis.settings.source:
        notices().extend(analysis.study.warnings)
    st.session_state["last good"] = analysis.settings
    _remember(analysis.settings)


def last_good() -> Settings | None:
    last = st.session_state.get("last good")
    return last if last and set(last.files) <= files().keys() else None


def shown_networks() -> tuple[Network, ...]:
    """Those of the last analysis that succeeded."""
    return st.session_state.get("last networks", ())


def notices() -> list[str]:
    """What the visitor should know about her last change, until she makes the next."""
    return st.session_state.setdefault("notices", [])


def adopt(new: Settings, new_view: View | None = None, notices: Sequence[str] = ()) -> None:
    st.session_state["notices"] = list(notices)
    st.session_state["settings"] = new
    if new_view is not None:
        st.session_state["view"] = new_view
    st.session_state.pop("refusal", None)


def update(**changes: Any) -> None:
    """Change any stages at once, as in `update(tuning={"edges": 50}, view={"gene": "TLR4"})`.

    Call it from a widget's callback; elsewhere, follow it with `st.rerun()`.
    """
    try:
        new_view = view().replace(**changes.pop("view", {}))
        adopt(settings().replace(**changes), new_view)
    except RobcovError as error:
        st.session_state["refusal"] = str(error)


def control(key: str, value: Any, changed: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's keywords, to make it show `value` and hand its new values to `changed`.

    The browser lags behind the server, and reports every widget with each request. A value that it has yet
    to replace must not pass for the visitor's choice, which would undo her last change in silence.
    """
    state = st.session_state
    # Streamlit sends a value only in the run that sets it, and the next run may overtake that. So it is sent
    # in every run, until the browser reports the widget from a page that was complete.
    replaced: dict[str, Any] = state.setdefault("replaced", {})
    if key not in state or state[key] != value:
        replaced[key] = state.get(key, _NOTHING)
    if key in replaced:
        state["controls sent"], state[key] = False, value

    def on_change() -> None:
        is_complete = state.get("controls sent")
        is_stale = not is_complete and replaced.get(key, _NOTHING) == state[key]
        if is_stale or server.is_another_fragments_run():
            state[key], state["browser lags"] = value, True
            return
        if is_complete:
            _stop_sending()
        elif key in replaced:
            replaced[key] = _NOTHING  # the browser has caught up
        changed(state[key])

    return {"key": key, "on_change": on_change}


def bound(path: str, to_widget: Callable[[Any], Any] = lambda value: value) -> dict[str, Any]:
    """A widget's keywords, to tie it to one setting: `st.slider("K", 0.1, 5.0, **bound("pilot.k"))`."""
    stage, name = path.split(".")
    owner = view() if stage == "view" else getattr(settings(), stage)
    keywords = control(path, to_widget(getattr(owner, name)), lambda new: update(**{stage: {name: new}}))
    description = type(owner).model_fields[name].description
    return keywords | {"help": description and plain(description)}
