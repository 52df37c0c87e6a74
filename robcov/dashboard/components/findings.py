"""What the questions of the Evidence page share: a verdict for each method, the choice of one, and tables."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.runtime import session
from robcov.estimators.catalogue import title
from robcov.networks.analysis import Analysis

_IN_A_ROW = 3
_HEADINGS = {
    "gene_a": "Gene",
    "gene_b": "Other gene",
    "found_by": "Only in",
    "samples": "Samples responsible",
    "plain_correlation": "Plain r",
    "robust_correlation": "Robust r",
    "correlation_without_them": "r without them",
    "partial_correlation": "Partial r",
    "second_partial_correlation": "Partial r, second",
    "p_value": "p",
    "q_value": "q",
    "second_correlation": "r, second",
    "second_correlation_q_value": "q of r, second",
    "second_q_value": "q, second",
    "heterogeneity_q_value": "q of disagreement",
    "in_network": "In the network",
}


def verdicts(analysis: Analysis, sentence: Callable[[str], str]) -> None:
    """Each method's sentence, side by side where there is room."""
    methods = analysis.settings.methods
    for start in range(0, len(methods), _IN_A_ROW):
        row = methods[start : start + _IN_A_ROW]
        for column, method in zip(st.columns(len(row), border=True), row, strict=True):
            column.markdown(f"**{title(method)}**  \n{plain(sentence(method))}")


def chosen_method(analysis: Analysis) -> str:
    methods, chosen = analysis.settings.methods, session.view().evidence_method
    method = chosen if chosen and chosen in methods else methods[-1]
    control = session.control(
        "evidence method", method, lambda new: session.update(view={"evidence_method": new})
    )
    st.selectbox("Connections of", methods, format_func=title, **control)
    return method


def table(rows: pd.DataFrame, key: str | None = None) -> None:
    """With a `key`, choosing a cell chooses its row's pair of genes."""
    columns: dict[str, Any] = {}
    for name, values in rows.items():
        heading = _HEADINGS.get(name) or (name[0].upper() + name[1:]).replace("Correlation in", "r in", 1)
        number = "%.2g" if name.endswith("_value") else "%.2f"
        is_real = pd.api.types.is_float_dtype(values)
        columns[name] = st.column_config.NumberColumn(heading, format=number) if is_real else heading

    def choose_pair() -> None:
        for row, _ in st.session_state[key or ""].selection.cells:
            session.update(view={"gene": rows["gene_a"].iloc[row], "partner": rows["gene_b"].iloc[row]})

    options: dict[str, Any] = (
        {"key": key, "on_select": choose_pair, "selection_mode": "single-cell"} if key else {}
    )
    st.dataframe(rows, column_config=columns, hide_index=True, placeholder="", **options)
