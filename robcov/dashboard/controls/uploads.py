"""A field for a file, which it hands to the visitor's session."""

from typing import Any

import streamlit as st

from robcov.dashboard.runtime import session
from robcov.settings import File


def field(label: str, key: str, known_as: File | None = None, **options: Any) -> File | None:
    """The file that the field holds, which is then in `session.files()`.

    One with the content of `known_as` is that file, even if it has been renamed.
    """
    if (upload := st.file_uploader(label, key=key, **options)) is None:
        return None
    received: dict[str, tuple[str, File]] = st.session_state.setdefault("received", {})
    if received.get(key, [""])[0] != upload.file_id:
        file = File.of(upload.name, upload.getvalue())
        received[key] = upload.file_id, known_as if known_as and known_as.sha256 == file.sha256 else file
        st.session_state.pop("failure", None)  # it may be the file that was missing
    wanted = session.files_in_use() | {
        file for name, (_, file) in received.items() if name in st.session_state
    }
    for unwanted in session.files().keys() - wanted:
        del session.files()[unwanted]
    session.files().setdefault(received[key][1], upload.getvalue())
    return received[key][1]
