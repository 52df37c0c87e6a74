import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Lasso

from robcov.estimators.stable.neighbourhoods import RIDGE, fit_neighbourhoods
from robcov.simulation import draw, make_model


@pytest.mark.parametrize("n", [12, 80])
def test_agrees_with_scikit_learns_lasso(n):
    p, rng = 20, np.random.default_rng(n)
    X = draw(make_model("banded", p), n)
    X[:, 3] = X[:, 7]
    correlation, penalties = np.corrcoef(X.T), rng.uniform(0.05, 0.3, p)
    relief = rng.random((p, p)) * (rng.random((p, p)) < 0.3)
    fit = fit_neighbourhoods(correlation, penalties, sparse.csr_array(relief))

    root = np.linalg.cholesky(correlation + RIDGE * np.eye(p)).T
    for v in range(p):
        others, stretch = np.arange(p) != v, 1 + relief[v]
        lasso = Lasso(penalties[v] / p, fit_intercept=False, tol=1e-13, max_iter=100_000)
        b = np.insert(lasso.fit((root * stretch)[:, others], root[:, v]).coef_, v, 0) * stretch
        residual = root[:, v] - root @ b
        sd = np.linalg.norm(residual) / np.sqrt(1 + RIDGE)
        signals = [root[:, u] @ (residual + b[u] * root[:, u]) / sd for u in np.flatnonzero(others)]
        np.testing.assert_allclose(fit.coefficients.toarray()[v], b, atol=2e-5)
        np.testing.assert_allclose(fit.signals[v, others], signals, atol=1e-4)
        assert fit.residual_sd[v] == pytest.approx(sd, abs=1e-5)
