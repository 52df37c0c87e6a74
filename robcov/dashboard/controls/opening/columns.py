"""A preview of the visitor's table, in which she chooses the column of genes and the samples."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from robcov.dashboard.components.text import plain
from robcov.dashboard.controls.dialogs import attempt
from robcov.dashboard.controls.opening import carrying
from robcov.dashboard.runtime import analyses, session
from robcov.messages import brief, counted, listed
from robcov.settings import Settings, Source
from robcov.studies.preview import TablePreview, preview_table

_LAYOUTS = {"rows": "One row a gene", "columns": "One column a gene"}
_ROWS_SHOWN, _COLUMNS_SHOWN = 4, 200
_GENES, _LEFT_OUT = "background: #22A69940", "opacity: 0.4; text-decoration: line-through"


def preview(source: Source) -> TablePreview | None:
    files = {file: session.files()[file] for file in source.files}
    return analyses.reading(Settings(source=source)).cache.call(preview_table, source, files)


def chosen(source: Source) -> Source | None:
    """`source` with the visitor's answers, or None while it cannot be read or an answer is wanting."""
    if last := carrying.earlier(source.study):
        source = source.replace(
            **last.source.model_dump(include={"genes_in", "gene_column", "sample_columns"})
        )
    with attempt():
        table = preview(source)
        return source if table is None else _answered(source, table)
    return None


def _answered(source: Source, table: TablePreview) -> Source | None:
    key = hash(source)  # the answers belong to these files
    if table.doubt:
        st.warning(plain(table.doubt))
    place = st.container()
    left, right = st.columns(2)
    layout = left.radio(
        "Layout",
        list(_LAYOUTS),
        None if table.genes_in == "auto" else list(_LAYOUTS).index(table.genes_in),
        _LAYOUTS.__getitem__,
        f"layout {key}",
        horizontal=True,
    )
    if layout and layout != table.genes_in:
        source = source.replace(genes_in=layout, gene_column=None, sample_columns=())
        table = preview(source) or table
    if layout != "rows":
        place.html(_first_rows(table, {}))
        return source if layout else None

    genes, samples = _gene_column(right, table, key), _samples(table, key)
    samples = [name for name in samples if name != genes]
    left_out = set(table.sample_choices) - {genes, *samples}
    place.html(_first_rows(table, dict.fromkeys(left_out, _LEFT_OUT) | {genes: _GENES}))
    others = (
        f" Left out: {listed(name for name in table.sample_choices if name in left_out)}." if left_out else ""
    )
    place.caption(plain(f"{counted(len(samples), 'sample')}.{others}"))
    if genes != table.gene_column:
        source = source.replace(gene_column=genes)
    if samples and (table.doubt or set(samples) != set(table.sample_columns)):
        source = source.replace(sample_columns=table.selection(samples))
    return source if samples else None


def _first_rows(table: TablePreview, styles: Mapping[Any, str]) -> str:
    shown = table.rows.iloc[:_ROWS_SHOWN, :_COLUMNS_SHOWN]

    def row(cells: Iterable[str], tag: str) -> str:
        styled = zip(cells, (styles.get(name, "") for name in shown), strict=True)
        return (
            "<tr>"
            + "".join(f'<{tag} style="{style}">{escape(brief(cell))}</{tag}>' for cell, style in styled)
            + "</tr>"
        )

    rows = row(shown.columns, "th") + "".join(row(cells, "td") for cells in shown.to_numpy())
    return (
        f'<div style="overflow-x: auto; white-space: nowrap"><table class="robcov-table">{rows}</table></div>'
    )


def _gene_column(place: DeltaGenerator, table: TablePreview, key: int) -> str | None:
    choices = [*table.gene_choices, *table.sample_choices]  # ids can be numbers
    at = choices.index(table.gene_column) if table.gene_column in choices else None
    return place.selectbox(
        "Column of genes", choices, at, lambda name: brief(name) or "(no heading)", f"genes {key}"
    )


def _samples(table: TablePreview, key: int) -> list[str]:
    name, families = f"samples {key}", table.families
    current = st.session_state.setdefault(name, list(table.sample_columns))
    if len(families) > 1:
        taken = next((at for at, each in enumerate(families) if set(each.columns) == set(current)), None)
        st.radio(
            "Which values?",
            range(len(families)),
            format_func=lambda at: plain(families[at].label),
            **session.control(
                f"family {key}", taken, lambda at: st.session_state.update({name: list(families[at].columns)})
            ),
        )
    return st.multiselect("Samples", list(table.sample_choices), key=name)
