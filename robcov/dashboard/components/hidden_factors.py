"""The Data page's account of the hidden factors, with the network before and after."""

from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from robcov.dashboard.components import chart
from robcov.dashboard.components.text import plain
from robcov.estimators.catalogue import title
from robcov.messages import brief
from robcov.networks.analysis import Analysis
from robcov.networks.factor_summary import factor_table, undamped_network
from robcov.plots.data import factors_figure
from robcov.plots.networks.layout import pathway_layout
from robcov.plots.networks.network import network_figure
from robcov.plots.networks.panel import Panel

_QUICK_GENES = 500  # up to which the second network is drawn unasked
_QUALITY = {"distance": "distance from the median sample"}


def show(analysis: Analysis) -> None:
    st.subheader("Hidden factors", anchor=False)
    data = analysis.observations
    if not analysis.settings.preparation.correct:
        st.markdown("The correction is off, so no hidden factors are removed.")
        return
    st.markdown(plain(" ".join(data.notes)))
    if not data.factors:
        return
    st.markdown(
        "A factor moves many genes at once, as batch, array quality and the mixture of cells do. It makes "
        "genes correlate that have nothing else in common."
    )
    chart.show(factors_figure(data.factors), "factors", "Each hidden factor's share of the variance")
    _table(factor_table(analysis))
    if st.toggle("Show the network before and after", len(analysis.genes) <= _QUICK_GENES):
        _before_and_after(analysis)


def _table(factors: pd.DataFrame) -> None:
    """As a list of cards, which wrap on a phone where a table would not."""
    cards = []
    for number, factor in factors.iterrows():
        follows = [
            f"{brief(name)} ({share:.0%})" for name, share in list(factor["characteristics"].items())[:3]
        ]
        quality = [f"{_QUALITY.get(name, name)} (ρ = {r:.2f})" for name, r in factor["quality"].items()]
        lines = {
            "Follows": follows or ["no known characteristic"],
            "Quality": quality,
            "Higher": map(brief, factor["higher"]),
            "Lower": map(brief, factor["lower"]),
        }
        texts = {label: escape(", ".join(parts)) for label, parts in lines.items()}
        body = "".join(
            f'<br><span style="opacity:.7">{label}:</span> {text}' for label, text in texts.items() if text
        )
        cards.append(f"<div><b>Factor {number}</b> · {factor['variance']:.1%} of the variance{body}</div>")
    grid = "display:grid;grid-template-columns:repeat(auto-fill,minmax(min(19rem,100%),1fr));gap:.8rem 1.5rem"
    st.html(f'<div style="{grid};font-size:.9rem;overflow-wrap:anywhere">{"".join(cards)}</div>')


def _before_and_after(analysis: Analysis) -> None:
    methods, fdr = analysis.settings.methods, analysis.settings.tuning.fdr
    method = "stable" if "stable" in methods else methods[-1]
    before, after = undamped_network(analysis, method), analysis.estimate(method)
    panels = [
        Panel("With the factors left in", before, fdr=fdr),
        Panel("With the factors removed", after, fdr=fdr),
    ]
    chart.show(
        network_figure(panels, pathway_layout(analysis)), "before-after", "The network before and after"
    )
    kept = int(np.isin(before.codes, after.codes).sum())
    st.markdown(f"{title(method)}: {kept:,} of the {len(before):,} connections outlive the removal.")
