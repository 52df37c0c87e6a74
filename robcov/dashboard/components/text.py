"""Put text from strangers' files on a page, where it must stay text."""

import os
import re
from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, icons and emoji after escapes are undone. An empty span breaks them up, and adds no
# character to what is copied.
_TRIGGER = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)", re.IGNORECASE)
_BREAK = ":gray[]"
_SERVICES = (
    "https://ftp.ncbi.nlm.nih.gov",
    "https://www.ncbi.nlm.nih.gov",
    "https://rest.kegg.jp",
    "https://www.kegg.jp",
)
_MIRRORS = ("ROBCOV_GEO_URL", "ROBCOV_KEGG_URL")


def plain(text: object) -> str:
    """Markdown that shows `text` as it is, on one line: for labels, options and captions."""
    return _escaped(" ".join(str(text).split()))


def message(text: object) -> str:
    """As `plain`, but the addresses of GEO and KEGG, and no others, are links."""
    homes = [*_SERVICES, *(os.environ[name].rstrip("/") for name in _MIRRORS if os.environ.get(name))]
    address = rf"((?<!\S)(?:{'|'.join(map(re.escape, homes))})/[\w/?&=+%.:-]*[\w/])"
    parts = re.split(address, " ".join(str(text).split()), flags=re.ASCII)
    return "".join(f"<{part}>" if at % 2 else _escaped(part) for at, part in enumerate(parts))


def _escaped(text: str) -> str:
    return _BREAK.join(_PUNCTUATION.sub(r"\\\g<0>", part) for part in _TRIGGER.split(text))


def small_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A few rows of text, far quicker to draw than a data frame."""

    def row(cells: Sequence[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    head, body = row(header, "th"), "".join(row(cells, "td") for cells in rows)
    title = f"<caption>{escape(caption)}</caption>"
    st.html(f'<table class="robcov-table">{title}<thead>{head}</thead><tbody>{body}</tbody></table>')
