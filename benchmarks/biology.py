"""How much known biology each method finds in real studies, and whether its edges are direct (some minutes).

    python -m benchmarks.biology FOLDER

docs/biology.md lists the files that FOLDER holds, and explains the measures.
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.metrics import average_precision_score

from benchmarks.accuracy import show
from benchmarks.biology_peers import PEERS
from benchmarks.biology_studies import DESIGN, HELD_OUT, RealStudy, pathway_pairs, planted_graph, real_study
from robcov import Analysis
from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.catalogue import Configured
from robcov.estimators.inference import edge_evidence, supported_pairs
from robcov.estimators.method import Sparsity
from robcov.estimators.observations import Observations
from robcov.estimators.stable.ranking import rank_pairs
from robcov.networks.observing import observe_genes, observe_table
from robcov.settings import GeneSet, Settings
from robcov.simulation import strongest_edges
from robcov.studies import select_genes

OURS = ("stable", "huber")
TOP, N_GRAPHS = 100, 4
SEED = 1  # the method was designed on the pathways of seed 0, and on the graphs of seeds 0 and 1
AS_GIVEN, CORRECTED = "as given", "corrected"

Edges = tuple[Ints, Ints]


def our_edges(method: str, data: Observations, k: int) -> Edges:
    return np.divmod(Configured.of(method, Settings()).fit(data).codes(Sparsity(k)), data.values.shape[1])


def all_edges(data: Observations, for_peers: Floats, k: int) -> Iterator[tuple[str, Edges]]:
    for method in OURS:
        yield method, our_edges(method, data, k)
    for name, peer in PEERS.items():
        rows, columns = np.nonzero(np.triu(strongest_edges(peer(for_peers), k)))
        yield name, (rows, columns)


def real_edges(study: RealStudy, pair: tuple[GeneSet, ...]) -> Iterator[tuple[tuple[str, str], set]]:
    """On the corrected table the peers are spared the bad arrays, as a careful user would spare them."""
    for table_name, prepared in ((AS_GIVEN, study.plain), (CORRECTED, study.corrected)):
        table = select_genes(prepared, pair)
        data, genes = observe_table(table), table.expression.columns
        for method, edges in all_edges(data, data.values[prepared.good], TOP):
            yield (table_name, method), named(genes, edges)


def named(genes: pd.Index, edges: Edges) -> set:
    return set(map(frozenset, zip(genes[edges[0]], genes[edges[1]], strict=True)))


def true_shares(study: RealStudy, seed: int) -> Iterator[tuple[tuple[str, str], float]]:
    planted = planted_graph(study.corrected, seed)
    data, k = observe_genes(planted.study, planted.genes), len(planted.genes) - 1
    for method, edges in all_edges(Observations(data.undamped, data.groups), data.undamped, k):
        yield (AS_GIVEN, method), planted.truth[edges].mean()
    for method, edges in all_edges(data, data.values[planted.study.good], k):
        yield (CORRECTED, method), planted.truth[edges].mean()
    limit = our_edges("stable", Observations(planted.alone), k)
    yield ("the planted part alone", "stable"), planted.truth[limit].mean()
    edges = our_edges("stable", data, 2 * k)
    supported = np.asarray(edge_evidence(data, *edges).q_value) <= 0.05
    yield (
        ("false share at q ≤ 0.05", "stable"),
        (~planted.truth[edges][supported]).sum() / max(supported.sum(), 1),
    )


def report(studies: dict[str, RealStudy], pairs: list[tuple[GeneSet, ...]], known: set) -> None:
    edges = {name: [dict(real_edges(study, pair)) for pair in pairs] for name, study in studies.items()}
    planted = {
        name: pd.DataFrame([dict(true_shares(study, 2 * SEED + i)) for i in range(N_GRAPHS)]).mean()
        for name, study in studies.items()
    }

    def mean_overlap(first: list[dict], second: list[dict]) -> pd.Series:
        both = zip(first, second, strict=True)
        return pd.DataFrame([{key: len(a[key] & b[key]) for key in a} for a, b in both]).mean()

    found = {
        name: mean_overlap(each, [dict.fromkeys(each[0], known)] * len(each)) for name, each in edges.items()
    }
    shared = {two: mean_overlap(edges[two[0]], edges[two[1]]) for two in itertools.combinations(studies, 2)}
    for title, names in (("Held-out studies", HELD_OUT), ("Design studies", DESIGN), ("All seven", studies)):
        measures = {
            "known": [found[name] for name in names],
            "shared": [overlap for two, overlap in shared.items() if set(two) <= set(names)],
            "planted": [planted[name] for name in names],
        }
        table = pd.DataFrame({name: pd.DataFrame(parts).mean() for name, parts in measures.items()})
        table.index = pd.MultiIndex.from_tuples(table.index)
        show(title, table, digits=2)
        best_peer = table.loc[AS_GIVEN].drop(index=list(OURS)).max()
        show("stable over the best peer as given", table.loc[CORRECTED, "stable"] / best_peer, digits=2)
    show("Planted graph, by study", pd.DataFrame(planted), digits=2)


def report_supported(studies: dict[str, RealStudy], pairs: list[tuple[GeneSet, ...]], known: set) -> None:
    """The supported edges of all pairs of pathways, and whether the other studies lean the same way."""
    found: dict[str, list[tuple[bool, bool]]] = {name: [] for name in studies}
    for pair in pairs:
        tables = {name: select_genes(study.corrected, pair) for name, study in studies.items()}
        seen = {name: (table.expression.columns, observe_table(table)) for name, table in tables.items()}
        for name, (genes, data) in seen.items():
            for ends in map(list, named(genes, supported_pairs(data))):
                z = pd.Series({other: signed_z(*each, ends) for other, each in seen.items()})
                found[name].append((frozenset(ends) in known, z[name] * z.drop(name).sum() > 0))
    rows = {name: (len(edges), *np.mean(edges, axis=0)) for name, edges in found.items()}
    show("Supported at 5%", pd.DataFrame(rows, ["edges", "known", "same sign elsewhere"]), digits=2)


def signed_z(genes: pd.Index, data: Observations, ends: list[str]) -> float:
    """The pair's test as a normal deviate, or 0 where a gene is not expressed."""
    if (places := genes.get_indexer(ends)).min() < 0:
        return 0.0
    evidence = edge_evidence(data, places[:1], places[1:])
    return float(np.copysign(ndtri(evidence.p_value / 2), evidence.partial_correlation)[0])


