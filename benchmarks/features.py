"""The library's other features, each beside what a user would otherwise run, or else beside its own floor."""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
from scipy import stats
from sklearn.covariance import GraphicalLassoCV, MinCovDet

import robcov
from benchmarks.solver import simulated
from benchmarks.timing import Comparison, best_time
from robcov.estimators.refit import refit_edges
from robcov.estimators.scaling import to_correlation, with_ridge
from robcov.export import export
from robcov.lessons import bad_sample, chain, heavy_tails, laboratory, spoilt_study, steps, worst_entry
from robcov.networks.evidence.pathway_null import SHUFFLES, within_test
from robcov.networks.genes.centrality import gene_roles
from robcov.simulation import draw, edge_recovery, make_model

Work = Callable[[], Any]


def beside(work: str, ours: Work, peer_name: str, peer: Work, tolerance: float | None = 1e-9) -> Comparison:
    """With no `tolerance`, the two compute different things."""
    ours()
    (seconds, result), (peer_seconds, expected) = best_time(ours), best_time(peer)
    if tolerance is not None:
        np.testing.assert_allclose(result, expected, atol=tolerance)
    return Comparison(work, peer_name, seconds, peer_seconds)


def pilots(X: np.ndarray) -> Iterator[Comparison]:
    size = f"{len(X)} × {X.shape[1]}"
    yield beside(
        f"Spearman pilot, {size}",
        lambda: to_correlation(robcov.RankCovariance("spearman").fit(X).covariance_)[0],
        "scipy.stats.spearmanr",
        lambda: 2 * np.sin(np.pi / 6 * stats.spearmanr(X).statistic),
    )
    printed = robcov.MedianOfMeansCovariance(standardize=False)
    blocks = [X[block] for block in printed.fit(X).blocks_]

    def numpy_median_of_means() -> np.ndarray:
        mean = np.median([block.mean(axis=0) for block in blocks], axis=0)
        return np.median([block.T @ block / len(block) for block in blocks], axis=0) - np.outer(mean, mean)

    work = f"median-of-means pilot, {size}"
    yield beside(work, lambda: printed.fit(X).covariance_, "NumPy", numpy_median_of_means)
    fit_pilot = partial(robcov.HuberCovariance().fit, X)
    tuned = partial(robcov.AdaptiveThresholding().fit, X)
    yield beside(f"cross-validated thresholding, {size}", tuned, "its pilot, once", fit_pilot, None)


def refit(X: np.ndarray) -> Comparison:
    covariance, p = with_ridge(np.corrcoef(X.T), len(X)), X.shape[1]
    adjacency = robcov.ACLIME("sample", n_edges=2 * p).fit(X).adjacency_

    def numpy_refit() -> np.ndarray:
        fitted, before = covariance.copy(), np.zeros_like(covariance)
        while np.abs(fitted - before).max() > 1e-8:
            before = fitted.copy()
            for v, near in enumerate(map(np.flatnonzero, adjacency)):
                row = np.linalg.solve(fitted[np.ix_(near, near)], covariance[v, near]) @ fitted[near]
                row[v] = covariance[v, v]
                fitted[v] = fitted[:, v] = row
        return np.linalg.inv(fitted)

    edges = np.nonzero(np.triu(adjacency))
    work = f"refit on {2 * p} edges, {len(X)} × {p}"
    return beside(work, lambda: refit_edges(covariance, *edges).precision, "NumPy", numpy_refit, 1e-5)


def automatic(n: int, p: int) -> Comparison:
    model = make_model("banded", p)
    X = draw(model, n, "t", 12)
    ours, fitted = best_time(partial(robcov.ACLIME(refit=True).fit, X))
    with warnings.catch_warnings(action="ignore"):  # it seldom converges at its smallest penalties
        peer, lasso = best_time(partial(GraphicalLassoCV(n_jobs=-1).fit, stats.zscore(X)))
    scores = [edge_recovery(each.precision_, model.adjacency).f1 for each in (fitted, lasso)]
    note = "F1 {:.2f} and {:.2f}".format(*scores)
    return Comparison(f"automatic ACLIME, {n} × {p}", "GraphicalLassoCV", ours, peer, note=note)


def trimmed(n: int, p: int) -> Comparison:
    X = simulated(n, p)
    ours, fitted = best_time(partial(robcov.TrimmedCovariance().fit, X))
    peer, _ = best_time(partial(MinCovDet(random_state=0).fit, X))
    note = f"within {fitted.gap_ / fitted.lower_bound_ - 1:.0%} of its bound"
    return Comparison(f"trimmed covariance, {n} × {p}", "MinCovDet", ours, peer, note=note)


def results(name: str, analysis: robcov.Analysis) -> Iterator[Comparison]:
    network, member = analysis.networks[-1], analysis.membership.matrix
    graph = nx.empty_graph(len(network.genes))
    graph.add_edges_from(zip(network.rows.tolist(), network.columns.tolist(), strict=True))
    yield beside(
        f"betweenness and communities, {name}",
        lambda: gene_roles(network)["betweenness"],
        "networkx, betweenness only",
        lambda: list(nx.betweenness_centrality(graph).values()),
    )

    def within(genes: np.ndarray, axis: int) -> np.ndarray:
        return (member[genes[..., network.rows]] & member[genes[..., network.columns]]).any(-1).sum(axis)

    shuffle = partial(stats.permutation_test, permutation_type="pairings", n_resamples=SHUFFLES, batch=200)
    yield beside(
        f"shuffled pathway labels, {name}",
        lambda: within_test(member, network.rows, network.columns, 0).expected / len(network),
        "scipy.stats.permutation_test",
        lambda: shuffle([np.arange(len(member))], within).null_distribution.mean() / len(network),
        0.01,
    )
    with tempfile.TemporaryDirectory() as folder:
        yield beside(
            f"every exported file, {name}",
            partial(export, analysis, folder, evidence=False),
            "the analysis itself",
            lambda: robcov.Analysis(analysis.settings).networks,
            None,
        )


def run() -> Iterator[Comparison]:
    for X in (simulated(48, 157), simulated(200, 1000)):
        yield from pilots(X)
        yield refit(X)
    yield from (automatic(48, 157), automatic(200, 400), trimmed(200, 5), trimmed(500, 20))
    demo = robcov.Analysis()
    yield from results("the demo", demo)
    many = demo.replace(genes={"most_variable": 3000}, methods=["stable"], tuning={"edges": 3000})
    yield from results("3,000 genes", many)
    lessons = (
        bad_sample.bad_sample,
        heavy_tails.mean_errors,
        worst_entry.worst_entries,
        chain.chain,
        steps.steps,
        partial(laboratory.experiment, laboratory.Design()),
        partial(spoilt_study.spoilt_study, demo),
    )
    slowest = max(best_time(lesson)[0] for lesson in lessons)
    yield Comparison("the slowest lesson's numbers", "a limit", slowest, 1.0, 1)
