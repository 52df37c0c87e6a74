"""The Data page: what the study is, what was done to it, and whether robustness matters for it."""

import streamlit as st

from robcov.dashboard.components import hidden_factors
from robcov.dashboard.components.text import plain
from robcov.dashboard.controls import preparation_controls, rename_controls
from robcov.dashboard.runtime import analyses, session
from robcov.networks.analysis import Analysis
from robcov.plots.data import components_figure, distributions_figure, tails_figure
from robcov.studies.preparation.overview import gene_tails, principal_components, sample_distributions

_SHORT_ABSTRACT = 400  # characters
_QUIET = {"displayModeBar": False}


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
        st.plotly_chart(tails_figure(tails), config=_QUIET, key="tails")
        st.markdown(plain(tails.sentence))
    st.markdown("**Each sample's distribution**")
    quantiles = analysis.cache.call(sample_distributions, analysis.prepared)
    st.plotly_chart(
        distributions_figure(quantiles, analysis.prepared.bad_samples), config=_QUIET, key="distributions"
    )
    st.markdown(
        "Boxes span the middle half of the genes, whiskers the middle 90%. An odd one out is suspect."
    )

    hidden_factors.show(shown)

    st.subheader("Genes found", anchor=False)
    st.dataframe(table.coverage)
    if len(table.lost):
        st.expander(f"The {len(table.lost):,} that were lost, and why").dataframe(table.lost, hide_index=True)
    if dropped := analysis.prepared.dropped:
        label = f"The {len(dropped):,} of the whole study that were left out"
        if (every := st.expander(label, key="left out", on_change="rerun")).open:
            every.dataframe({"gene": list(dropped), "step": list(dropped.values())}, hide_index=True)
    st.subheader("Preparation", anchor=False)
    st.markdown("\n".join(f"- {plain(note)}" for note in analysis.notes))
    preparation_controls.values(analysis)
    st.subheader("Samples", anchor=False)
    samples = analysis.prepared.study.samples.astype(object).fillna("")
    samples["in the analysis"] = samples.index.isin(table.samples.index)
    st.dataframe(samples.assign(**analysis.prepared.quality.round(2).add_prefix("quality: ")))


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
    st.plotly_chart(
        components_figure(components, samples[name] if name else None), config=_QUIET, key="components"
    )
    st.markdown(
        "Separate clouds are groups or batches. A lone point may be a bad array. Point at one to name it."
    )
