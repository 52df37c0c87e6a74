"""The page's address over time: the link that a visitor came by, and the browser's Back and Forward."""

from pathlib import Path

import streamlit as st

from robcov.dashboard.runtime import server

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_HIDDEN = '[data-testid="stElementContainer"]:has(#robcov-history) { display: none; }'


def begin() -> None:
    """Call this before anything is drawn: a click on the navigation clears the query."""
    link()
    st.html(
        f'<span id="robcov-history"></span><style>{_HIDDEN}</style><script>{_SCRIPT}</script>',
        unsafe_allow_javascript=True,
    )


def link() -> dict[str, str]:
    """The query that this visit began with."""
    return st.session_state.setdefault("link", st.query_params.to_dict())


def revisited() -> dict[str, str] | None:
    """The query that Back or Forward has just led to, if one of them began this run."""
    return st.query_params.to_dict() if server.is_history_navigation() else None


def write(query: dict[str, str]) -> None:
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
