"""The Modules page: the groups of genes that vary together in the whole study, and what they follow."""

from functools import partial
from typing import Any

import streamlit as st

from robcov.dashboard.components import chart, module_card
from robcov.dashboard.components.text import plain
from robcov.dashboard.controls import knowledge_controls
from robcov.dashboard.runtime import analyses, feedback, session
from robcov.networks.analysis import Analysis
from robcov.networks.genes import gene_choice
from robcov.networks.modules.overview import UNNAMED, Modules
from robcov.plots.eigengenes import heat_map_figure
from robcov.plots.module_map import map_figure

_COLUMNS: dict[str, Any] = {
    "name_q_value": st.column_config.NumberColumn("q of the name", format="%.1e"),
    "halves": st.column_config.NumberColumn("Together in halves", format="percent"),
    "cohort": st.column_config.NumberColumn("Follow it in the second cohort", format="percent"),
}


def show(shown: Analysis) -> None:
    if st.session_state.pop("open networks", False):
        module_card.open_networks()
    analysis = analyses.reading(shown.settings)  # this page's work grows with the study, not with the genes
    with feedback.working():
        _modules(analysis.modules)
    knowledge_controls.show()


def _modules(modules: Modules) -> None:
    table, view = modules.table, session.view()
    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown(plain(modules.sentence), width="stretch")
    if table.empty:
        return
    chosen = view.module if view.module in table["module"].tolist() else None
    labels = _search_labels(modules)
    row.selectbox(
        "Find a module",
        list(labels),
        None,
        labels.__getitem__,
        placeholder="Find a module by a name or a hub",
        label_visibility="collapsed",
        filter_mode="contains",
        width=340,
        **session.control("module search", chosen, _choose),
    )
    row.download_button(
        "Download", partial(_zipped, modules), "modules.zip", on_click="ignore", icon=":material/download:"
    )
    chart.show(map_figure(modules, chosen), "module-map", "A map of the modules", _open)
    st.caption(
        "Click a module to open its network. Related modules are joined and share a colour; grey ones "
        "follow array quality or a batch. One that no gene set fits goes by its hubs."
    )
    left, right = st.columns(2, gap="large")
    with left:
        _associations(modules)
    with right:
        module_card.show(modules, chosen or modules.most_telling, view.characteristic, is_chosen=bool(chosen))
    listing = st.expander("Table of modules", key="module table", on_change="rerun")
    if listing.open:
        titles = {name: name.capitalize() for name in table}
        listing.dataframe(table, column_config=titles | _COLUMNS, hide_index=True, placeholder="")


def _search_labels(modules: Modules) -> dict[int, str]:
    """Each module's name and hubs, and then the other sets that fit it, so that typing finds any of them."""
    fitting = modules.enrichment.groupby("module")["gene_set"].agg(lambda names: names.head(8).tolist())
    labels = {}
    for row in modules.table.itertuples():
        words = dict.fromkeys([row.name, row.hubs, *fitting.get(row.module, [])])
        labels[row.module] = f"{row.module}. " + " · ".join(each for each in words if each != UNNAMED)
    return labels


def _associations(modules: Modules) -> None:
    st.markdown("**What the modules follow**")
    if modules.associations.empty:
        st.write("The samples have no characteristic to test. Give a sample sheet with the study.")
        return
    alt = "The correlation of each module with each characteristic"
    chart.show(heat_map_figure(modules), "module-tests", alt, lambda cell: _choose(*cell))
    st.caption("Orange is higher and purple lower; a dot marks q ≤ 0.05. Click a cell to see the samples.")


def _choose(module: int | None, characteristic: str | None = None) -> None:
    session.update(view={"module": module, "characteristic": characteristic})


def _open(module: int) -> None:
    genes = {"pathways": [gene_choice.module(module)], "most_variable": None}
    session.update(genes=genes, view={"module": module, "characteristic": None})
    st.session_state["open networks"] = True


def _zipped(modules: Modules) -> bytes:
    from robcov.export.folder import zipped
    from robcov.export.modules import module_files

    return zipped(module_files(modules.analysis))
