"""A small table whose rows can be chosen, by the pointer or the keyboard."""

from collections.abc import Callable, Sequence

import streamlit as st

_SCRIPT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const add = (parent, tag, fields) => parent.appendChild(Object.assign(document.createElement(tag), fields));
  const spec = JSON.stringify(data);
  let box = parentElement.querySelector(".robcov-rows");
  if (box?.spec !== spec) {
    box?.remove();
    box = add(parentElement, "div", { className: "robcov-rows", spec });
    const table = add(box, "table", { className: "robcov-table" });
    add(table, "caption", { textContent: data.caption });
    const head = add(add(table, "thead"), "tr");
    for (const textContent of data.header) add(head, "th", { textContent });
    const body = add(table, "tbody");
    for (const [first, ...rest] of data.rows) {
      const row = add(body, "tr", { onclick: () => box.report(first) });
      add(add(row, "td"), "button", { textContent: first });
      for (const textContent of rest) add(row, "td", { textContent });
    }
  }
  box.report = (first) => setTriggerValue("row", first);
}
"""
_STYLE = """
.robcov-rows { overflow: auto; max-height: 24rem; }
.robcov-rows tbody tr { cursor: pointer; }
.robcov-rows tbody tr:is(:hover, :focus-within) { background: #8882; }
.robcov-rows button { all: unset; color: var(--st-link-color); overflow-wrap: anywhere; outline: revert; }
"""


def show(
    key: str,
    caption: str,
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    chosen: Callable[[str], object],
) -> None:
    """`chosen` gets the first cell of a chosen row."""

    def on_row() -> None:
        if first := st.session_state[key].get("row"):
            chosen(first)

    component = st.components.v2.component("robcov_rows", js=_SCRIPT, css=_STYLE, isolate_styles=False)
    component(key=key, data={"caption": caption, "header": header, "rows": rows}, on_row_change=on_row)
