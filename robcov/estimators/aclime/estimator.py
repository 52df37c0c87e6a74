"""ACLIME from data: pilot, projection, tuning, both stages and the optional refit."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from robcov.errors import RobcovError
from robcov.estimators.aclime.cross_validation import DELTAS, Curve
from robcov.estimators.aclime.fit import AclimeFit
from robcov.estimators.arrays import check_number
from robcov.estimators.base import Estimator, checked_samples
from robcov.estimators.inference import FDR, MOST_FDR
from robcov.estimators.method import Fit, Sparsity
from robcov.estimators.observations import Observations
from robcov.estimators.pilots.named import make_pilot
from robcov.estimators.projection.spectral import project_spectral
from robcov.estimators.scaling import reciprocal


class ACLIME(Estimator):
    """A sparse precision matrix by adaptive ℓ1 minimisation: Avella-Medina et al. (2018), (5)-(9).

    Parameters
    ----------
    pilot : str or estimator, default="huber"
        A pilot's name, or any object with `fit` and `covariance_`.
    lam : float, default=None
        The penalty λ. With neither this nor `n_edges`, a small λ is taken, and of its edges only those
        that the data support are kept.
    n_edges : int, default=None
    delta : float, default=None
        δ of the first stage. By default 2.
    fdr : float, default=0.05
        The false discovery rate at which a pair counts as supported.
    refit : bool, default=False
        Give `precision_` without the penalty on the chosen edges, which makes it positive definite.
    standardize : bool, default=True
        Centre and scale each variable robustly first. False is the text as printed.
    project : bool, default=False
        Make the estimate positive semidefinite by the projection (4).
    epsilon : float, default=2.0
        Assume only 2 + ε finite moments (section 5).
    n_folds, random_state : int, default=5 and 0
        Of the cross-validation behind `curve_`.

    Attributes
    ----------
    network_ : Network
    precision_, partial_correlation_, adjacency_ : ndarray of shape (p, p)
        The first is in the data's units. The second holds the partial correlations of `network_`.
    lam_, delta_, gap_ : float
        The constants used, and the certified relative gap of the projection (5).
    curve_ : Curve or None
        The held-out loss over λ and δ, computed when first read. None if `lam` or `n_edges` is given.
    constant_features_ : ndarray
        Names or positions of the variables set aside; their rows are zero.

    Examples
    --------
    >>> robcov.ACLIME("huber", n_edges=9).fit(X).network_.edges.shape
    (9, 9)
    """

    def __init__(
        self,
        pilot: Any = "huber",
        *,
        lam: float | None = None,
        n_edges: int | None = None,
        delta: float | None = None,
        fdr: float = FDR,
        refit: bool = False,
        standardize: bool = True,
        project: bool = False,
        epsilon: float = 2.0,
        n_folds: int = 5,
        random_state: int = 0,
    ) -> None:
        self.pilot = pilot
        self.lam = lam
        self.n_edges = n_edges
        self.delta = delta
        self.fdr = fdr
        self.refit = refit
        self.standardize = standardize
        self.project = project
        self.epsilon = epsilon
        self.n_folds = n_folds
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None, groups: ArrayLike | None = None) -> Self:
        """`groups` names each sample's subject, so that repeated samples are not taken for new evidence."""
        values = checked_samples(self, X, groups=groups)
        self._check_options()
        varying = np.ptp(values, axis=0) > 0
        if not varying.any():
            raise RobcovError("Every variable is constant, so there is nothing to estimate.")
        self.constant_features_ = getattr(self, "feature_names_in_", np.arange(len(varying)))[~varying]
        shared: Any = {name: getattr(self, name) for name in ("standardize", "epsilon", "random_state")}
        data, pilot = Observations(values[:, varying], groups), make_pilot(self.pilot, **shared)
        deltas = (self.delta,) if self.delta else DELTAS
        fit = AclimeFit(data, pilot, deltas=deltas, refit=self.refit, n_folds=self.n_folds, **shared)
        name = self.pilot if isinstance(self.pilot, str) else type(self.pilot).__name__
        network = fit.network(Sparsity(self.n_edges, self.lam, self.delta or 2.0, self.fdr), name)
        if len(network) < (self.n_edges or 0):
            raise RobcovError(
                f"{self.n_edges} edges cannot be reached: the most is {len(network)}. Ask for fewer."
            )
        self._set_network(network, np.flatnonzero(varying))
        self.lam_, self.delta_, self.gap_ = network.lam, network.delta, fit.source.gap
        self._curve: Curve | None = None
        self._cross_validate = fit.cross_validation if self.lam is None and self.n_edges is None else None
        self.partial_correlation_ = self.network_.matrix(network.weights) + np.eye(len(varying))

        precision = Fit.precision(fit, network) if self.refit else fit.precision(network)
        if self.project:
            precision = project_spectral(precision)
        units = reciprocal(fit.source.scale)
        self.precision_ = np.zeros(self.adjacency_.shape)
        self.precision_[np.ix_(varying, varying)] = precision * np.outer(units, units)
        return self

    @property
    def curve_(self) -> Curve | None:
        if self._cross_validate:
            self._curve, self._cross_validate = self._cross_validate(), None
        return self._curve

    def _check_options(self) -> None:
        check_number("fdr", self.fdr, at_most=MOST_FDR)
        check_number("n_folds", self.n_folds, above=1, whole=True)
        if self.lam is not None and self.n_edges is not None:
            raise RobcovError("Give lam or n_edges, not both.")
        for name in ("lam", "delta"):
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name))
        if self.n_edges is not None:
            check_number("n_edges", self.n_edges, above=-1, whole=True)
