"""Two groups of samples, such as cases and controls: whether their correlations differ, and which."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import orth

from robcov.estimators.arrays import Ints
from robcov.estimators.inference import p_values, q_values
from robcov.estimators.network import Network
from robcov.lazy import cached_property
from robcov.messages import brief, counted, listed
from robcov.networks.analysis import Analysis
from robcov.networks.counts import Membership
from robcov.networks.evidence.differences import DifferenceTest, difference_test
from robcov.networks.evidence.group_choice import chosen_groups

CHANGES = GAINED, LOST, REVERSED = "gained", "lost", "reversed"
UNCHANGED = "none shown"


@dataclass(frozen=True, eq=False)
class GroupComparison:
    """A change is that from the first of the `levels` to the second. Tables have the smallest p first."""

    group: str
    levels: tuple[str, str]
    sizes: tuple[int, int]
    test: DifferenceTest
    network: Network
    """Of all samples. The test does not depend on it."""
    membership: Membership
    fdr: float

    @cached_property
    def pathways(self) -> pd.DataFrame:
        """The test of the pairs within each pathway."""
        return _tested("pathway", list(self.membership.pathways), self.test.pathway_p_values)

    @cached_property
    def genes(self) -> pd.DataFrame:
        """The test of each gene's correlations with all others."""
        return _tested("gene", self.membership.genes.tolist(), self.test.gene_p_values)

    @cached_property
    def edges(self) -> pd.DataFrame:
        """Every pair that differs, and every edge of the network."""
        differing = np.flatnonzero(self.test.pair_q_values <= self.fdr)
        return self._table(np.union1d(differing, self._places(self.network.rows, self.network.columns)))

    @property
    def pairs(self) -> pd.DataFrame:
        """Every pair of genes."""
        return self._table(np.arange(len(self.test.pair_p_values)))

    @property
    def differing(self) -> pd.DataFrame:
        return self.edges[self.edges["change"] != UNCHANGED]

    @property
    def correlation_columns(self) -> list[str]:
        return [f"correlation in {level}" for level in self.levels]

    def _places(self, rows: Ints, columns: Ints) -> Ints:
        """Where these pairs are among the test's."""
        return rows * (2 * len(self.membership.genes) - rows - 3) // 2 + columns - 1

    def _table(self, places: Ints) -> pd.DataFrame:
        genes, test = self.membership.genes, self.test
        starts = self._places(np.arange(len(genes)), np.arange(len(genes)) + 1)
        rows = np.searchsorted(starts, places, "right") - 1
        first, second = correlations = test.correlations[:, places]
        # A sign counts only where the group's own correlation is clear of zero, and is not dwarfed.
        is_clear = p_values(correlations, np.array(self.sizes)[:, None] - 2.0) <= 0.05
        is_clear &= abs(correlations) >= abs(correlations).max(axis=0) / 3
        cases = [
            test.pair_q_values[places] > self.fdr,
            (first * second < 0) & is_clear.all(axis=0),
            abs(second) > abs(first),
        ]
        table = pd.DataFrame(
            {
                "gene_a": genes[rows],
                "gene_b": genes[places - starts[rows] + rows + 1],
                "change": np.select(cases, [UNCHANGED, REVERSED, GAINED], LOST),
                **dict(zip(self.correlation_columns, correlations, strict=True)),
                "difference": second - first,
                "p_value": test.pair_p_values[places],
                "q_value": test.pair_q_values[places],
                "in_network": np.isin(places, self._places(self.network.rows, self.network.columns)),
            }
        )
        return table.iloc[np.lexsort([-abs(second - first), table["p_value"]])].reset_index(drop=True)

    def pair_sentence(self, gene: str, other: str) -> str:
        """Any two genes' correlations in both groups."""
        rows, columns = np.sort(self.membership.genes.get_indexer([gene, other]))[:, None]
        pair = self._table(self._places(rows, columns)).iloc[0]
        first, second = (
            f"{pair[column]:+.2f} in {brief(level)}".replace("-", "−", int(pair[column] < 0))
            for level, column in zip(self.levels, self.correlation_columns, strict=True)
        )
        verdict = "no change is shown" if pair["change"] == UNCHANGED else pair["change"]
        return f"{gene}–{other}: r = {first} and {second}; {verdict} (q = {pair['q_value']:.2g})."

    @property
    def sentence(self) -> str:
        first, second = (
            f"{brief(level)} ({size} samples)" for level, size in zip(self.levels, self.sizes, strict=True)
        )
        verdict = "differ more than" if self.test.p_value <= 0.05 else "differ no more than"
        changes = self.differing["change"].value_counts()
        kinds = ", ".join(f"{changes[kind]:,} {kind}" for kind in CHANGES if kind in changes)
        found = [f"{counted(changes.sum(), 'pair')} ({kinds} in {brief(self.levels[1])})"] if kinds else []
        for noun, table in (("gene", self.genes), ("pathway", self.pathways)):
            names = table[noun][table["q_value"] <= self.fdr]
            if len(names) and len(table) > 1:
                found.append(f"{counted(len(names), noun)} ({listed(names, 3)})")
        where = (
            f"a change is shown for {'; '.join(found)}"
            if found
            else "no pair, gene or pathway is shown to change"
        )
        return (
            f"The networks of {first} and {second} {verdict} reshuffled groups do (p = "
            f"{self.test.p_value:.2g}). At a false discovery rate of {100 * self.fdr:.3g}%, {where}."
        )


def _tested(kind: str, names: list[str], p: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame({kind: names, "p_value": p, "q_value": q_values(p)})
    return table.sort_values("p_value", kind="stable", ignore_index=True)


def compare_groups(analysis: Analysis, method: str) -> GroupComparison:
    """Compare the correlations of the two groups that `settings.evidence` names, in all pairs of genes.

    Parameters
    ----------
    analysis : Analysis
    method : str
        Its edges are listed beside the pairs that differ. The tests are the same for every method.

    Returns
    -------
    GroupComparison
        With `sentence` and `test.p_value`, and the tables `pathways`, `genes`, `edges` and `pairs`.

    Examples
    --------
    >>> robcov.networks.evidence.compare_groups(analysis.replace(evidence={"group": "sex"}), "stable").sizes
    (50, 50)
    """
    (column, levels), evidence = chosen_groups(analysis), analysis.settings.evidence
    group, sizes = str(column.name), (int(sum(column == levels[0])), int(sum(column == levels[1])))
    test = analysis.cache.call(_test, analysis.untuned, group, levels, evidence.permutations, evidence.seed)
    network, fdr = analysis.estimate(method), analysis.settings.tuning.fdr
    return GroupComparison(group, levels, sizes, test, network, analysis.membership, fdr)


def _test(
    analysis: Analysis, group: str, levels: tuple[str, str], permutations: int, seed: int
) -> DifferenceTest:
    """On values that are adjusted but not damped: damping would mix the groups' samples."""
    column, data, design = (
        analysis.table.samples[group],
        analysis.observations,
        analysis.table.measurements.design,
    )
    used = column.isin(levels).to_numpy()
    removed = orth(design - design.mean(axis=0)) if design.size else design
    in_first = (column[used] == levels[0]).to_numpy()
    pathways = analysis.membership.matrix
    return difference_test(
        data.undamped[used], data.subjects[used], in_first, permutations, seed, pathways, removed[used]
    )


def pair_in_groups(analysis: Analysis, gene: str, other: str) -> dict[str, pd.DataFrame]:
    """The two genes' expression in each of the chosen groups."""
    column, levels = chosen_groups(analysis)
    return {level: analysis.table.expression.loc[column == level, [gene, other]] for level in levels}
