"""Two groups of samples, such as cases and controls: their networks, and whether these differ."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from robcov.errors import RobcovError
from robcov.estimators.arrays import Floats, Ints
from robcov.estimators.network import Network
from robcov.estimators.observations import Observations
from robcov.messages import brief, listed
from robcov.networks.analysis import Analysis
from robcov.networks.evidence.disagreements import named_pairs
from robcov.networks.evidence.permutation import DifferenceTest, difference_test
from robcov.networks.evidence.resampling import MIN_PART, Rerun
from robcov.settings import Evidence
from robcov.studies.limits import MIN_SAMPLES
from robcov.studies.preparation.samples import characteristic


@dataclass(frozen=True, eq=False)
class GroupComparison:
    group: str
    levels: tuple[str, str]
    sizes: tuple[int, int]
    networks: tuple[Network, ...]
    differences: tuple[Network, ...]
    """Each group's edges that the other lacks."""
    edges: pd.DataFrame
    """Every edge of either group: `found_in` (first, second or both), both partial correlations, their
    `difference`, and its `p_value` adjusted for all pairs of genes."""
    test: DifferenceTest

    @property
    def sentence(self) -> str:
        first, second = (
            f"{level} ({size} samples)" for level, size in zip(self.levels, self.sizes, strict=True)
        )
        if self.test.p_value <= 0.05:
            verdict = "They differ more than reshuffled groups do"
        else:
            verdict = "Reshuffled groups often differ as much, so the differences drawn may all be noise"
        shared = (self.edges["found_in"] == "both").sum()
        return (
            f"The networks of {first} and {second} share {shared:,} connections. "
            f"{verdict} (p = {self.test.p_value:.2g})."
        )


def comparable_groups(analysis: Analysis) -> dict[str, list[str]]:
    """Each characteristic that has two or more large enough groups, and those, largest first."""
    levels = {name: _large_levels(column) for name, column in analysis.table.samples.items()}
    subjects = analysis.table.subjects
    return {
        name: values
        for name, values in levels.items()
        if len(values) > 1 and (subjects is None or name != subjects.name)
    }


def _large_levels(column: pd.Series) -> list[str]:
    counts = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return [str(level) for level in counts.index[counts >= MIN_SAMPLES]]


def compare_groups(analysis: Analysis, method: str) -> GroupComparison:
    """Compare the two groups that `settings.evidence` names, each at the whole network's number of edges.

    Parameters
    ----------
    analysis : Analysis
    method : str

    Examples
    --------
    >>> robcov.networks.evidence.compare_groups(analysis.replace(evidence={"group": "sex"}), "stable").sizes
    (50, 50)
    """
    evidence = analysis.settings.evidence
    if evidence.group is None:
        raise RobcovError("No groups are chosen. Name a characteristic of the samples to compare by.")
    column = characteristic(analysis.table.samples, evidence.group)
    large = _large_levels(column)
    levels = evidence.levels or tuple(large[:2])
    if len(set(levels) & set(large)) < 2:
        raise RobcovError(
            f"Comparing needs two values of {brief(column.name)} with at least {MIN_SAMPLES} samples each, "
            f"and it has {listed(large, 12) or 'none'}. Choose others, or another characteristic."
        )
    chosen = evidence.replace(group=column.name, levels=levels)
    return analysis.cache.call(_compare, analysis.untuned, Rerun.of(analysis, method), chosen)


def partial_correlations(rerun: Rerun, X: Floats, subjects: Ints) -> sparse.csr_array:
    """The network's refitted partial correlations, above the diagonal."""
    shape = (X.shape[1], X.shape[1])
    if not rerun.sparsity.n_edges or len(X) < MIN_PART:
        return sparse.csr_array(shape)
    network = rerun.method.fit(Observations(X, subjects)).network(rerun.sparsity)
    return sparse.csr_array((network.weights, (network.rows, network.columns)), shape)


def _compare(analysis: Analysis, rerun: Rerun, evidence: Evidence) -> GroupComparison:
    assert evidence.levels
    column, levels = analysis.table.samples[evidence.group], evidence.levels
    used, fit = column.isin(levels).to_numpy(), partial(partial_correlations, rerun)
    X, subjects = analysis.values[used], analysis.observations.subjects[used]
    in_first = (column[used] == levels[0]).to_numpy()
    test = difference_test(fit, X, subjects, in_first, evidence.permutations, evidence.seed)

    fits = [fit(X[side], subjects[side]).tocoo() for side in (in_first, ~in_first)]
    first, second = (pd.Series(each.data, each.row.astype(np.int64) * X.shape[1] + each.col) for each in fits)
    first, second = first.align(second)
    difference = (second.fillna(0) - first.fillna(0)).to_numpy()
    edges = named_pairs(analysis.genes, first.index.to_numpy()).assign(
        found_in=np.select([second.isna(), first.isna()], ["first", "second"], "both"),
        partial_correlation_first=first.fillna(0).to_numpy(),
        partial_correlation_second=second.fillna(0).to_numpy(),
        difference=difference,
        p_value=test.edge_p_values(difference),
    )
    edges = edges.sort_values("difference", key=abs, ascending=False, kind="stable", ignore_index=True)

    def network(weights: pd.Series) -> Network:
        rows, columns = np.divmod(weights.index.to_numpy(), X.shape[1])
        attributes = {"partial_correlation": weights.to_numpy()}
        return analysis.membership.label(
            Network(rerun.method.name, analysis.genes, rows, columns, attributes)
        )

    return GroupComparison(
        group=str(column.name),
        levels=levels,
        sizes=(int(in_first.sum()), int((~in_first).sum())),
        networks=(network(first.dropna()), network(second.dropna())),
        differences=(network(first[second.isna()]), network(second[first.isna()])),
        edges=edges,
        test=test,
    )
