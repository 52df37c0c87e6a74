"""Two groups of samples, such as cases and controls: their networks, and whether these differ."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov.errors import RobcovError
from robcov.networks.analysis import Analysis
from robcov.networks.network import Network
from robcov.networks.rerun import Rerun, named_pairs, pair_codes, remembered, subjects_of
from robcov.networks.reshuffling import DifferenceTest, difference_test
from robcov.studies.limits import MIN_SAMPLES
from robcov.studies.samples import characteristic
from robcov.studies.wording import brief, listed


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
    """Compare the two groups that `settings.evidence` names, each at the whole network's number of edges."""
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
    key = ("groups", column.name, levels, evidence.permutations)
    return remembered(
        analysis, method, key, lambda: _compare(analysis, method, column, (levels[0], levels[1]))
    )


def _compare(analysis: Analysis, method: str, column: pd.Series, levels: tuple[str, str]) -> GroupComparison:
    evidence, used = analysis.settings.evidence, column.isin(levels).to_numpy()
    X, subjects = analysis.values[used], subjects_of(analysis)[used]
    fit = Rerun.of(analysis, method).partial_correlations
    in_first = (column[used] == levels[0]).to_numpy()
    test = difference_test(fit, X, subjects, in_first, evidence.permutations, evidence.seed)

    fits = [fit(X[side], subjects[side]).tocoo() for side in (in_first, ~in_first)]
    first, second = (pd.Series(each.data, pair_codes(each.row, each.col, X.shape[1])) for each in fits)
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
        within = analysis.membership.within(rows, columns)
        return Network(method, analysis.genes, rows, columns, weights.to_numpy(), within)

    return GroupComparison(
        group=str(column.name),
        levels=levels,
        sizes=(int(in_first.sum()), int((~in_first).sum())),
        networks=(network(first.dropna()), network(second.dropna())),
        differences=(network(first[second.isna()]), network(second[first.isna()])),
        edges=edges,
        test=test,
    )
