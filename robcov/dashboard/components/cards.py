"""The card beneath the networks for the chosen gene or edge."""

from collections.abc import Sequence
from urllib.parse import quote

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from robcov.dashboard.components import button_table, chart, partners
from robcov.dashboard.components.text import plain, small_table
from robcov.dashboard.runtime import analyses, feedback, session
from robcov.estimators.catalogue import title
from robcov.estimators.network import Network
from robcov.networks.analysis import Analysis
from robcov.networks.edge_columns import EDGE_COLUMNS
from robcov.networks.genes.details import describe_pair, neighbours
from robcov.networks.genes.gene_choice import around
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
    """`focus` holds those of the view's genes that are in the network. Any other of the study gets a card."""
    genes, sought = analysis.genes[list(dict.fromkeys(focus))].tolist(), session.view().gene
    if not genes and not (sought and _is_measured(analysis, sought)):
        return
    with st.container(border=True, key="close-up"):
        heading = st.container(horizontal=True, vertical_alignment="center")
        heading.markdown("#### " + " – ".join(map(plain, genes or [sought])), anchors=False)
        if len(genes) == 2:
            _edge(analysis, focus, networks)
        else:
            _gene(analysis, (genes or [sought])[0], networks, heading)
        if genes and not session.view().frequency:
            wish = {"view": {"frequency": True}}
            heading.button("How often is it found again?", on_click=session.update, kwargs=wish)
        heading.button("Close", icon=":material/close:", type="tertiary", on_click=choose, args=([],))


def _is_measured(analysis: Analysis, gene: str) -> bool:
    return gene in analyses.reading(analysis.settings).prepared.unadjusted


def _gene(analysis: Analysis, gene: str, networks: Sequence[Network], heading: DeltaGenerator) -> None:
    homes = [name for name, members in analysis.table.pathways.items() if gene in members]
    st.markdown(
        f"{_identity(gene, analysis.study.organism)} · :gray[{plain(' · '.join(homes) or 'not drawn')}]"
    )
    left, right = st.columns(2, gap="large")
    with left:
        if is_drawn := gene in analysis.genes:
            _neighbours(gene, networks)
        expression = analysis.table.expression if is_drawn else analysis.prepared.genes([gene])
        chart.show(gene_figure(expression[gene]), "gene", f"The distribution of {gene}")
    if _is_measured(analysis, gene):
        with heading:
            partners.offer_network(around(gene), "Add its partners")
        with right, feedback.working():
            partners.show(analysis, gene)


def _neighbours(gene: str, networks: Sequence[Network]) -> None:
    table = neighbours(networks, networks[0].genes.get_loc(gene))
    if table.empty:
        st.write("No method connects this gene at the present tuning. Ask for more connections.")
        return
    columns = {name: each for name, each in EDGE_COLUMNS.items() if each.in_lists and name in table}
    rows = [
        [
            partner,
            *(each.text(edge[name]) for name, each in columns.items()),
            f"{edge['methods']} of {len(networks)}",
            partners.marks(edge),
        ]
        for partner, edge in table.iterrows()
    ]
    header = ["Neighbour", *(each.title for each in columns.values()), "Methods", ""]

    def open_edge(partner: str) -> None:  # not `choose`, which would close it if the press came twice
        session.update(view={"gene": gene, "partner": partner})

    button_table.show("neighbours", "Connections", header, rows, open_edge)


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
        clipped = pair.expression.index[np.argsort(-pair.excess)[: pair.clipped.sum()]]
        listed = ", ".join(map(str, clipped[:_LISTED])) + ", and more under the pointer" * (
            len(clipped) > _LISTED
        )
        k, n_samples = analysis.settings.pilot.k, len(pair.excess)
        count = f"At K = {k:g} the Huber pilot clips {len(clipped)} of {n_samples} samples"
        st.markdown(f"{count}, the furthest first: {plain(listed)}." if len(clipped) else f"{count}.")
    with right:
        edges = [network.subset(network.touching(genes)) for network in networks]
        if drawn := next(filter(len, edges), None):
            _evidence(drawn)
        resampled = [name for name in networks[0].attributes if EDGE_COLUMNS[name].resampled]
        rows = [
            [
                title(edge.method),
                "yes" if len(edge) else "no",
                EDGE_COLUMNS["correlation"].text(analysis.fit(edge.method).correlation[*genes]),
                *(_cell(edge, name) for name in resampled),
            ]
            for edge in edges
        ]
        header = ["", "Connected", "Its own correlation", *(EDGE_COLUMNS[name].title for name in resampled)]
        small_table("Methods", header, rows)


def _evidence(edge: Network) -> None:
    """The columns that do not depend on the method."""
    if edge.attributes["near_identical"][0]:
        st.warning("These genes are near-identical, so a probe or a read of one may count for the other.")
    names = [name for name in edge.attributes if not EDGE_COLUMNS[name].resampled]
    small_table("Evidence", [], [[EDGE_COLUMNS[name].title, _cell(edge, name)] for name in names])
    st.caption("A partial correlation is what remains once the two genes' other neighbours are allowed for.")


def _cell(edge: Network, name: str) -> str:
    return EDGE_COLUMNS[name].text(edge.attributes[name][0]) if len(edge) else "–"
