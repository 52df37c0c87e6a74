"""Run work with progress on the page, and turn a user's mistake into a message."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from robcov import progress
from robcov.dashboard.components.text import message, plain
from robcov.dashboard.controls import uploads
from robcov.dashboard.runtime import analyses, session
from robcov.errors import RobcovError
from robcov.settings import Settings

UNEXPECTED = "This could not be computed. The terminal that runs robcov says why."

_PATIENCE = 0.3  # seconds before progress appears, so that quick work does not flicker
_INTERVAL = 0.1


@contextmanager
def showing_progress(place: DeltaGenerator | None = None) -> Iterator[None]:
    """Streamlit ends an outdated run when it next draws, so showing progress also abandons the work."""
    bar = place or st.session_state["progress place"]
    due, shown = time.monotonic() + _PATIENCE, None

    def show(task: str, fraction: float | None) -> None:
        nonlocal due, shown
        if (now := time.monotonic()) >= due:
            due = now + _INTERVAL
            state = round(100 * min(max(fraction or 0.0, 0.0), 1.0)), plain(task)
            if state == shown:  # a slow browser that is kept redrawing never gets to the page's controls
                st.session_state.get("progress place")  # reading the state ends an outdated run too
            else:
                bar.progress(*(shown := state))

    try:
        with progress.listening(show):
            yield
    finally:
        if shown:
            bar.empty()


@contextmanager
def working() -> Iterator[None]:
    """Show the progress of a block, which any control abandons. A `RobcovError` ends it with a message."""
    try:
        with showing_progress():
            yield
    except RobcovError as error:
        if str(error) != str(failure()):  # that one is on the page already
            st.error(message(error))


def failure() -> RobcovError | None:
    """Why the settings that the controls ask for gave no analysis."""
    settings, error = st.session_state.get("failure", (None, None))
    return error if error and settings == session.settings() else None


def settle(status: DeltaGenerator) -> None:
    """Compute the requested networks. If that fails, say why, and keep the last analysis."""
    if session.missing_files():
        st.session_state["progress place"].empty()
        with status:
            uploads.ask_for_missing()
            _way_back(st.container())
        return
    if failure() is None:
        try:
            with showing_progress():
                session.succeeded(analyses.estimating(session.settings()))
            st.session_state.pop("failure", None)
        except RobcovError as error:
            st.session_state["failure"] = session.settings(), error.with_traceback(None)
        except Exception:  # the controls must still be drawn, or there would be no way back
            logging.getLogger(__name__).exception("The analysis failed")
            st.session_state["failure"] = session.settings(), RobcovError(UNEXPECTED)
    st.session_state["progress place"].empty()
    if refusal := st.session_state.get("refusal"):  # it stays until a control is moved
        status.error(message(refusal))
    elif cause := failure():
        row = status.container(horizontal=True, vertical_alignment="center")
        row.error(message(cause) + (" The last analysis is still shown." if session.last_good() else ""))
        row.button("Try again", on_click=lambda: st.session_state.pop("failure", None))
        _way_back(row)
    elif notices := session.notices():
        row = status.container(horizontal=True, vertical_alignment="center")
        row.warning(message(" ".join(notices)))
        row.button("Dismiss", on_click=notices.clear, type="tertiary")


def _way_back(place: DeltaGenerator) -> None:
    last = session.last_good()
    place.button("Undo" if last else "Open the demo", on_click=session.adopt, args=(last or Settings(),))
