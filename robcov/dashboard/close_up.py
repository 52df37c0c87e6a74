"""The card beneath the networks for the chosen gene or edge."""

from collections.abc import Sequence
from urllib.parse import quote

import numpy as np
import streamlit as st

from robcov.dashboard import chart, session
from robcov.dashboard.belief import Frequencies
from robcov.dashboard.text import plain, small_table
from robcov.networks.analysis import Analysis
from robcov.networks.details import describe_pair, neighbours
from robcov.networks.methods import TITLES
from robcov.networks.subsets import touching
from robcov.plots.details import gene_figure, pair_figure
from robcov.studies import describe_gene
from robcov.studies.identity import may_be_human

_LISTED = 12


def choose(genes: Sequence[str]) -> None:
    """Select no gene, one, or the two of an edge. Choosing the same again lets go of it."""
    view, (gene, partner) = session.view(), [*genes, None, None][:2]
    if (gene, partner) == (view.gene, view.partner):
        gene = partner = None
    session.update(view={"gene": gene, "partner": partner})


def show(analysis: Analysis, focus: Sequence[int], frequencies: Frequencies) -> None:
    if not focus:
        return
    with st.container(border=True, key="close-up"):
        heading = st.container(horizontal=True, vertical_alignment="center")
        heading.markdown("#### " + " – ".join(plain(analysis.genes[gene]) for gene in focus), anchors=False)
        if not session.view().frequency:
            wish = {"view": {"frequency": True}}
            heading.button("How often is it found again?", on_click=session.update, kwargs=wish)
        heading.button("Close", icon=":material/close:", type="tertiary", on_click=choose, args=([],))
        if len(set(focus)) == 1:
            _gene(analysis, focus[0], frequencies)
        else:
            _edge(analysis, focus, frequencies)


def _gene(analysis: Analysis, gene: int, frequencies: Frequencies) -> None:
    symbol = analysis.genes[gene]
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(_identity(symbol, analysis.study.organism))
        homes = [name for name, members in analysis.table.pathways.items() if symbol in members]
        st.caption(plain(" · ".join(homes)))
        chart.show(gene_figure(analysis.table.expression[symbol]), "gene", f"The distribution of {symbol}")
    with right:
        partners = neighbours(analysis, gene)
        if partners.empty:
            st.write("No method connects this gene at the present tuning. Ask for more connections.")
            return
        rows = []
        for partner, weights in partners.iterrows():
            pair = [gene, analysis.genes.get_loc(partner)]
            shares = [_frequency(analysis, method, pair, frequencies) for method in partners]
            cells = [
                _signed(weight) + f" ({share})" * bool(share)
                for weight, share in zip(weights, shares, strict=True)
            ]
            rows.append([partner, *cells])
        caption = "Partial correlations" + " (and halves that find them)" * bool(frequencies)
        small_table(caption, ["Neighbour", *map(TITLES.__getitem__, partners)], rows)
        st.caption(
            "Trust most the neighbours that both methods find, and that most halves of the data find again."
        )


def _identity(symbol: str, organism: str) -> str:
    """The gene's full name, if it is a known human gene, and links that open only when clicked."""
    known = describe_gene(symbol) if may_be_human(organism) else None
    if known and known.entrez:
        ncbi, kegg = f"gene/{known.entrez}", f"entry/hsa:{known.entrez}"
    else:
        term = quote(symbol, safe="")
        ncbi, kegg = f"gene/?term={term}", f"dbget-bin/www_bfind_sub?dbkey=genes&keywords={term}"
    links = f"[NCBI Gene](https://www.ncbi.nlm.nih.gov/{ncbi}) · [KEGG](https://www.kegg.jp/{kegg})"
    return f"{plain(known.name)} · {links}" if known else links


def _edge(analysis: Analysis, genes: Sequence[int], frequencies: Frequencies) -> None:
    pair = describe_pair(analysis, *genes)
    left, right = st.columns(2, gap="large")
    with left:
        chart.show(pair_figure(pair), "pair", "The two genes' values in each sample")
    with right:
        header = [
            "Method",
            "Correlation",
            "Partial correlation",
            *["Halves that find it"] * bool(frequencies),
        ]
        rows = [
            [
                TITLES[each.method],
                _signed(each.correlation),
                "not connected" if each.partial_correlation is None else _signed(each.partial_correlation),
                *[_frequency(analysis, each.method, genes, frequencies) or "–"] * bool(frequencies),
            ]
            for each in pair.estimates
        ]
        small_table("Estimates", header, rows)
        clipped = pair.expression.index[np.argsort(-pair.excess)[: pair.clipped.sum()]]
        names = ", ".join(map(str, clipped[:_LISTED])) + ", and more under the pointer" * (
            len(clipped) > _LISTED
        )
        k, n_samples = analysis.settings.pilot.k, len(pair.excess)
        count = f"At K = {k:g} the Huber pilot clips {len(clipped)} of {n_samples} samples"
        st.markdown(f"{count}, the furthest first: {plain(names)}." if len(clipped) else f"{count}.")
        st.caption(
            "A partial correlation is what remains once the other genes in the network are allowed for."
        )


def _frequency(analysis: Analysis, method: str, genes: Sequence[int], frequencies: Frequencies) -> str:
    if method not in frequencies:
        return ""
    return "".join(f"{share:.0%}" for share in frequencies[method][touching(analysis.network(method), genes)])


def _signed(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:+.2f}".replace("-", "−")
