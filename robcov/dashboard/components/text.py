"""Put text from strangers' files on a page, where it must stay text."""

import re
from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, icons and emoji after escapes are undone, so an invisible joiner breaks them up.
_TRIGGER = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)", re.IGNORECASE)


def plain(text: object) -> str:
    """Markdown that shows `text` as it is, on one line: for labels, options, captions and messages."""
    line = _TRIGGER.sub("\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(lambda match: "\\" + match[0], line)


def small_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A few rows of text, far quicker to draw than a data frame."""

    def row(cells: Sequence[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    head, body = row(header, "th"), "".join(row(cells, "td") for cells in rows)
    title = f"<caption>{escape(caption)}</caption>"
    st.html(f'<table class="robcov-table">{title}<thead>{head}</thead><tbody>{body}</tbody></table>')