def report_silent() -> None:
    """An outside check: genes of other tissues, and so silent in blood, mark the array's background."""
    default = Analysis()
    plain = default.replace(preparation={"correct": False})
    levels = plain.prepared.unadjusted.median()
    silent = levels.index[levels <= levels.reindex(["INS", "GCG", "ALB", "MYH7", "GH1", "PRM1"]).max()]
    shares = {
        name: analysis.edges[["gene_a", "gene_b"]]
        .isin(silent)
        .any(axis=1)
        .groupby(analysis.edges["method"])
        .mean()
        for name, analysis in ((AS_GIVEN, plain), (CORRECTED, default))
    }
    show("Share of the first screen's edges that touch a silent gene", pd.DataFrame(shares), digits=2)


def report_dream4(folder: Path) -> None:
    precisions = []
    for path in sorted(folder.rglob("multifactorial_?.tsv.gz")):
        table = pd.read_csv(path, sep="\t")
        links = pd.read_csv(path.with_name(f"truth_{path.name.split('_')[1][0]}.tsv"), sep="\t")
        truth = np.zeros((table.shape[1],) * 2, dtype=bool)
        truth[tuple(table.columns.get_indexer(links[end]) for end in links)] = True
        ranking = rank_pairs(Observations(table.to_numpy()))
        hits = (truth | truth.T)[ranking.rows, ranking.columns]
        precisions.append(average_precision_score(hits, -np.arange(len(hits))))
    print(f"\nDREAM4, undirected average precision of stable: {np.mean(precisions):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    report_silent()
    report_dream4(folder)
    studies = {name: real_study(name, folder) for name in DESIGN | HELD_OUT}
    measured = set.intersection(*(set(study.plain.unadjusted) for study in studies.values()))
    known = pd.read_csv(next(folder.rglob("known_pairs.tsv.gz")), sep="\t")[["gene_a", "gene_b"]]
    for each in (report_supported, report):
        each(studies, pathway_pairs(folder, measured, SEED), set(map(frozenset, known.to_numpy().tolist())))


if __name__ == "__main__":
    main()
