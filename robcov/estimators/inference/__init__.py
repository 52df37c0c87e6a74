"""The evidence for an edge, whichever method drew it. docs/error-rates.md explains the test."""

from robcov.estimators.inference.edges import EdgeEvidence, any_correlation, edge_evidence, supported_pairs
from robcov.estimators.inference.residuals import Residuals
from robcov.estimators.inference.significance import FDR, MOST_FDR, p_values, q_values

__all__ = [
    "FDR",
    "MOST_FDR",
    "EdgeEvidence",
    "Residuals",
    "any_correlation",
    "edge_evidence",
    "p_values",
    "q_values",
    "supported_pairs",
]
