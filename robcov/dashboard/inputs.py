"""What the controls of the study, its preparation and its genes share."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from robcov import progress
from robcov.errors import RobcovError
from robcov.settings import File, Settings
from robcov.studies import GeneTable, PreparedStudy


class Inputs(Protocol):
    """One visitor's analysis, as far as its table of genes."""

    @property
    def settings(self) -> Settings: ...
    @property
    def files(self) -> dict[File, Path | bytes]: ...
    @property
    def prepared(self) -> PreparedStudy: ...
    @property
    def table(self) -> GeneTable: ...

    def adopt(self, settings: Settings) -> None:
        """Take up these settings if they give a table of genes; otherwise raise, and change nothing."""


def plain(text: object) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", str(text))


def uploaded(inputs: Inputs, upload: UploadedFile | None) -> File | None:
    if upload is None:
        return None
    content = upload.getvalue()
    inputs.files[file := File.of(upload.name, content)] = content
    return file


def forget_unused_files(inputs: Inputs, offered: list[File | None]) -> None:
    """Keep only what the settings or the open form refer to, so that a visitor's memory stays bounded."""
    source = inputs.settings.source
    used = {source.study, source.platform, source.sample_sheet, inputs.settings.genes.gene_sets, *offered}
    for file in inputs.files.keys() - used:
        del inputs.files[file]


@contextmanager
def attempt() -> Iterator[None]:
    """Show the progress of some work in this place, and then its error if it has one."""
    place = st.empty()
    try:
        with progress.listening(lambda task, done: _show_progress(place, task, done)):
            yield
    except RobcovError as error:
        place.error(plain(error))
    else:
        place.empty()


def _show_progress(place: Any, task: str, done: float | None) -> None:
    place.progress(done or 0.0, plain(task))


def control(name: str, value: Any, widget: Callable[[str], Any], adopt: Callable[[Any], None]) -> None:
    """A widget that always shows the setting in force. A choice that fails is undone, and says why.

    `widget` draws it under a key, which changes with `value` and after each failure.
    """
    failures, message = st.session_state.get(f"{name} failed", (0, ""))
    chosen = widget(f"{name}-{failures}-{hash(value):x}")
    place = st.empty()
    if message:
        place.error(plain(message))
        st.session_state[f"{name} failed"] = failures, ""
    if (chosen := tuple(chosen) if isinstance(chosen, list) else chosen) != value:
        try:
            with progress.listening(lambda task, done: _show_progress(place, task, done)):
                adopt(chosen)
        except RobcovError as error:
            st.session_state[f"{name} failed"] = failures + 1, str(error)
        st.rerun()
