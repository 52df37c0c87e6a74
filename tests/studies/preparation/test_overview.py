from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.decomposition import PCA

from robcov.studies.preparation.overview import gene_tails, principal_components, sample_distributions
from tests.services import expression
from tests.studies.examples import prepared

TABLE = expression([f"G{at}" for at in range(101)], 15)


def test_distributions_are_each_samples_quantiles():
    quantiles = sample_distributions(prepared(TABLE))
    np.testing.assert_allclose(quantiles, TABLE.quantile(list(quantiles)).T)


def test_components_agree_with_scikit_learn():
    components, reference = principal_components(prepared(TABLE)), PCA(2).fit(TABLE.T.to_numpy())
    np.testing.assert_allclose(components.shares, reference.explained_variance_ratio_)
    np.testing.assert_allclose(components.scores.abs(), np.abs(reference.transform(TABLE.T.to_numpy())))


@pytest.mark.parametrize(("freedom", "verdict"), [(1e6, "should be close"), (3, "Robustness matters")])
def test_heavy_tails_are_told_from_normal_ones(freedom, verdict):
    values = pd.DataFrame(np.random.default_rng(1).standard_t(freedom, (50, 150)))
    tails = gene_tails(SimpleNamespace(expression=values))
    np.testing.assert_allclose(tails.kurtosis.sort_index(), stats.kurtosis(values, fisher=False))
    assert verdict in tails.sentence
