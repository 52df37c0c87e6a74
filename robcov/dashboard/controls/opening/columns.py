"""A preview of the visitor's table, in which she chooses the column of genes and the samples."""

import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.controls.dialogs import attempt
from robcov.dashboard.controls.opening import carrying
from robcov.dashboard.runtime import analyses, session
from robcov.messages import brief, counted
from robcov.settings import Settings, Source
from robcov.studies.preview import TablePreview, preview_table

_LAYOUTS = {"rows": "One row a gene", "columns": "One column a gene"}
_MOST_SHOWN = 60  # columns of the preview
_GENES, _LEFT_OUT = {"background-color": "#22A69940"}, {"color": "#A0A4AB"}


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
    layout = st.radio(
        "Layout",
        list(_LAYOUTS),
        None if table.genes_in == "auto" else list(_LAYOUTS).index(table.genes_in),
        _LAYOUTS.__getitem__,
        f"layout {key}",
        horizontal=True,
        label_visibility="collapsed",
    )
    if layout and layout != table.genes_in:
        source = source.replace(genes_in=layout, gene_column=None, sample_columns=())
        table = preview(source) or table
    shown = table.rows.iloc[:, :_MOST_SHOWN]
    if layout != "rows":
        place.dataframe(shown, hide_index=True, height=190, row_height=26)
        return source if layout else None

    genes, samples = _gene_column(table, key), _samples(table, key)
    samples = [name for name in samples if name != genes]
    marked = shown.style.set_properties([name for name in shown if name == genes], **_GENES)
    marked = marked.set_properties([name for name in shown if name not in {genes, *samples}], **_LEFT_OUT)
    place.dataframe(marked, hide_index=True, height=190, row_height=26)
    place.caption(
        f"The genes are tinted. {counted(len(samples), 'column')} will be samples, and none in grey."
    )
    if genes != table.gene_column:
        source = source.replace(gene_column=genes)
    if samples and (table.doubt or set(samples) != set(table.sample_columns)):
        source = source.replace(sample_columns=table.selection(samples))
    return source if samples else None


def _gene_column(table: TablePreview, key: int) -> str | None:
    choices = [*table.gene_choices, *table.sample_choices]  # ids can be numbers
    at = choices.index(table.gene_column) if table.gene_column in choices else None
    return st.selectbox(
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
