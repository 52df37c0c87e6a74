"""What dialogs share. They try new settings first, so that a mistake is mended where it was made."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from robcov.dashboard.components.text import message
from robcov.dashboard.runtime import analyses, feedback, session
from robcov.errors import RobcovError
from robcov.settings import Settings


def ask(name: str) -> None:
    """Open a dialog until it is closed. One opened by its button alone would vanish when other work ends."""
    st.session_state["dialog"] = name


def is_asked(name: str) -> bool:
    return st.session_state.get("dialog") == name


def close() -> None:
    st.session_state.pop("dialog", None)


def adopt_and_close(settings: Settings, notices: Sequence[str] = ()) -> None:
    """Raises, and changes nothing, if the settings give no table of genes."""
    _ = analyses.reading(settings).table
    session.adopt(settings, notices=notices)
    st.session_state.pop("failure", None)
    close()
    st.rerun()


@contextmanager
def attempt() -> Iterator[None]:
    """Show a block's progress and error in this place, since a dialog cannot draw on the page behind it."""
    place = st.empty()
    try:
        with feedback.showing_progress(place):
            yield
    except RobcovError as error:
        place.error(message(error))
