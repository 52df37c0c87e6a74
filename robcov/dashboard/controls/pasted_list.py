"""A list of genes that the visitor pastes or edits. What the study lacks of it is said before it is used."""

import re

import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.runtime import analyses, session
from robcov.messages import brief, counted, listed
from robcov.settings import GeneSet
from robcov.studies.genes.gene_sets import pasted_gene_set
from robcov.studies.genes.suggestions import unknown_genes
from robcov.studies.preparation.selection import match_genes

_MOST_ROWS = 12


def editable() -> list[GeneSet]:
    """The chosen sets that belong to no database."""
    return [each for each in session.settings().genes.pathways if isinstance(each, GeneSet) and not each.id]


def typed(original: GeneSet | None = None) -> tuple[GeneSet | None, bool]:
    """Draw the fields. Gives the list, and whether the study has all of it."""
    key = f"pasted {hash(original)}"
    st.session_state.setdefault(key, ", ".join(original.genes) if original else "")
    name = st.text_input("Name", original.name if original else "My genes", max_chars=80, key=f"{key} name")
    text = st.text_area("Genes", placeholder="Symbols, Entrez or Ensembl ids", max_chars=200_000, key=key)
    if not text.strip():
        return None, True
    gene_set = pasted_gene_set(name, text)
    return gene_set, _report(gene_set, key)


def _report(gene_set: GeneSet, key: str) -> bool:
    analysis = analyses.reading(session.settings())
    unknown = analysis.cache.call(unknown_genes, analysis.prepared, gene_set)
    known = gene_set.replace(genes=[gene for gene in gene_set.genes if gene not in unknown])
    [fate] = match_genes(analysis.prepared, [known])[0].values()
    losses = [f"This study has no {listed(unknown, 30)}."] if unknown else []
    for step in sorted(set(fate.values()) - {""}):
        losses.append(f"Left out ({step}): {listed((gene for gene in fate if fate[gene] == step), 30)}.")
    usable = f"{list(fate.values()).count(''):,} of {counted(len(gene_set.genes), 'gene')} can be used."
    (st.warning if losses else st.caption)(plain(" ".join([usable, *losses])))

    def correct(meant: dict[str, str]) -> None:
        st.session_state[key] = re.sub(
            r"""[^\s,;"']+""", lambda name: meant.get(name[0], name[0]), st.session_state[key]
        )

    slips = [(name, near) for name, near in unknown.items() if near][:_MOST_ROWS]
    for name, near in slips:
        row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        row.markdown(f"For **{plain(brief(name))}**, did you mean", width=230)
        for gene in near:
            row.button(plain(gene), f"meant {name} {gene}", on_click=correct, args=({name: gene},))
    if len(slips) > 1:
        first = {name: near[0] for name, near in slips}
        st.button("Take the first suggestion for each", type="tertiary", on_click=correct, args=(first,))
    return not losses
