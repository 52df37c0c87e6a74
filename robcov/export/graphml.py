"""One method's network as GraphML, which Cytoscape and networkx open."""

import io

import pandas as pd

from robcov.messages import printable


def graphml(name: str, genes: pd.DataFrame, edges: pd.DataFrame) -> bytes:
    """Every further column of the two tables becomes an attribute."""
    import networkx as nx

    graph = nx.Graph(id=name)  # as data it would come last, where Cytoscape gives it to the last edge
    for row in genes.to_dict("records"):
        gene = printable(row.pop("gene"))
        graph.add_nodes_from([(gene, _attributes(row) | {"name": gene})])  # Cytoscape labels by `name`
    for row in edges.to_dict("records"):
        graph.add_edges_from([(printable(row.pop("gene_a")), printable(row.pop("gene_b")), _attributes(row))])
    content = io.BytesIO()
    nx.write_graphml_xml(graph, content, named_key_ids=True)
    return content.getvalue()


def _attributes(row: dict) -> dict:
    """XML has no way to write control characters, and Cytoscape none to read Python's NaN."""
    return {
        name: printable(value) if isinstance(value, str) else value
        for name, value in row.items()
        if not pd.isna(value)
    }
