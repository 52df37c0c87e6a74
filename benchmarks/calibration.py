"""How often the evidence claims something when nothing is there (some minutes).

python -m benchmarks.calibration [METHOD] [REPEATS]
"""

import sys
from functools import partial

import numpy as np

from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.catalogue import Configured
from robcov.estimators.method import Sparsity
from robcov.estimators.observations import Observations
from robcov.estimators.stable.ranking import rank_edges
from robcov.networks.evidence.groups import partial_correlations
from robcov.networks.evidence.pathway_null import within_test
from robcov.networks.evidence.permutation import difference_test
from robcov.networks.evidence.resampling import Rerun
from robcov.parallel import run_jobs
from robcov.settings import Settings
from robcov.simulation import draw, make_model

P, EDGES, PERMUTATIONS = 30, 25, 19

# Subjects, samples of each, and whether the label varies within a subject.
DESIGNS = {
    "40 independent samples": (40, 1, False),
    "16 subjects × 6": (16, 6, False),
    "8 subjects × 10": (8, 10, False),
    "20 subjects, before and after": (20, 2, True),
}


def rerun(method: str) -> Rerun:
    return Rerun(Configured.of(method, Settings()), Sparsity(EDGES))


def study(design: str, shift: float, rng: np.random.Generator) -> tuple[Floats, Ints, Mask]:
    """One heavy-tailed network for both groups, whose means differ by about `shift`."""
    n_subjects, each, paired = DESIGNS[design]
    model, subjects = make_model("scale-free", P, rng), np.repeat(np.arange(n_subjects), each)
    labels = np.arange(len(subjects)) % 2 == 0 if paired else subjects < n_subjects // 2
    X = draw(model, len(subjects), "t", rng) + draw(model, n_subjects, "t", rng)[subjects]
    return X + np.outer(labels, rng.normal(0, shift, P)), subjects, labels


def group_rejects(method: str, design: str, shift: float, seed: int) -> bool:
    fit = partial(partial_correlations, rerun(method))
    data = study(design, shift, np.random.default_rng([seed, 1]))
    return difference_test(fit, *data, PERMUTATIONS, seed).p_value <= 0.05


def pathway_rejects(method: str, design: str, seed: int) -> bool:
    rng = np.random.default_rng([seed, 2])
    X, subjects, _ = study(design, 0, rng)
    rows, columns = np.divmod(rerun(method).codes(Observations(X, subjects)), P)
    membership = np.eye(2, dtype=bool)[rng.permutation(P) % 2]
    return within_test(membership, rows, columns, seed).p_value <= 0.05


def edges_in_noise(design: str, seed: int) -> int:
    rng, (n_subjects, each, _) = np.random.default_rng([seed, 3]), DESIGNS[design]
    subjects = np.repeat(np.arange(n_subjects), each)
    X = (
        rng.normal(size=(len(subjects), 150))
        + (rng.normal(size=(n_subjects, 150)) * rng.uniform(0, 2, 150))[subjects]
    )
    return rank_edges(X, subjects).chosen


def main(method: str = "stable", repeats: str = "400") -> None:
    for design in DESIGNS:
        jobs = {
            "pathway test": partial(pathway_rejects, method, design),
            "group test": partial(group_rejects, method, design, 0),
            "group test, shifted means": partial(group_rejects, method, design, 2),
            "edges chosen in noise": partial(edges_in_noise, design),
        }
        means = {name: np.mean(list(run_jobs(job, range(int(repeats)), name))) for name, job in jobs.items()}
        print(f"{design}:", "; ".join(f"{name} {mean:.3f}" for name, mean in means.items()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
