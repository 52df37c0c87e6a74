"""The pilots as scikit-learn estimators. They stand apart, since an analysis need not wait for its import."""

from typing import Self

from numpy.typing import ArrayLike

from robcov.estimators.base import Estimator, checked_samples
from robcov.estimators.pilots.base import PilotCovariance, SamplePilot
from robcov.estimators.pilots.huber import HuberPilot
from robcov.estimators.pilots.median_of_means import MedianOfMeansPilot
from robcov.estimators.pilots.rank import RankPilot
from robcov.estimators.pilots.trimmed.pilot import TrimmedPilot
from robcov.estimators.pilots.weighted import WeightedPilot


class _PilotEstimator(Estimator, PilotCovariance):
    def fit(self, X: ArrayLike, y: None = None) -> Self:
        return self.fit_values(checked_samples(self, X, keep_variances=True))


class SampleCovariance(_PilotEstimator, SamplePilot):
    """The sample covariance, dividing by n.

    Examples
    --------
    >>> robcov.SampleCovariance().fit([[0, 1], [2, 5]]).covariance_.tolist()
    [[1.0, 2.0], [2.0, 4.0]]
    """


class HuberCovariance(_PilotEstimator, HuberPilot):
    """Each entry is a Huber mean of products, less the product of Huber means. It may be indefinite.

    Parameters
    ----------
    k : float, default=1.0
        The constant in H = K √(n / log p).
    epsilon : float, default=2.0
        Assume only 2 + ε finite moments (section 5).
    standardize : bool, default=True
        Centre and scale each variable robustly first. False is the text as printed.

    Examples
    --------
    >>> robcov.HuberCovariance(k=0.5).fit(X).covariance_.shape
    (10, 10)
    """


class RankCovariance(_PilotEstimator, RankPilot):
    """Σ̃ = D̃R̃D̃, with R̃ = sin(πτ / 2) from Kendall's τ or 2 sin(πρ / 6) from Spearman's ρ.

    Parameters
    ----------
    method : {"kendall", "spearman"}, default="kendall"
    scale : {"mad", "huber", "median-of-means"}, default="mad"
        What gives D̃. The MAD is calibrated to normal data, and gives less than the variance of heavier tails.
    k, epsilon : float, default=1.0 and 2.0
        Those of the Huber pilot, for its scale.
    standardize : bool, default=True
        Centre and scale each variable robustly first. False is the text as printed.

    Examples
    --------
    >>> robcov.RankCovariance("spearman").fit(X).covariance_.shape
    (10, 10)
    """


class MedianOfMeansCovariance(_PilotEstimator, MedianOfMeansPilot):
    """σ̃_uv = μ̃_uv − μ̃_u μ̃_v, where each μ̃ is the median of M block means.

    Parameters
    ----------
    n_blocks : int, default=None
        M. By default the smallest that Proposition 5 allows, as far as the samples can fill them.
    standardize : bool, default=True
        Centre and scale each variable robustly first. False is the text as printed.
    random_state : int, default=0
        Seeds the shuffle into blocks, which does not depend on the order of rows.

    Attributes
    ----------
    covariance_ : ndarray of shape (p, p)
        It need not be positive semidefinite.
    blocks_ : bool ndarray of shape (M, n)

    Examples
    --------
    >>> robcov.MedianOfMeansCovariance(5).fit(X).covariance_.shape
    (10, 10)
    """

    def fit(self, X: ArrayLike, y: None = None, groups: ArrayLike | None = None) -> Self:
        """`groups` names each sample's subject; a subject stays within one block."""
        return self.fit_values(checked_samples(self, X, keep_variances=True), groups)


class TrimmedCovariance(_PilotEstimator, TrimmedPilot):
    """Ê_k, the matrix whose vᵀAv is nearest to the trimmed variance ê_k(v) in the worst direction v.

    Parameters
    ----------
    contamination : float, default=0.0
        η, the share of rows that may be corrupt.
    k : int, default=None
        How many samples each direction drops. By default k̂ of Rico and Oliveira (2023).
    delta, tol : float, default=0.05
        The probability that the error bound fails, and the share of `lower_bound_` that ends the search.
    standardize : bool, default=True
        Centre and scale each variable robustly first. False assumes mean zero.
    random_state : int, default=0

    Attributes
    ----------
    covariance_ : ndarray of shape (p, p)
        It is biased low, and need not be positive semidefinite.
    k_ : int
    trace_, gap_, lower_bound_ : float
        Standardised: the trimmed trace T̂ at k*, the largest gap found, and the least gap of any matrix.

    Examples
    --------
    >>> robcov.TrimmedCovariance(k=5).fit(X[:, :2]).covariance_.shape
    (2, 2)
    """


class WeightedCovariance(_PilotEstimator, WeightedPilot):
    """The covariance of samples brought to one size, without far-out samples and wild cells.

    It is positive semidefinite, so it needs no projection. Under heavy tails it estimates the correlations,
    and the variances of a typical sample.

    Attributes
    ----------
    covariance_ : ndarray of shape (p, p)
    sample_weights_ : ndarray of shape (n,)
        The factor on each sample, from 1 for a typical one to 0 for a dropped one.

    Examples
    --------
    >>> robcov.WeightedCovariance().fit(np.vstack([X, 50 * X[0]])).sample_weights_[-1].item()
    0.0
    """
