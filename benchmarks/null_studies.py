"""Seeded studies in which no gene depends on another, over the designs that users bring."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from robcov import Analysis, analyze
from robcov.estimators.arrays import Floats, Ints

N_CHOSEN = 150
Rng = np.random.Generator


def logs(rng: Rng, means: Floats) -> Floats:
    return rng.uniform(6, 12, means.shape[1]) + rng.uniform(0.3, 1, means.shape[1]) * (
        means + rng.normal(size=means.shape)
    )


def heavy_tails(rng: Rng, means: Floats) -> Floats:
    """Each sample has a scale of its own, as in a multivariate t with 3.5 degrees of freedom."""
    sizes = np.sqrt(3.5 / rng.chisquare(3.5, (len(means), 1)))
    return 8 + 0.5 * (means + sizes * rng.normal(size=means.shape))


def unequal_loading(rng: Rng, means: Floats) -> Floats:
    return logs(rng, means) + rng.normal(0, 0.5, (len(means), 1))


def with_gaps(share: float) -> Callable[[Rng, Floats], Floats]:
    return lambda rng, means: np.where(rng.random(means.shape) < share, np.nan, logs(rng, means))


def with_floor(floor: float, censored: float = 0.0, lost: float = 0.0) -> Callable[[Rng, Floats], Floats]:
    """The faintest values are `censored`. Others are `lost`, and more of them in some samples."""

    def measure(rng: Rng, means: Floats) -> Floats:
        values = 2 ** logs(rng, means)
        is_lost = rng.random(means.shape) < rng.uniform(0, 2 * lost, (len(means), 1))
        return np.where(is_lost | (values < np.quantile(values, censored)), floor, values)

    return measure


def counts(typical: float, depths: float = 0.5, dropout: bool = False) -> Callable[[Rng, Floats], Floats]:
    """Negative binomial around a `typical` count. `depths` is the standard deviation of log depth."""

    def measure(rng: Rng, means: Floats) -> Floats:
        n, p = means.shape
        expected = typical * np.exp(rng.normal(0, 1.3, p) + rng.normal(0, depths, (n, 1)) + 0.4 * means)
        shapes = 1 / rng.uniform(0.05, 0.5, p)
        reads = rng.poisson(rng.gamma(shapes, expected / shapes)).astype(float)
        lost = dropout / (1 + (expected * np.exp(rng.normal(0, 0.5, (n, 1)))) ** 0.7)
        return reads * (rng.random((n, p)) >= lost)

    return measure


@dataclass(frozen=True)
class Design:
    """Groups of the given `sizes` differ in every gene by about `effect` standard deviations.

    They are told in the sheet's `column`, or in the samples' names if that is "name", or not at all.
    """

    sizes: tuple[int, ...]
    effect: float = 0.0
    column: str = ""
    measure: Callable[[Rng, Floats], Floats] = logs
    n_genes: int = N_CHOSEN

    @property
    def groups(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def analysis(self, seed: int) -> Analysis:
        """Of 150 of the genes, with `edges=0` and otherwise the defaults."""
        rng, groups = np.random.default_rng([seed, len(self.groups), self.n_genes]), self.groups
        effects = self.effect * rng.uniform(0, 2, self.n_genes)
        values = self.measure(rng, (effects * rng.normal(size=(len(self.sizes), self.n_genes)))[groups])
        names = [f"m{group}_{at}" if self.column == "name" else f"s{at}" for at, group in enumerate(groups)]
        table = pd.DataFrame(values, names, [f"G{at:04}" for at in range(self.n_genes)])
        chosen = {"pathways": [{"name": "chosen", "genes": tuple(table.columns[:N_CHOSEN])}]}
        if self.column not in ("", "name"):
            table[self.column] = [f"g{group}" for group in groups]
        return analyze(table, genes=chosen, tuning={"edges": 0})


PAIRS, MICE = Design((2,) * 20, 1, "pair"), Design((4,) * 10, 1, "mouse")
BATCHES = Design((20,) * 3, 1, "batch")
DESIGNS = {
    **{f"{n:,} samples": Design((n,)) for n in (10, 30, 250, 2000)},
    "60 samples, heavy tails": Design((60,), measure=heavy_tails),
    "100 samples, not normalised": Design((100,), measure=unequal_loading),
    "20 pairs": PAIRS,
    "20 pairs, among 2,000 genes": replace(PAIRS, n_genes=2000),
    "10 mice × 4": MICE,
    "10 cell lines × 4, among 2,000 genes": replace(MICE, column="cell_line", n_genes=2000),
    "10 mice × 4, told only by the samples' names": replace(MICE, column="name"),
    "10 mice × 4, not told": replace(MICE, column="", effect=1.5),
    "8 units × 10": Design((10,) * 8, 1, "unit"),
    "4 units × 5": Design((5,) * 4, 1, "unit"),
    "16 units with 1 to 8 samples": Design((1, 2, 3, 4, 5, 6, 7, 8) * 2, 1, "unit"),
    "3 batches × 20": BATCHES,
    "3 weak batches × 200": Design((200,) * 3, 0.2, "batch"),
    "3 batches × 20, not told, among 2,000 genes": replace(BATCHES, column="", n_genes=2000),
    "groups of 54 and 6": Design((54, 6), 1, "disease"),
    "deep counts, 12 × 2,000": Design((12,), measure=counts(300), n_genes=2000),
    "deep counts, 100 × 2,000, very unequal depths": Design((100,), measure=counts(100, 1), n_genes=2000),
    "counts, 10 mice × 4": replace(MICE, measure=counts(50)),
    "counts, 500 × 20": Design((500,), measure=counts(20), n_genes=20),
    "small counts, 500 × 500": Design((500,), measure=counts(0.5), n_genes=500),
    "small counts with dropout, 500 × 500": Design((500,), measure=counts(2, dropout=True), n_genes=500),
    "small counts, 2,000 × 2,000": Design((2000,), measure=counts(0.2), n_genes=2000),
    "15% gaps, 60 samples": Design((60,), measure=with_gaps(0.15)),
    "15% gaps, 3 batches × 100": Design((100,) * 3, 1, "batch", with_gaps(0.15)),
    "10% gaps, 20 pairs": replace(PAIRS, measure=with_gaps(0.1)),
    "the lowest 20% at a floor of 1e-10": Design((60,), measure=with_floor(1e-10, censored=0.2)),
    "8% lost to a floor of 0": Design((200,), measure=with_floor(0, lost=0.08)),
}


def advised(analysis: Analysis) -> Analysis:
    """Adjusted for every characteristic that robcov warns of."""
    return analysis.replace(preparation={"adjust": tuple(analysis.table.confounders)})
