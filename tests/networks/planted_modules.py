"""A study with three planted modules, which follow a group, a batch and nothing."""

import numpy as np
import pandas as pd

import robcov

SIZES = (60, 40, 25)
TRUTH = np.repeat([1, 2, 3, 0], [*SIZES, 575])


def planted_tables(seed=0, n=60):
    rng = np.random.default_rng(seed)
    group, batch = np.arange(n) % 2, np.arange(n) * 3 // n
    signals = rng.normal(size=(n, 3)) * [0.6, 0.3, 1] + np.c_[1.6 * group, 1.2 * batch, np.zeros(n)]
    values = rng.normal(size=(n, len(TRUTH)))
    values[:, TRUTH > 0] += 2 * signals[:, TRUTH[TRUTH > 0] - 1]
    names = [f"S{i:02}" for i in range(n)]
    samples = pd.DataFrame({"group": np.take(["a", "b"], group), "batch": batch.astype(str)}, names)
    return pd.DataFrame(values - values.mean(axis=0), names, [f"G{j:03}" for j in range(len(TRUTH))]), samples


def planted_analysis(seed=0, **settings):
    return robcov.analyze(*planted_tables(seed), methods=["stable"], tuning={"edges": 20}, **settings)
