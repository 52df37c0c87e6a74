"""What the counts of Table 3 would be if pathways meant nothing: the labels are shuffled among the genes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov import progress
from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.inference import q_values
from robcov.messages import brief, counted

SHUFFLES = 1999
_NAMED = 3
TASK = "Shuffling the pathway labels"


@dataclass(frozen=True)
class NullTest:
    """A count beside its values under shuffling: their mean, their central 95%, and the one-sided p-value."""

    observed: int
    expected: float
    low: int
    high: int
    p_value: float

    @classmethod
    def of(cls, observed: int, shuffled: Ints) -> "NullTest":
        low, high = np.quantile(shuffled, [0.025, 0.975], method="inverted_cdf")
        return cls(int(observed), float(shuffled.mean()), int(low), int(high), p_value(observed, shuffled))

    @property
    def sentence(self) -> str:
        verdict = "More than chance" if self.p_value <= 0.05 else "No more than chance could give"
        return (
            f"Connections within a pathway: {self.observed:,}. Shuffled labels give {self.expected:,.0f}, "
            f"usually {self.low:,} to {self.high:,}. {verdict} (p = {self.p_value:.2g})."
        )


def p_value(observed: float, shuffled: Floats | Ints) -> float:
    """The observed value counts as one of the shuffles, which keeps the test valid however few they are."""
    return float((1 + np.count_nonzero(shuffled >= observed)) / (1 + len(shuffled)))


def within_test(membership: Mask, rows: Ints, columns: Ints, seed: int) -> NullTest:
    """Are more edges within a pathway than by chance? `membership` is genes × pathways."""
    kinds, kind = np.unique(membership, axis=0, return_inverse=True)
    share_a_pathway = kinds.astype(float) @ kinds.T > 0
    counts = np.concatenate(
        [
            share_a_pathway[labels[:, rows], labels[:, columns]].sum(axis=1)
            for labels in _labellings(kind, seed, len(rows))
        ]
    )
    return NullTest.of(counts[0], counts[1:])


def pair_tests(membership: Mask, names: Sequence[str], rows: Ints, columns: Ints, seed: int) -> pd.DataFrame:
    """One row for each two pathways, and each with itself: the edges that have an end in both."""
    first, second = np.triu_indices(len(names))
    member = membership.astype(np.float32)
    batches = []
    for genes in _labellings(np.arange(len(member)), seed, (len(rows) + len(names)) * len(names)):
        one_end, other_end = member[genes[:, rows]], member[genes[:, columns]]
        both_ends = one_end * other_end
        links = one_end.mT @ other_end
        # An edge whose ends are both in both pathways would otherwise count twice.
        batches.append((links + links.mT - both_ends.mT @ both_ends)[:, first, second].astype(np.int64))
    tests = pd.DataFrame([vars(NullTest.of(each[0], each[1:])) for each in np.concatenate(batches).T])
    tests.insert(0, "pathway_a", [names[index] for index in first.tolist()])
    tests.insert(1, "pathway_b", [names[index] for index in second.tolist()])
    return tests.assign(q_value=q_values(tests["p_value"].to_numpy()))


def linked_sentence(pairs: pd.DataFrame, fdr: float) -> str:
    """The different pathways that `pair_tests` finds linked, the clearest first."""
    linked = pairs[(pairs["q_value"] <= fdr) & (pairs["pathway_a"] != pairs["pathway_b"])]
    if linked.empty:
        return "No two pathways have more connections between them than chance could give."
    named = [
        f"{brief(row.pathway_a)} with {brief(row.pathway_b)} "
        f"({row.observed:,} connections, {row.expected:,.1f} expected)"
        for row in linked.sort_values(["p_value", "observed"], ascending=[True, False])
        .head(_NAMED)
        .itertuples()
    ]
    more = f"; and {counted(len(linked) - _NAMED, 'more pair')}" * (len(linked) > _NAMED)
    return f"Linked beyond chance: {'; '.join(named)}{more}."


def _labellings(labels: Ints, seed: int, work_each: int) -> Iterator[Ints]:
    """The true labels, then their shuffles, in batches of bounded memory."""
    rng = np.random.default_rng(seed)
    yield labels[None]
    batch = max(1, 1_000_000 // (work_each + len(labels)))
    for done in range(0, SHUFFLES, batch):
        progress.report(TASK, done / SHUFFLES)
        yield rng.permuted(np.tile(labels, (min(batch, SHUFFLES - done), 1)), axis=1)
