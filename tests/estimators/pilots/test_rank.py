import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from robcov import HuberCovariance, MedianOfMeansCovariance, RankCovariance, RobcovError
from robcov.estimators.scaling import to_correlation
from robcov.simulation import draw, make_model

MODEL = make_model("banded", 5)
X = draw(MODEL, 60, "t").round(1) + 8


@pytest.mark.parametrize(
    ("method", "correlation"),
    [
        ("kendall", lambda x, y: np.sin(np.pi / 2 * stats.kendalltau(x, y).statistic)),
        ("spearman", lambda x, y: 2 * np.sin(np.pi / 6 * stats.spearmanr(x, y).statistic)),
    ],
)
def test_it_is_the_transformed_rank_correlation_between_mads(method, correlation):
    scale = stats.median_abs_deviation(X, scale="normal")
    expected = np.array([[correlation(x, y) for y in X.T] for x in X.T]) * np.outer(scale, scale)
    assert_allclose(RankCovariance(method).fit(X).covariance_, expected, atol=1e-12)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(
    ("scale", "pilot", "options"),
    [
        ("huber", HuberCovariance, {"k": 0.7, "epsilon": 1.0}),
        ("median-of-means", MedianOfMeansCovariance, {}),
    ],
)
def test_the_other_scales_are_those_pilots_variances(scale, pilot, options, standardize):
    ours = RankCovariance(scale=scale, standardize=standardize, **options).fit(X - 8).covariance_
    theirs = pilot(standardize=standardize, **options).fit(X - 8).covariance_
    assert_allclose(ours.diagonal(), theirs.diagonal())


@pytest.mark.parametrize("method", ["kendall", "spearman"])
def test_it_is_consistent_for_normal_data(method):
    assert_allclose(RankCovariance(method).fit(draw(MODEL, 20_000)).covariance_, MODEL.covariance, atol=0.12)


def test_an_increasing_transformation_changes_no_correlation():
    before, after = (to_correlation(RankCovariance().fit(data).covariance_)[0] for data in (X, np.exp(X)))
    assert_allclose(before, after, atol=1e-12)


@pytest.mark.parametrize(
    ("name", "value"), [("method", "pearson"), ("scale", "iqr"), ("k", 0), ("epsilon", 3)]
)
def test_an_impossible_option_is_named(name, value):
    with pytest.raises(RobcovError, match=f"^{name} must be"):
        RankCovariance(**{name: value}).fit(X)
