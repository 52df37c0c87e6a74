import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from robcov.errors import RobcovError
from robcov.estimators.thresholding.rules import apply_rule, threshold
from robcov.settings import RULES
from robcov.simulation import draw, make_model

Z = np.linspace(-9, 9, 361)
COVARIANCE = np.cov(draw(make_model("banded", 8), 40).T)


def by_definition(z, t, rule):
    soft = math.copysign(max(abs(z) - t, 0), z)
    if rule == "hard":
        return z * (abs(z) > t)
    if rule == "adaptive-lasso":
        return z and z * max(1 - abs(t / z) ** 4, 0)
    if rule == "soft" or abs(z) <= 2 * t:
        return soft
    return z if abs(z) > 3.7 * t else (2.7 * z - math.copysign(3.7 * t, z)) / 1.7


@pytest.mark.parametrize("rule", RULES)
@given(t=st.floats(0, 5))
def test_a_rule_is_its_formula_meets_conditions_ii_and_iii_and_enlarges_nothing(rule, t):
    result = apply_rule(Z, t, rule)
    assert_allclose(result, [by_definition(z, t, rule) for z in Z], atol=1e-12)
    assert not result[np.abs(Z) <= t].any()
    assert (np.abs(result - Z) <= t + 1e-12).all()
    assert (np.abs(result) <= np.abs(Z)).all()


@pytest.mark.parametrize("rule", RULES)
def test_only_the_soft_rule_meets_condition_i(rule):
    least_y = np.maximum(np.abs(Z) - 1, 0)
    assert (np.abs(apply_rule(Z, 1, rule)) <= least_y + 1e-12).all() == (rule == "soft")


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("epsilon", "power"), [(2.0, 1 / 2), (1.0, 1 / 3)])
def test_thresholds_are_those_of_equation_3_and_spare_the_variances(rule, epsilon, power):
    expected = COVARIANCE.copy()
    for u, v in np.argwhere(~np.eye(8, dtype=bool)):
        t = 0.9 * math.sqrt(COVARIANCE[u, u] * COVARIANCE[v, v]) * (math.log(8) / 40) ** power
        expected[u, v] = by_definition(COVARIANCE[u, v], t, rule)
    assert_allclose(threshold(COVARIANCE, 40, lam=0.9, rule=rule, epsilon=epsilon), expected, atol=1e-12)


def test_the_extremes_of_lambda_keep_everything_or_the_diagonal():
    assert_allclose(threshold(COVARIANCE, 40, lam=0, rule="soft"), COVARIANCE)
    assert_array_equal(threshold(COVARIANCE, 40, lam=100), np.diag(COVARIANCE.diagonal()))


@pytest.mark.parametrize(
    ("covariance", "options", "cause"),
    [
        (COVARIANCE, {"lam": -1}, "lam must be"),
        (COVARIANCE, {"lam": 1, "rule": "firm"}, "rule must be"),
        (COVARIANCE, {"lam": 1, "epsilon": 0}, "epsilon must be"),
        (-COVARIANCE, {"lam": 1}, "negative variance"),
        (COVARIANCE * np.nan, {"lam": 1}, "NaN"),
    ],
)
def test_bad_input_is_named(covariance, options, cause):
    with pytest.raises(RobcovError, match=cause):
        threshold(covariance, 40, **options)
