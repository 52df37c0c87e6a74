"""The level and the power of the test of two groups (some minutes).

python -m benchmarks.groups [REPEATS]
"""

import itertools
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

import robcov
from benchmarks.timing import Comparison, best_time
from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.inference import q_values
from robcov.estimators.scaling import unit_rows
from robcov.networks.evidence.differences import difference_test
from robcov.networks.evidence.groups import compare_groups
from robcov.networks.evidence.resampling import Rerun
from robcov.parallel import run_jobs

P, PERMUTATIONS, LEVEL = 60, 199, 0.05
Data = tuple[Floats, Ints, Mask]
Design = Callable[[np.random.Generator], Data]


def loadings() -> Floats:
    """Genes × factors: four modules of ten genes, three lone pairs, and a weak factor in all genes."""
    matrix = np.zeros((P, 9))
    matrix[np.arange(40), np.arange(40) // 10] = 0.7
    matrix[np.arange(50, 56), 4 + np.arange(6) // 2] = 0.65
    matrix[:, 7] = np.resize([0.4, -0.2, 0.1, -0.4, 0.3, 0.0, -0.1], P)
    return matrix


def draw(matrix: Floats, n: int, rng: np.random.Generator, df: float | None = None) -> Floats:
    own = np.sqrt(1 - (matrix**2).sum(axis=1))
    X = rng.normal(size=(n, matrix.shape[1])) @ matrix.T + own * rng.normal(size=(n, P))
    return X / np.sqrt(rng.chisquare(df, (n, 1)) / df) if df else X


def apart(first: Floats, second: Floats, subjects: Ints | None, rng: np.random.Generator) -> Data:
    """The second group gets other means and variances."""
    X = np.vstack([first, second * rng.uniform(0.3, 3, second.shape[1]) + rng.normal(0, 2, second.shape[1])])
    return X, np.arange(len(X)) if subjects is None else subjects, np.arange(len(X)) < len(first)


def unchanged(
    sizes: tuple[int, int], rng: np.random.Generator, scale: float = 1, df: tuple = (None, None)
) -> Data:
    first, second = (draw(scale * loadings(), n, rng, each) for n, each in zip(sizes, df, strict=True))
    return apart(first, second, None, rng)


def repeated(subjects: Ints, n_first: int, rng: np.random.Generator, scale: float = 1) -> Data:
    matrix = scale * loadings()
    X = draw(matrix, len(subjects), rng, 5) + draw(matrix, subjects.max() + 1, rng)[subjects] * rng.uniform(
        0, 2, P
    )
    return apart(X[:n_first], X[n_first:], subjects, rng)


@cache
def real_arrays() -> Floats:
    return robcov.analyze("bladder", preparation={"correct": False}).table.expression.to_numpy()[:, ::2]


def real(sizes: tuple[int, int], shuffled: bool, rng: np.random.Generator) -> Data:
    first, second, _ = np.split(rng.permutation(real_arrays()), np.cumsum(sizes))
    return apart(first, rng.permuted(second, axis=0) if shuffled else second, None, rng)


def changed(kind: str, rng: np.random.Generator) -> Data:
    before, after = loadings(), loadings()
    if kind == "weaker":
        after[:, :7] *= 0.6
    elif kind == "factor":
        after[:, 8] = 0.38 * rng.choice([-1, 1], P)
    elif kind == "module":
        after[:4, 0], after[40:44, 0] = 0, 0.7
    else:
        after[50:56:2, 4:7] *= -1
    n = 36 if kind == "pairs" else 30
    return apart(draw(before, n, rng), draw(after, n, rng), None, rng)


NULLS: dict[str, Design] = {
    "30 and 30": partial(unchanged, (30, 30)),
    "10 and 60": partial(unchanged, (10, 60)),
    "6 and 20, independent genes": partial(unchanged, (6, 20), scale=0),
    "15 with t₃ tails and 45 normal": partial(unchanged, (15, 45), df=(3, None)),
    "15 pairs": partial(repeated, np.tile(np.arange(15), 2), 15),
    "8 pairs, independent genes": partial(repeated, np.tile(np.arange(8), 2), 8, scale=0),
    "5 and 11 subjects, 2 to 6 samples each": partial(
        repeated, np.repeat(np.arange(16), np.resize([2, 3, 4, 5, 6], 16)), 20
    ),
    "12 and 40 bladder arrays, at random": partial(real, (12, 40), False),
}
CHANGES: dict[str, Design] = {
    "broad: every module weaker": partial(changed, "weaker"),
    "broad: a new factor": partial(changed, "factor"),
    "one module rewired": partial(changed, "module"),
    "three pairs reversed": partial(changed, "pairs"),
    "20 of 40 bladder arrays, genes shuffled": partial(real, (20, 20), True),
}


def rejections(design: Design, seed: int, permutations: int = PERMUTATIONS) -> list[bool]:
    """Whether the whole network, any gene and any pair are found to differ."""
    test = difference_test(*design(np.random.default_rng(seed)), permutations, seed)
    least = (test.p_value, q_values(test.gene_p_values).min(), test.pair_q_values.min())
    return [each <= LEVEL for each in least]


def fisher_rejections(design: Design, seed: int) -> list[bool]:
    """Permutation tests on the sum and the maximum of the squared differences in Pearson's Fisher z."""
    X, _, in_first = design(rng := np.random.default_rng(seed))
    for group in (in_first, ~in_first):
        X[group] = (X[group] - X[group].mean(axis=0)) / X[group].std(axis=0)
    orders = np.array([np.arange(len(X)), *(rng.permutation(len(X)) for _ in range(PERMUTATIONS))])
    first, second = (_fisher_z(X.astype(np.float32)[orders[:, group]]) for group in (in_first, ~in_first))
    squares = (first - second) ** 2
    return [np.mean(each >= each[0]) <= LEVEL for each in (squares.sum(axis=1), squares.max(axis=1))]


def _fisher_z(groups: np.ndarray) -> np.ndarray:
    unit = unit_rows((groups - groups.mean(axis=1, keepdims=True)).mT)
    return np.arctanh((unit @ unit.mT)[:, *np.triu_indices(groups.shape[2], 1)])


def run() -> Iterator[Comparison]:
    """The test with 999 shuffles, beside the 200 fits of a test that estimates two networks in each of 99."""
    for study, group in (("bladder", "cancer"), ("flu_blood", "condition")):
        yield _timed(robcov.analyze(study, preparation={"correct": False}, evidence={"group": group}))


def _timed(analysis: robcov.Analysis) -> Comparison:
    seeds, rerun, data = itertools.count(), Rerun.of(analysis, "stable"), analysis.observations
    halves = [data.part(np.random.default_rng(seed).random(len(data.values)) < 0.5) for seed in range(200)]
    ours, _ = best_time(
        lambda: compare_groups(analysis.replace(evidence={"seed": next(seeds)}), "stable").sentence
    )
    peer, _ = best_time(lambda: list(run_jobs(rerun.codes, halves, "Fitting")))
    work = f"two groups, 999 shuffles, {len(data.values)} × {len(analysis.genes)}"
    return Comparison(work, "two networks in each of 99 shuffles", ours, peer, 1 / 2)


def _row(name: str, design: Design, repeats: int, *tests: Callable[[Design, int], list[bool]]) -> str:
    shares = [np.mean(list(run_jobs(partial(test, design), range(repeats), name)), axis=0) for test in tests]
    return f"| {name} | {' | '.join(f'{share:.3f}' for share in np.concatenate(shares))} |"


def main(repeats: str = "400") -> None:
    print("| samples | network | any gene | any pair |\n|---|---|---|---|")
    for name, design in NULLS.items():
        print(_row(name, design, int(repeats), partial(rejections, permutations=99)), flush=True)
    print("\n| change | network | any gene | any pair | sum of z² | largest z |\n|---|---|---|---|---|---|")
    for name, design in CHANGES.items():
        print(_row(name, design, int(repeats), rejections, fisher_rejections), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
