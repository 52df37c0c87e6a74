"""The page's address over time: the link that a visitor came by, and the browser's Back and Forward."""

from pathlib import Path

import streamlit as st

from robcov.dashboard.runtime import server

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def link() -> dict[str, str]:
    """The query that this visit began with. Ask before anything is drawn: the navigation clears it."""
    return st.session_state.setdefault("link", st.query_params.to_dict())


def revisited() -> dict[str, str] | None:
    """The query that Back or Forward has just led to, if one of them began this run."""
    return st.query_params.to_dict() if server.is_history_navigation() else None


def write(query: dict[str, str]) -> None:
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
