import numpy as np

from robcov.estimators.stable.priors import trait_bonus


def test_only_a_trait_that_the_best_pairs_share_gets_weight():
    rng = np.random.default_rng(0)
    z, signs = rng.normal(size=5000), rng.choice([-1.0, 1.0], (5000, 2))
    z[:100], signs[:100, 0] = 4 + z[:100], 1
    bonus = trait_bonus(np.c_[signs, np.ones(5000)], z, 100)
    shared, idle = np.linalg.lstsq(signs - signs.mean(axis=0), bonus)[0]
    assert shared > 1.5
    assert abs(idle) < shared / 4
