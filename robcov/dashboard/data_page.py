"""The Data page: what the study is, what was done to it, and whether robustness matters for it."""

import streamlit as st

from robcov.dashboard.inputs import Inputs, plain
from robcov.dashboard.preparation_controls import confounder_notice, sample_controls, value_controls
from robcov.plots.data import components_figure, distributions_figure, tails_figure
from robcov.studies.overview import gene_tails, principal_components, sample_distributions

_QUIET = {"displayModeBar": False}


def data_page(inputs: Inputs) -> None:
    prepared, table = inputs.prepared, inputs.table
    study = prepared.study
    st.subheader(plain(study.title or study.name), anchor=False)
    size = f"{len(table.expression):,} of {len(study.samples):,} samples"
    st.caption(plain(" · ".join(filter(None, [study.name, study.platform, study.organism, size]))))
    if study.description:
        st.markdown(plain(study.description[:3000]))
    sample_controls(inputs)
    confounder_notice(inputs)

    left, right = st.columns(2, gap="large")
    with left:
        _components(inputs)
    with right:
        tails = gene_tails(table.expression)
        st.container(height=40, border=False, vertical_alignment="center").markdown(
            "**How heavy are the tails?**"
        )
        st.plotly_chart(tails_figure(tails), config=_QUIET, key="tails")
        st.markdown(plain(tails.sentence))
    st.markdown("**Each sample's distribution**")
    st.caption(
        "Boxes span the middle half of all genes, whiskers the middle 90%. One that stands out is suspect."
    )
    st.plotly_chart(distributions_figure(sample_distributions(prepared)), config=_QUIET, key="distributions")

    st.subheader("Genes found", anchor=False)
    st.dataframe(table.coverage)
    if len(table.lost):
        st.expander(f"The {len(table.lost):,} that were lost, and why").dataframe(table.lost, hide_index=True)
    st.subheader("Preparation", anchor=False)
    st.markdown("\n".join(f"- {plain(note)}" for note in table.notes))
    value_controls(inputs)
    st.subheader("Samples", anchor=False)
    analysed = study.samples.index.isin(table.samples.index)
    st.dataframe(study.samples.astype(object).fillna("").assign(**{"in the analysis": analysed}))


def _components(inputs: Inputs) -> None:
    samples = inputs.table.samples
    varied = [name for name in samples if samples[name].nunique() > 1]
    # What explains most comes first, and what names each sample comes last.
    varied.sort(key=lambda name: (-inputs.table.confounders.get(name, 0), samples[name].nunique()))
    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown("**Principal components**, coloured by", width="content")
    name = row.selectbox("Colour by", varied, label_visibility="collapsed", placeholder="No characteristics")
    figure = components_figure(principal_components(inputs.prepared), samples[name] if name else None)
    st.plotly_chart(figure, config=_QUIET, key="components")
    st.markdown(
        "Samples that lie close are alike. Separate clouds are groups or batches; "
        "a lone point may be a bad array."
    )
