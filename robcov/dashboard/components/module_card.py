"""One module: its hubs, the gene sets that fit it, what it follows and how well it repeats."""

import pandas as pd
import streamlit as st

from robcov.dashboard.components import chart, partners
from robcov.dashboard.components.text import plain, small_table
from robcov.estimators.inference import FDR
from robcov.networks.genes import gene_choice
from robcov.networks.modules.associations import association_text, best_first
from robcov.networks.modules.overview import Modules
from robcov.networks.modules.repetition import CHANCE
from robcov.plots.eigengenes import eigengene_figure

_HUBS, _SETS = 12, 5


def open_networks() -> None:
    st.switch_page(
        st.Page(lambda: None, url_path="networks", default=True), query_params=st.query_params.to_dict()
    )


def show(modules: Modules, module: int, characteristic: str | None, *, is_chosen: bool) -> None:
    """A chosen module's card scrolls into view."""
    row = modules.table.iloc[module - 1]
    with st.container(border=True, key="close-up" if is_chosen else "first-module"):
        st.markdown(f"#### Module {module}: {plain(row['name'].replace('_', ' '))}", anchors=False)
        hubs = plain(", ".join(modules.partition.members(module)[:_HUBS]))
        st.markdown(f"{row['size']:,} genes, with the hubs {hubs}. {_repetition(row)}")
        if row["technical"]:
            st.warning(f"It follows {plain(row['technical'])}, and may be no biology.")
        with st.container(horizontal=True):
            if partners.offer_network(gene_choice.module(module), "Add it to the networks"):
                open_networks()
        _samples(modules, module, characteristic)
        sets = modules.enrichment.query("module == @module").head(_SETS)
        rows = [
            [each.gene_set.replace("_", " "), f"{each.overlap}/{each.set_size}", f"{each.q_value:.1g}"]
            for each in sets.itertuples()
        ]
        if rows:
            small_table("Gene sets that it is rich in", ["", "Genes", "q"], rows)


def _repetition(row: pd.Series) -> str:
    sentences = ["There are too few samples to seek it again in halves."]
    if pd.notna(row["halves"]):
        sentences = [f"In a half of the samples, {row['halves']:.0%} of them are found together again."]
    if pd.notna(share := row.get("cohort")):
        sentences.append(f"In the second cohort {share:.0%} follow it, against {CHANCE:.0%} by chance.")
    return " ".join(sentences)


def _samples(modules: Modules, module: int, characteristic: str | None) -> None:
    """By the chosen characteristic, or the one that it follows most."""
    tests = modules.associations.query("module == @module")
    if characteristic in tests["characteristic"].tolist():
        tests = tests[tests["characteristic"] == characteristic]
    if tests.empty:
        return
    best = best_first(tests).iloc[0]
    name = best["characteristic"]
    finding = f"It {'is ' * bool(best['value'])}{association_text(best)}"
    finding = finding if best["q_value"] <= FDR else f"It is not shown to follow {name}"
    compared = "" if best["compared"] == "samples" else f", {best['compared']}"
    st.markdown(
        f"**{plain(finding)}** (r = {best['correlation']:+.2f}, q = {best['q_value']:.1g}{compared})."
    )
    figure = eigengene_figure(modules.eigengenes[module], modules.analysis.prepared.samples[name])
    chart.show(figure, f"eigengene-{module}", f"The eigengene of module {module} by {name}")
