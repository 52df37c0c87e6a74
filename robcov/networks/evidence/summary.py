"""The tests of pathways, and all of the evidence as tables and sentences."""

import itertools
import math
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from robcov.estimators.catalogue import declaration
from robcov.estimators.method import Fit, Selection, Sparsity
from robcov.estimators.network import Network
from robcov.networks.analysis import Analysis
from robcov.networks.counts import Membership
from robcov.networks.evidence.confirmation import confirm
from robcov.networks.evidence.disagreements import disagreement, sample_ranking
from robcov.networks.evidence.group_choice import NoComparison
from robcov.networks.evidence.groups import GroupComparison, compare_groups
from robcov.networks.evidence.heterogeneity import agreement
from robcov.networks.evidence.pathway_null import NullTest, linked_sentence, pair_tests, within_test
from robcov.networks.evidence.resampling import Rerun, replication

CURVE_POINTS = 12
QUICK_GENES, QUICK_EDGES = 300, 500


def is_quick(analysis: Analysis) -> bool:
    """Whether a hundred more fits take seconds, not minutes."""
    small = len(analysis.genes) <= QUICK_GENES and max(map(len, analysis.networks)) <= QUICK_EDGES
    return small and not any(declaration(method).is_slow for method in analysis.settings.methods)


def pathway_test(analysis: Analysis, method: str) -> NullTest:
    """The count of edges within pathways, beside shuffles of the pathway labels.

    Parameters
    ----------
    analysis : Analysis
    method : str

    Examples
    --------
    >>> robcov.networks.evidence.pathway_test(analysis, "stable").observed
    9
    """
    return _within(analysis.membership, analysis.estimate(method), analysis.settings.evidence.seed)


def _within(membership: Membership, edges: Network | Selection, seed: int) -> NullTest:
    return within_test(membership.matrix, edges.rows, edges.columns, seed)


def pathway_curve(analysis: Analysis, method: str) -> pd.DataFrame:
    """`pathway_test` for networks of up to twice as many `edges` as this one.

    Parameters
    ----------
    analysis : Analysis
    method : str

    Examples
    --------
    >>> robcov.networks.evidence.pathway_curve(analysis, "stable").columns[0]
    'edges'
    """
    sparsity, seed = Rerun.of(analysis, method).sparsity, analysis.settings.evidence.seed
    return analysis.cache.call(_curve, analysis.fit(method), sparsity, analysis.membership, seed)


