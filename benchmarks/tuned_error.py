"""The spectral error of `ACLIME(refit=True)`, tuned from the data alone, on model (ii) at 200 × 400.

python -m benchmarks.tuned_error [REPLICATIONS]
"""

import sys

import numpy as np

from robcov import ACLIME
from robcov.parallel import run_jobs
from robcov.simulation import DISTRIBUTIONS, draw, make_model, spectral_error


def error(case: tuple[str, str, int]) -> float:
    pilot, distribution, seed = case
    model = make_model("banded", 400)
    fitted = ACLIME(pilot, refit=True).fit(draw(model, 200, distribution, [2018, seed]))
    return spectral_error(fitted.precision_, model.precision)


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 10)
    for pilot, distribution in [("sample", "normal"), *(("huber", name) for name in DISTRIBUTIONS)]:
        errors = np.array(list(run_jobs(error, [(pilot, distribution, seed) for seed in seeds], "Fitting")))
        spread = errors.std(ddof=1) / np.sqrt(len(errors))
        print(f"| {pilot} | {distribution} | {errors.mean():.2f} ({spread:.2f}) |", flush=True)
