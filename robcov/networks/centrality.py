"""Each gene's place in a network."""

import numpy as np
import pandas as pd

from robcov.networks.network import Network

EXACT_GENES = 1000  # connected genes up to which every shortest path is counted; beyond, those from so many


def gene_roles(network: Network) -> pd.DataFrame:
    """One row a gene: its degree, betweenness, and Louvain community (1 is the largest; none if alone)."""
    import networkx as nx

    graph = nx.Graph(sorted(zip(network.rows.tolist(), network.columns.tolist(), strict=True)))
    n_genes = len(network.genes)
    sources = EXACT_GENES if len(graph) > EXACT_GENES else None
    paths = nx.betweenness_centrality(graph, sources, normalized=False, seed=0)
    betweenness = np.zeros(n_genes)
    betweenness[list(paths)] = np.array(list(paths.values())) / max((n_genes - 1) * (n_genes - 2) / 2, 1)
    community = pd.array([None] * n_genes, dtype="Int64")
    found = nx.community.louvain_communities(graph, seed=0)
    for number, members in enumerate(sorted(found, key=lambda members: (-len(members), min(members))), 1):
        community[list(members)] = number
    columns = {"gene": network.genes, "degree": network.degrees, "betweenness": betweenness}
    return pd.DataFrame({"method": network.method, **columns, "community": community})