def _curve(fit: Fit, sparsity: Sparsity, membership: Membership, seed: int) -> pd.DataFrame:
    n_edges = sparsity.n_edges or 0
    most = min(2 * max(n_edges, CURVE_POINTS), max(n_edges, math.comb(len(membership.genes), 2) // 2), 20_000)
    counts = np.unique(np.linspace(0, most, CURVE_POINTS + 1).round().astype(int))
    networks = (fit.select(replace(sparsity, n_edges=int(count))) for count in counts[counts > 0])
    points = [{"edges": len(each.rows), **vars(_within(membership, each, seed))} for each in networks]
    curve = pd.DataFrame(points, columns=["edges", *NullTest.__annotations__])
    return curve[curve["edges"] > 0].drop_duplicates("edges").sort_values("edges", ignore_index=True)


def pathway_pairs(analysis: Analysis, method: str) -> pd.DataFrame:
    """The edges between each two pathways, and inside each, beside shuffles of the labels.

    Parameters
    ----------
    analysis : Analysis
    method : str

    Examples
    --------
    >>> robcov.networks.evidence.pathway_pairs(analysis, "stable")["observed"].tolist()
    [9]
    """
    return analysis.cache.call(
        _pairs, analysis.estimate(method), analysis.membership, analysis.settings.evidence.seed
    )


def _pairs(network: Network, membership: Membership, seed: int) -> pd.DataFrame:
    return pair_tests(membership.matrix, list(membership.pathways), network.rows, network.columns, seed)


def pathway_sentence(analysis: Analysis, method: str) -> str:
    """Whether edges keep within pathways; among three or more, first which of them are linked."""
    within = pathway_test(analysis, method).sentence
    if len(analysis.table.pathways) < 3:
        return within
    return f"{linked_sentence(pathway_pairs(analysis, method), analysis.settings.tuning.fdr)} {within}"


def edges_with_frequency(analysis: Analysis) -> pd.DataFrame:
    """`analysis.edges`, with each edge's selection `frequency`.

    Parameters
    ----------
    analysis : Analysis

    Examples
    --------
    >>> robcov.networks.evidence.edges_with_frequency(analysis).columns[-1]
    'frequency'
    """
    networks = (analysis.network(method, resampled=True) for method in analysis.settings.methods)
    return pd.concat([network.edges for network in networks], ignore_index=True)


def evidence_tables(analysis: Analysis) -> dict[str, pd.DataFrame]:
    """Every table that applies to this analysis, by file name.

    Parameters
    ----------
    analysis : Analysis

    Examples
    --------
    >>> robcov.networks.evidence.evidence_tables(analysis)["replication.csv"].shape[0]
    1
    """
    methods, n_pathways = analysis.settings.methods, len(analysis.table.pathways)
    parts = {"replication.csv": lambda method: pd.DataFrame([vars(replication(analysis, method))])}
    if n_pathways >= 2:
        parts["pathway_null.csv"] = lambda method: pd.DataFrame([vars(pathway_test(analysis, method))])
        parts["pathway_curve.csv"] = partial(pathway_curve, analysis)
    if n_pathways >= 3:
        parts["pathway_pairs.csv"] = partial(pathway_pairs, analysis)
    if analysis.settings.cohorts.confirm_in is not None:
        parts["confirmation.csv"] = lambda method: confirm(analysis, method).edges
    if analysis.settings.cohorts.pool_with:
        parts["pooled_edges.csv"] = lambda method: agreement(analysis, method).edges
    comparison = group_finding(analysis, methods[0])
    if isinstance(comparison, GroupComparison):
        parts["group_test.csv"] = partial(_group_test, analysis)
        parts["group_edges.csv"] = lambda method: compare_groups(analysis, method).edges
    tables = {
        name: _stacked({method: part(method) for method in methods}, "method") for name, part in parts.items()
    }
    if isinstance(comparison, GroupComparison):
        tables |= {"group_pathways.csv": comparison.pathways, "group_genes.csv": comparison.genes}
    if pairs := list(itertools.combinations(methods, 2)):
        by_pair = {" and ".join(pair): disagreement(analysis, *pair) for pair in pairs}
        tables["disagreement.csv"] = _stacked(by_pair, "methods")
    return tables | {"sample_ranking.csv": sample_ranking(analysis)}


def _stacked(tables: dict[str, pd.DataFrame], label: str) -> pd.DataFrame:
    filled = {name: table for name, table in tables.items() if len(table)} or tables
    return pd.concat(filled, names=[label]).reset_index(label).reset_index(drop=True)


def _group_test(analysis: Analysis, method: str) -> pd.DataFrame:
    each = compare_groups(analysis, method)
    columns = ["group", "first", "second", "n_first", "n_second", "distance", "p_value"]
    return pd.DataFrame(
        [[each.group, *each.levels, *each.sizes, each.test.distance, each.test.p_value]], columns=columns
    )


def evidence_summary(analysis: Analysis) -> dict[str, list[str]]:
    """Each method's findings as plain sentences. They can hold names from the user's files.

    Parameters
    ----------
    analysis : Analysis

    Examples
    --------
    >>> robcov.networks.evidence.evidence_summary(analysis)["stable"][0][:10]
    'Two halves'
    """
    summary: dict[str, list[str]] = {}
    for method in analysis.settings.methods:
        summary[method] = [replication(analysis, method).sentence]
        if len(analysis.table.pathways) >= 2:
            summary[method].append(pathway_sentence(analysis, method))
        summary[method] += cohort_sentences(analysis, method)
        if (comparison := group_finding(analysis, method)) is not None:
            summary[method].append(comparison.sentence)
    return summary


def cohort_sentences(analysis: Analysis, method: str) -> list[str]:
    """What the second cohort and the pooled studies say of the method's edges, if there are any."""
    cohorts = analysis.settings.cohorts
    sentences = [] if cohorts.confirm_in is None else [confirm(analysis, method).sentence]
    return [*sentences, agreement(analysis, method).sentence] if cohorts.pool_with else sentences


def group_finding(analysis: Analysis, method: str) -> GroupComparison | NoComparison | None:
    """The comparison that the settings ask for, or why the samples that are left do not allow it."""
    try:
        return None if analysis.settings.evidence.group is None else compare_groups(analysis, method)
    except NoComparison as reason:
        return reason
