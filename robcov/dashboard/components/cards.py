"""The card beneath the networks for the chosen gene or edge."""

from collections.abc import Sequence
from urllib.parse import quote

import numpy as np
import streamlit as st

from robcov.dashboard.components import chart
from robcov.dashboard.components.text import plain, small_table
from robcov.dashboard.runtime import session
from robcov.estimators.catalogue import title
from robcov.estimators.network import Network
from robcov.networks.analysis import Analysis
from robcov.networks.details import describe_pair, neighbours
from robcov.networks.edge_columns import EDGE_COLUMNS
from robcov.plots.details import gene_figure, pair_figure
from robcov.studies.genes.identity import may_be_human
from robcov.studies.genes.names import describe_gene

_LISTED = 12


def choose(genes: Sequence[str]) -> None:
    """Select no gene, one, or the two of an edge. Choosing the same again lets go of it."""
    view, (gene, partner) = session.view(), [*genes, None, None][:2]
    if (gene, partner) == (view.gene, view.partner):
        gene = partner = None
    session.update(view={"gene": gene, "partner": partner})


def show(analysis: Analysis, focus: Sequence[int], networks: Sequence[Network]) -> None:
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
            _gene(analysis, focus[0], networks)
        else:
            _edge(analysis, focus, networks)


def _gene(analysis: Analysis, gene: int, networks: Sequence[Network]) -> None:
    symbol = analysis.genes[gene]
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(_identity(symbol, analysis.study.organism))
        homes = [name for name, members in analysis.table.pathways.items() if symbol in members]
        st.caption(plain(" · ".join(homes)))
        chart.show(gene_figure(analysis.table.expression[symbol]), "gene", f"The distribution of {symbol}")
    with right:
        partners = neighbours(networks, gene)
        if partners.empty:
            st.write("No method connects this gene at the present tuning. Ask for more connections.")
            return
        names = [name for name in networks[0].attributes if EDGE_COLUMNS[name].in_lists]
        rows = [
            [
                partner,
                *(
                    " · ".join(_cells(each, [gene, each.genes.get_loc(partner)], names)) or "–"
                    for each in networks
                ),
            ]
            for partner in partners.index
        ]
        caption = " · ".join(EDGE_COLUMNS[name].title for name in names)
        small_table(caption, ["Neighbour", *map(title, partners)], rows)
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


def _edge(analysis: Analysis, genes: Sequence[int], networks: Sequence[Network]) -> None:
    pair = describe_pair(analysis, *genes)
    left, right = st.columns(2, gap="large")
    with left:
        chart.show(pair_figure(pair), "pair", "The two genes' values in each sample")
    with right:
        names = list(networks[0].attributes)
        columns = [
            [
                EDGE_COLUMNS["correlation"].text(analysis.fit(each.method).correlation[*genes]),
                *(_cells(each, genes, names) or ["not connected", *"–" * (len(names) - 1)]),
            ]
            for each in networks
        ]
        labels = ["The method's own correlation", *(EDGE_COLUMNS[name].title for name in names)]
        small_table(
            "Estimates", ["", *(title(each.method) for each in networks)], zip(labels, *columns, strict=True)
        )
        clipped = pair.expression.index[np.argsort(-pair.excess)[: pair.clipped.sum()]]
        listed = ", ".join(map(str, clipped[:_LISTED])) + ", and more under the pointer" * (
            len(clipped) > _LISTED
        )
        k, n_samples = analysis.settings.pilot.k, len(pair.excess)
        count = f"At K = {k:g} the Huber pilot clips {len(clipped)} of {n_samples} samples"
        st.markdown(f"{count}, the furthest first: {plain(listed)}." if len(clipped) else f"{count}.")
        st.caption(
            "A partial correlation is what remains once the other genes in the network are allowed for."
        )


def _cells(network: Network, genes: Sequence[int], names: Sequence[str]) -> list[str]:
    """These columns of the edge between two genes, or none if there is no edge."""
    edges = np.flatnonzero(network.touching(genes))
    return [EDGE_COLUMNS[name].text(network.attributes[name][edge]) for edge in edges for name in names]
