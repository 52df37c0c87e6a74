"""Fields for files, which they hand to the visitor's session."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.runtime import session
from robcov.messages import brief, listed
from robcov.settings import File


def field(label: str, key: str, **options: Any) -> File | None:
    """The file that the field holds, which is then in `session.files()`."""
    upload = st.file_uploader(label, key=key, **options)
    return next(iter(_received(key, [upload] if upload else [])), None)


def several(label: str, key: str, **options: Any) -> list[File]:
    return _received(key, st.file_uploader(label, key=key, accept_multiple_files=True, **options))


def _received(key: str, given: Sequence[Any]) -> list[File]:
    """Keep these uploads, and let go of those that neither a field nor an analysis holds."""
    fields: dict[str, dict[str, File]] = st.session_state.setdefault("received", {})
    before = fields.get(key, {})
    fields[key] = {
        each.file_id: before.get(each.file_id) or File.of(each.name, each.getvalue()) for each in given
    }
    if not given:
        return []
    held = {file for name, files in fields.items() if name in st.session_state for file in files.values()}
    for unwanted in session.files().keys() - held - session.files_in_use():
        del session.files()[unwanted]
    for each in given:
        session.files().setdefault(fields[key][each.file_id], each.getvalue())
    return list(fields[key].values())


def ask_for_missing() -> None:
    """A field for each file that the settings name and this tab lacks. A path in its name is never opened."""
    missing = session.missing_files()
    names = plain(listed(each.name for each in missing))
    st.error(
        f"This analysis needs the {'files' if missing[1:] else 'file'} {names}. "
        "Uploads are forgotten when a page is reloaded or closed; all other choices are kept."
    )
    wanted = {file.sha256 for file in session.settings().files}
    for file in missing:
        given = field(f"It needs {plain(brief(file.name))}", f"input {file}")
        if given and given.sha256 not in wanted:
            st.error(
                f"{plain(given.name)} is another file, or has changed since the analysis was made. "
                "Give the original."
            )
    if session.missing_files() != missing:
        st.rerun()
