"""The sidebar's choice of genes: WikiPathways, KEGG, a GMT file, a pasted list, or the most variable."""

from collections.abc import Iterable
from functools import cache

import streamlit as st

from robcov.dashboard.controls import uploads
from robcov.dashboard.controls.dialogs import adopt_and_close, ask, attempt, close, is_asked
from robcov.dashboard.runtime import analyses, session
from robcov.settings import File, GeneSet
from robcov.settings.study import MAX_GENES
from robcov.studies.formats.streams import given
from robcov.studies.genes.gene_sets import parse_gene_sets, pasted_gene_set, wikipathways
from robcov.studies.preparation.selection import MOST_VARIABLE
from robcov.studies.remote.downloads import NotFound
from robcov.studies.remote.kegg import KEGG_TERMS, kegg_id, kegg_organisms, kegg_pathways

Pathway = str | GeneSet


def show() -> None:
    genes, analysis = session.settings().genes, analyses.shown()
    offered = _own_sets(genes.gene_sets) | _bundled()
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
        help="Type to search the bundled WikiPathways sets, and those of your GMT file.",
        **session.control("pathways", [*chosen, *variable], choose),
    )
    explanation = "Or a GMT file, a pasted list, or the most variable genes."
    st.button("KEGG and other genes", on_click=ask, args=("genes",), help=explanation)
    if is_asked("genes"):
        _genes_dialog()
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


def _own_sets(file: File | None) -> dict[str, Pathway]:
    """The sets of a GMT file, read once and kept for this visitor alone."""
    if file is None or file not in session.files():
        return {}
    if st.session_state.get("own sets", (None,))[0] != file:
        st.session_state["own sets"] = file, _by_label(parse_gene_sets(given(file, session.files())))
    return st.session_state["own sets"][1]


@st.dialog("Choose genes", width="medium", on_dismiss=close)
def _genes_dialog() -> None:
    sources = {"KEGG": _kegg, "GMT file": _gmt, "Pasted list": _pasted, "Most variable": _most_variable}
    source = st.radio("Source", list(sources), horizontal=True, label_visibility="collapsed")
    sources[source]()


def _offer(pathways: Iterable[Pathway] = (), **changes: object) -> None:
    """Two buttons, which put the new genes in place of the present ones or beside them."""
    pathways, settings = tuple(pathways), session.settings()
    nothing = not pathways and "most_variable" not in changes
    row = st.container(horizontal=True)
    genes: dict[str, object] = {}
    if row.button("Use only these", type="primary", disabled=nothing):
        genes = {"pathways": pathways, "most_variable": None, "gene_sets": None}
    if row.button("Add to the analysis", disabled=nothing):
        genes = {"pathways": tuple(dict.fromkeys(settings.genes.pathways + pathways))}
    if genes:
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
    file = uploads.field("GMT file", "gene sets file", help="From MSigDB, Enrichr or Reactome, for example.")
    sets: dict[str, Pathway] = {}
    with attempt():
        sets = _own_sets(file)
    if sets:
        _offer_some("Gene sets", sets, gene_sets=file)


def _offer_some(title: str, pathways: dict[str, Pathway], **changes: object) -> None:
    chosen = st.multiselect(title, list(pathways), placeholder="Type a name or an id")
    _offer((pathways[label] for label in chosen), **changes)


def _pasted() -> None:
    name = st.text_input("Name", "My genes", max_chars=80)
    text = st.text_area("Genes", placeholder="Symbols, Entrez or Ensembl ids", max_chars=200_000)
    sets = []
    with attempt():
        sets = [pasted_gene_set(name, text)] if text.strip() else []
    _offer(sets)


def _most_variable() -> None:
    count = st.number_input(
        "Number of genes", 2, MAX_GENES, session.settings().genes.most_variable or 200, 50
    )
    _offer(most_variable=count)
