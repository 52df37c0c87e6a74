"""Named groups for the genes of a large network, so that its picture is no hairball."""

import numpy as np
import pandas as pd
from scipy import sparse

from robcov.estimators.arrays import Ints
from robcov.estimators.inference import Residuals
from robcov.estimators.network import Network
from robcov.estimators.observations import Observations
from robcov.networks.analysis import Analysis
from robcov.networks.modules.communities import by_size, communities, nearest_neighbours
from robcov.networks.modules.enrichment import enriched_sets, naming_sets

MAX_GROUPS = 12
_NEIGHBOURS, _LEAST = 10, 5
_STRONG = 0.2


def groups_of_genes(analysis: Analysis, genes: tuple[str, ...]) -> dict[str, pd.Index]:
    """Communities of these genes' nearest neighbours, named by a gene set, or else by their hubs."""
    names = pd.Index(genes)
    unit = Residuals.of(Observations(analysis.values[:, analysis.genes.get_indexer(names)])).unit
    neighbours, correlations = nearest_neighbours(unit, _NEIGHBOURS)
    ends = np.repeat(np.arange(len(names)), _NEIGHBOURS), neighbours.ravel()
    # Genes with only weak links would fill the groups, though a sparse network seldom connects them.
    strong = correlations.ravel() > max(np.quantile(correlations, 1 - _STRONG), 0)
    graph = sparse.csr_array((strong * correlations.ravel() ** 4, ends), shape=(len(names),) * 2)
    graph = sparse.csr_array(graph + graph.T)
    labels, library = _few_communities(graph), analysis.modules.library
    in_study = pd.Series(labels, names).reindex(library.genes, fill_value=0).to_numpy()
    return _named(names, labels, graph, naming_sets(enriched_sets(library, in_study))["gene_set"].to_dict())


def groups_of_network(network: Network) -> dict[str, pd.Index]:
    """Communities of the network's own edges, named by their hubs."""
    shape = (len(network.genes),) * 2
    graph = sparse.csr_array((np.ones(len(network)), (network.rows, network.columns)), shape=shape)
    graph = sparse.csr_array(graph + graph.T)
    return _named(network.genes, _few_communities(graph), graph, {})


def _few_communities(graph: sparse.csr_array) -> Ints:
    """As many as a picture has room for. Label 0 takes what is left."""
    labels = by_size(communities(graph), _LEAST)
    return np.where(labels <= MAX_GROUPS, labels, 0)


def _named(
    genes: pd.Index, labels: Ints, graph: sparse.csr_array, names: dict[int, str]
) -> dict[str, pd.Index]:
    groups: dict[str, pd.Index] = {}
    order = np.argsort(-graph.sum(axis=1), kind="stable")
    for label in range(1, labels.max() + 1):
        members = genes[order[labels[order] == label]]
        hubs = ", ".join(map(str, members[:2]))
        groups[names[label] if label in names and names[label] not in groups else hubs] = members
    return groups
