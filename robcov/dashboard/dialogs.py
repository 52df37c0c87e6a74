"""What dialogs share. They try new settings first, so that a mistake is mended where it was made."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from robcov import progress
from robcov.dashboard import session
from robcov.dashboard.text import plain
from robcov.errors import RobcovError
from robcov.networks.analysis import Analysis
from robcov.settings import File, Settings


def ask(name: str) -> None:
    """Open a dialog until it is closed. One opened by its button alone would vanish when other work ends."""
    st.session_state["dialog"] = name


def is_asked(name: str) -> bool:
    return st.session_state.get("dialog") == name


def close() -> None:
    st.session_state.pop("dialog", None)


def kept(upload: UploadedFile | None) -> File | None:
    return session.add_file(upload.name, upload.getvalue()) if upload else None


def trial(settings: Settings) -> Analysis:
    return Analysis(settings, dict(session.files()), session.CACHE)


def adopt_and_close(settings: Settings) -> None:
    """Raises, and changes nothing, if the settings give no table of genes."""
    _ = trial(settings).table
    session.adopt(settings)
    st.session_state.pop("failure", None)
    close()
    st.rerun()


@contextmanager
def attempt() -> Iterator[None]:
    """Show a block's progress and error in this place, since a dialog cannot draw on the page behind it."""
    place = st.empty()

    def show(task: str, fraction: float | None) -> None:
        place.progress(fraction or 0.0, plain(task))

    try:
        with progress.listening(show):
            yield
    except RobcovError as error:
        place.error(plain(error))
    else:
        place.empty()
