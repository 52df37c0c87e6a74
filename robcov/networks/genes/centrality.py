"""Each gene's place in a network."""

import pandas as pd

from robcov.estimators.network import Network


def gene_roles(network: Network) -> pd.DataFrame:
    """One row a gene: its degree, betweenness, and Louvain community (1 is the largest; none if alone)."""
    import networkx as nx

    graph = nx.Graph(sorted(zip(network.rows.tolist(), network.columns.tolist(), strict=True)))
    community = pd.array([None] * len(network.genes), dtype="Int64")
    found = nx.community.louvain_communities(graph, seed=0)
    for number, members in enumerate(sorted(found, key=lambda members: (-len(members), min(members))), 1):
        community[list(members)] = number
    columns = {"gene": network.genes, "degree": network.degrees, "betweenness": _betweenness(network)}
    return pd.DataFrame({"method": network.method, **columns, "community": community})


def _betweenness(network: Network) -> list[float]:
    import rustworkx  # networkx takes seconds for a few thousand genes

    graph: rustworkx.PyGraph = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(network.genes)))
    graph.add_edges_from_no_data(list(zip(network.rows.tolist(), network.columns.tolist(), strict=True)))
    # On one thread, since several would add in no fixed order.
    shares = rustworkx.betweenness_centrality(graph, parallel_threshold=len(network.genes) + 1)
    return list(shares.values())
