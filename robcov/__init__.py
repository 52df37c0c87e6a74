"""Robust covariance and precision matrices, and the gene networks that they give."""

from importlib import import_module
from typing import Any

# Names load on first use, because the numeric stack takes seconds to import.
_PUBLIC = {
    "errors": ["RobcovError"],
    "settings": ["Settings"],
    "estimators.aclime": ["ACLIME"],
    "estimators.huber": ["HuberCovariance"],
    "estimators.means": [
        "catoni_mean",
        "effective_rank",
        "geometric_median_of_means",
        "huber_mean",
        "median_of_means",
        "trimmed_mean",
    ],
    "estimators.median_of_means": ["MedianOfMeansCovariance"],
    "estimators.path": ["ACLIMEPath", "aclime"],
    "estimators.pilot": ["SampleCovariance"],
    "estimators.projection": ["project_max_norm"],
    "estimators.rank": ["RankCovariance"],
    "estimators.rules": ["threshold"],
    "estimators.spectral": ["project_spectral"],
    "estimators.stable": ["StableNetwork"],
    "estimators.thresholding": ["AdaptiveThresholding"],
    "estimators.trimmed": ["TrimmedCovariance"],
    "estimators.weighted": ["WeightedCovariance"],
    "networks.analysis": ["Analysis"],
    "studies": ["fetch_study", "read_study"],
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'robcov' has no attribute {name!r}")
    return getattr(import_module(f"robcov.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
