"""The Data page: what the study is, what was done to it, and whether robustness matters for it."""

import pandas as pd
import streamlit as st

from robcov.dashboard.components import chart, hidden_factors
from robcov.dashboard.components.text import plain, small_table
from robcov.dashboard.controls import preparation_controls, rename_controls
from robcov.dashboard.runtime import analyses, session
from robcov.networks.analysis import Analysis
from robcov.plots.data import components_figure, distributions_figure, tails_figure
from robcov.studies.preparation.overview import gene_tails, principal_components, sample_distributions

_SHORT_ABSTRACT = 400  # characters


def show(shown: Analysis) -> None:
    analysis = analyses.reading(shown.settings)  # this page's work grows with the study, not with the genes
    study, table = analysis.study, analysis.table
    st.subheader(plain(study.title or study.name), anchor=False)
    size = f"{len(table.expression):,} of {len(study.samples):,} samples"
    st.caption(plain(" · ".join(filter(None, [study.name, study.platform, study.organism, size]))))
    if len(study.description) > _SHORT_ABSTRACT:
        st.expander("About this study").markdown(plain(study.description[:3000]))
    elif study.description:
        st.markdown(plain(study.description))
    preparation_controls.samples(analysis)
    rename_controls.show(analysis)
    preparation_controls.findings(analysis)

    left, right = st.columns(2, gap="large")
    with left:
        _components(analysis)
    with right:
        tails = analysis.cache.call(gene_tails, table)
        st.container(height=40, border=False, vertical_alignment="center").markdown(
            "**How heavy are the tails?**"
        )
        chart.show(tails_figure(tails), "tails", "Each gene's kurtosis, beside that of normal data")
        st.markdown(plain(tails.sentence))
    st.markdown("**Each sample's distribution**")
    quantiles = analysis.cache.call(sample_distributions, analysis.prepared)
    boxes = distributions_figure(quantiles, analysis.prepared.bad_samples)
    chart.show(boxes, "distributions", "The distribution of each sample's values")
    st.markdown(
        "Boxes span the middle half of the genes, whiskers the middle 90%. An odd one out is suspect."
    )

    hidden_factors.show(shown)

    st.subheader("Genes found", anchor=False)
    small_table("", ["Pathway", *table.coverage.columns.str.capitalize()], table.coverage.itertuples())
    if len(table.lost):
        _folded(f"The {len(table.lost):,} that were lost, and why", "lost", table.lost)
    if dropped := analysis.prepared.dropped:
        every = pd.DataFrame({"gene": list(dropped), "step": list(dropped.values())})
        _folded(f"The {len(dropped):,} of the whole study that were left out", "left out", every)
    st.subheader("Preparation", anchor=False)
    st.markdown("\n".join(f"- {plain(note)}" for note in analysis.notes))
    preparation_controls.values(analysis)
    st.subheader("Samples", anchor=False)
    samples = analysis.prepared.study.samples.astype(object).fillna("")
    samples["in the analysis"] = samples.index.isin(table.samples.index)
    samples = samples.assign(**analysis.prepared.quality.round(2).add_prefix("quality: "))
    _folded(f"All {len(samples):,}, with their characteristics and quality", "sample table", samples, False)


def _folded(label: str, key: str, table: pd.DataFrame, hide_index: bool = True) -> None:
    """Sent only while it is open, since the browser takes long to load a data frame."""
    if (fold := st.expander(label, key=key, on_change="rerun")).open:
        fold.dataframe(table, hide_index=hide_index)


def _components(analysis: Analysis) -> None:
    samples, shares = analysis.table.samples, analysis.table.confounders
    varied = [name for name in samples if samples[name].nunique() > 1]
    # What explains most comes first, and what merely names each sample comes last.
    varied.sort(key=lambda name: (-shares.get(name, 0), samples[name].nunique()))
    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown("**Principal components**, coloured by", width="content")
    # Adjusting reorders the choices, and the picture should show what it did to the same colours.
    chosen = st.session_state.get("colouring")
    chosen = st.session_state["colouring"] = chosen if chosen in varied else next(iter(varied), None)
    control = session.control("colour by", chosen, lambda new: st.session_state.update(colouring=new))
    name = row.selectbox(
        "Colour by", varied, label_visibility="collapsed", placeholder="No characteristics", **control
    )
    components = analysis.cache.call(principal_components, analysis.prepared)
    figure = components_figure(components, samples[name] if name else None)
    chart.show(figure, "components", "The samples on their first two principal components")
    st.markdown(
        "Separate clouds are groups or batches. A lone point may be a bad array. Point at one to name it."
    )
