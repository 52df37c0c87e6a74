"""Choosing the genes: WikiPathways, KEGG, a GMT file, a pasted list, or the most variable."""

from collections.abc import Iterable
from functools import cache

import streamlit as st

from robcov.dashboard.inputs import Inputs, attempt, control, forget_unused_files, uploaded
from robcov.settings import File, GeneSet
from robcov.settings.study import MAX_GENES
from robcov.studies import KEGG_TERMS, kegg_organisms, kegg_pathways, pasted_gene_set, wikipathways
from robcov.studies.downloads import NotFound
from robcov.studies.gene_sets import parse_gene_sets
from robcov.studies.kegg import kegg_id
from robcov.studies.selection import MOST_VARIABLE
from robcov.studies.streams import given

Pathway = str | GeneSet


def pathway_controls(inputs: Inputs) -> None:
    genes = inputs.settings.genes
    names = _bundled() | _own_sets(inputs, genes.gene_sets)
    # The table names the pathways in their order, which saves asking KEGG on every run.
    found = list(inputs.table.pathways)[: len(inputs.table.pathways) - bool(genes.most_variable)]
    shown = (
        found
        if len(found) == len(genes.pathways)
        else [getattr(each, "name", each) for each in genes.pathways]
    )
    chosen = {
        _label(each, names.get(each, str(name))): each
        for each, name in zip(genes.pathways, shown, strict=True)
    }
    variable = {f"{MOST_VARIABLE} ({genes.most_variable:,})": None} if genes.most_variable else {}
    options = {**chosen, **variable, **{_label(each, name): each for each, name in names.items()}, **chosen}

    def adopt(labels: tuple[str, ...]) -> None:
        pathways = tuple(options[label] for label in labels if label not in variable)
        most_variable = genes.most_variable if variable.keys() & labels else None
        inputs.adopt(inputs.settings.replace(genes={"pathways": pathways, "most_variable": most_variable}))

    current = (*chosen, *variable)
    explanation = "Type to search the bundled WikiPathways sets, and those of your GMT file."
    control(
        "pathways",
        current,
        lambda key: st.multiselect("Pathways", list(options), current, help=explanation, key=key),
        adopt,
    )
    if st.button(
        "KEGG and other genes", help="Search KEGG, or use a GMT file, a list or the most variable genes."
    ):
        _genes_dialog(inputs)
    if any(kegg_id(each if isinstance(each, str) else each.id) for each in genes.pathways):
        st.caption("Pathways from [KEGG](https://www.kegg.jp/kegg/legal.html), for academic use only.")


def _label(pathway: Pathway, name: str) -> str:
    identifier = pathway if isinstance(pathway, str) else pathway.id or f"{len(pathway.genes)} genes"
    return name if identifier in name else f"{name} ({identifier})"


@cache
def _bundled() -> dict[Pathway, str]:
    return {each.id: each.name for each in sorted(wikipathways(), key=lambda each: each.name.lower())}


def _own_sets(inputs: Inputs, file: File | None) -> dict[Pathway, str]:
    """The names in a GMT file, read once. They stay in this visitor's session."""
    if file is None or file not in inputs.files:
        return {}
    if st.session_state.get("own sets", (None,))[0] != file:
        sets = parse_gene_sets(given(file, inputs.files))
        st.session_state["own sets"] = file, {each.id or each.name: each.name for each in sets}
    return st.session_state["own sets"][1]


@st.dialog("Choose genes", width="medium")
def _genes_dialog(inputs: Inputs) -> None:
    sources = {"KEGG": _kegg, "GMT file": _gmt, "Pasted list": _pasted, "Most variable": _most_variable}
    source = st.radio("Source", list(sources), horizontal=True, label_visibility="collapsed")
    sources[source](inputs)


def _offer(inputs: Inputs, pathways: Iterable[Pathway] = (), **changes: object) -> None:
    """Two buttons, which put the new genes in place of the present ones or beside them."""
    pathways, genes = tuple(pathways), inputs.settings.genes
    nothing = not pathways and "most_variable" not in changes
    row = st.container(horizontal=True)
    replace = row.button("Use only these", type="primary", disabled=nothing)
    if row.button("Add to the analysis", disabled=nothing) or replace:
        kept = (
            {"pathways": pathways, "most_variable": None}
            if replace
            else {"pathways": tuple(dict.fromkeys(genes.pathways + pathways))}
        )
        with attempt():
            inputs.adopt(inputs.settings.replace(genes=kept | changes))
            st.rerun()


def _kegg(inputs: Inputs) -> None:
    st.caption(KEGG_TERMS)
    pathways = None
    with attempt():
        try:
            organisms = kegg_organisms()
        except NotFound:
            organisms = {"hsa": "Homo sapiens", "mmu": "Mus musculus"}
        studied = inputs.prepared.study.organism or "Homo sapiens"
        organism = st.selectbox(
            "Organism",
            list(organisms),
            next((at for at, name in enumerate(organisms.values()) if name.startswith(studied)), None),
            format_func=lambda code: f"{organisms[code]}, {code}" if code in organisms else code,
            accept_new_options=True,
        )
        pathways = kegg_pathways(organism) if organism else None
    if pathways:
        labels = {_label(pathway, name): pathway for pathway, name in pathways.items()}
        chosen = st.multiselect("KEGG pathways", list(labels), placeholder="Type a name or an id")
        _offer(inputs, (labels[label] for label in chosen))


def _gmt(inputs: Inputs) -> None:
    file = uploaded(
        inputs, st.file_uploader("GMT file", help="From MSigDB, Enrichr or Reactome, for example.")
    )
    forget_unused_files(inputs, [file])
    names = {}
    with attempt():
        names = _own_sets(inputs, file)
    if names:
        chosen = st.multiselect(
            "Gene sets", list(names), format_func=names.__getitem__, placeholder="Type a name"
        )
        _offer(inputs, chosen, gene_sets=file)


def _pasted(inputs: Inputs) -> None:
    name = st.text_input("Name", "My genes", max_chars=80)
    text = st.text_area("Genes", placeholder="Symbols, Entrez or Ensembl ids", max_chars=200_000)
    sets = []
    with attempt():
        sets = [pasted_gene_set(name, text)] if text.strip() else []
    _offer(inputs, sets)


def _most_variable(inputs: Inputs) -> None:
    count = st.number_input("Number of genes", 2, MAX_GENES, inputs.settings.genes.most_variable or 200, 50)
    _offer(inputs, most_variable=count)
