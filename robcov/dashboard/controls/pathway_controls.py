"""The sidebar's choice of genes: WikiPathways, KEGG, a GMT file, a pasted list, or the most variable."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import streamlit as st

from robcov.dashboard.controls import pasted_list, uploads
from robcov.dashboard.controls.dialogs import adopt_and_close, ask, attempt, close, is_asked
from robcov.dashboard.runtime import analyses, session
from robcov.settings import File, GeneSet
from robcov.settings.study import MAX_GENES
from robcov.studies.genes.gene_sets import combined_gene_sets, wikipathways
from robcov.studies.preparation.selection import MOST_VARIABLE
from robcov.studies.remote.downloads import NotFound
from robcov.studies.remote.kegg import KEGG_TERMS, kegg_id, kegg_organisms, kegg_pathways

Pathway = str | GeneSet


def show() -> None:
    genes, analysis = session.settings().genes, analyses.shown()
    offered = _lists(genes.pathways) | _own_sets(genes.gene_sets) | _bundled()
    known = {each.id: each.name for each in analysis.gene_sets} if analysis else {}
    chosen: dict[str, Pathway] = {}
    for each in genes.pathways:
        label = _label(each, each.name if isinstance(each, GeneSet) else known.get(each, each))
        chosen[label if chosen.get(label, each) == each else f"{label} {len(chosen) + 1}"] = each
    variable = [f"{MOST_VARIABLE} ({genes.most_variable:,})"] if genes.most_variable else []

    def choose(labels: list[str]) -> None:
        pathways = [chosen.get(label) or offered[label] for label in labels if label not in variable]
        most_variable = genes.most_variable if set(variable) & set(labels) else None
        session.update(genes={"pathways": pathways, "most_variable": most_variable})

    st.multiselect(
        "Pathways",
        list(dict.fromkeys([*offered, *chosen, *variable])),
        help="Type to search the bundled WikiPathways sets, and those of your files.",
        **session.control("pathways", [*chosen, *variable], choose),
    )
    explanation = "Or a GMT file, a pasted list, or the most variable genes."
    row = st.container(horizontal=True, gap="xsmall")
    row.button("KEGG and other genes", on_click=ask, args=("genes",), help=explanation)
    if pasted_list.editable():
        row.button("Edit a list", type="tertiary", on_click=ask, args=("list",))
    if is_asked("genes"):
        _genes_dialog()
    elif is_asked("list") and pasted_list.editable():
        _list_dialog()
    if any(kegg_id(each if isinstance(each, str) else each.id) for each in genes.pathways):
        st.caption("From [KEGG](https://www.kegg.jp/kegg/legal.html), for academic use only.")


def _label(pathway: Pathway, name: str) -> str:
    identifier = pathway if isinstance(pathway, str) else pathway.id
    return name if identifier in name else f"{name} ({identifier})"


def _by_label(sets: Iterable[GeneSet]) -> dict[str, Pathway]:
    return {_label(each, each.name): each.id or each.name for each in sets}


@cache
def _bundled() -> dict[str, Pathway]:
    return _by_label(sorted(wikipathways(), key=lambda each: each.name.lower()))


def _lists(pathways: Iterable[Pathway]) -> dict[str, Pathway]:
    """Sets that are spelt out stay on offer after they are taken off, since nothing else holds them."""
    lists = st.session_state.setdefault("lists", {})
    lists |= {_label(each, each.name): each for each in pathways if isinstance(each, GeneSet)}
    return lists


def _own_sets(files: tuple[File, ...]) -> dict[str, Pathway]:
    """The sets of the visitor's files, read once and kept for her alone."""
    if not files or set(files) - session.files().keys():
        return {}
    if st.session_state.get("own sets", (None,))[0] != files:
        st.session_state["own sets"] = files, _by_label(combined_gene_sets(files, session.files()))
    return st.session_state["own sets"][1]


@st.dialog("Choose genes", width="medium", on_dismiss=close)
def _genes_dialog() -> None:
    sources = {"KEGG": _kegg, "GMT file": _gmt, "Pasted list": _pasted, "Most variable": _most_variable}
    source = st.radio("Source", list(sources), horizontal=True, label_visibility="collapsed")
    sources[source]()


def _offer(pathways: Iterable[Pathway] = (), which: str = "these", **changes: object) -> None:
    """Two buttons, which put the new genes in place of the present ones or beside them."""
    pathways, settings = tuple(pathways), session.settings()
    nothing = not pathways and "most_variable" not in changes
    row = st.container(horizontal=True)
    genes: dict[str, object] = {}
    if row.button(f"Use only {which}", type="primary"):
        genes = {"pathways": pathways, "most_variable": None, "gene_sets": ()}
    if row.button(f"Add {which} to the analysis"):
        genes = {"pathways": tuple(dict.fromkeys(settings.genes.pathways + pathways))}
    if genes and nothing:
        st.info("Choose some genes first.")
    elif genes:
        with attempt():
            adopt_and_close(settings.replace(genes=genes | changes))


def _kegg() -> None:
    st.caption(KEGG_TERMS)
    analysis, pathways = analyses.shown(), None
    studied = (analysis.study.organism if analysis else "") or "Homo sapiens"
    with attempt():
        try:
            organisms = kegg_organisms()
        except NotFound:  # KEGG has moved this list before, and any code can still be typed
            organisms = {"hsa": "Homo sapiens", "mmu": "Mus musculus"}
        organism = st.selectbox(
            "Organism",
            list(organisms),
            next((at for at, name in enumerate(organisms.values()) if name.startswith(studied)), None),
            format_func=lambda code: f"{organisms[code]}, {code}" if code in organisms else code,
            accept_new_options=True,
        )
        pathways = kegg_pathways(organism) if organism else None
    if pathways:
        _offer_some("KEGG pathways", {_label(pathway, name): pathway for pathway, name in pathways.items()})


def _gmt() -> None:
    kinds = "From MSigDB, Enrichr or Reactome, for example. GMX, GRP and KGML files are read too."
    given = uploads.several("GMT files", "gene sets files", help=kinds)
    files = tuple({file.sha256: file for file in (*session.settings().genes.gene_sets, *given)}.values())
    sets: dict[str, Pathway] = {}
    with attempt():
        sets = _own_sets(files)
    if sets:
        _offer_some("Gene sets", sets, gene_sets=files)


def _offer_some(title: str, pathways: dict[str, Pathway], **changes: Any) -> None:
    chosen = st.multiselect(title, list(pathways), placeholder="Type a name or an id")
    _offer((pathways[label] for label in chosen), **changes)


def _pasted() -> None:
    with attempt():
        gene_set, is_whole = pasted_list.typed()
        # Under other labels these are other buttons, so a click that came with the text changes nothing.
        _offer([gene_set] if gene_set else [], "these" if is_whole else "those found")


@st.dialog("Edit a list", width="medium", on_dismiss=close)
def _list_dialog() -> None:
    lists, settings = pasted_list.editable(), session.settings()
    at = st.selectbox("List", range(len(lists)), format_func=lambda at: lists[at].name) if lists[1:] else 0
    with attempt():
        edited, is_whole = pasted_list.typed(lists[at])
        if st.button(
            "Save" if is_whole else "Save, and use those found", type="primary", disabled=not edited
        ):
            pathways = [edited if each == lists[at] else each for each in settings.genes.pathways]
            adopt_and_close(settings.replace(genes={"pathways": pathways}))


def _most_variable() -> None:
    count = st.number_input(
        "Number of genes", 2, MAX_GENES, session.settings().genes.most_variable or 200, 50
    )
    _offer(most_variable=count)
