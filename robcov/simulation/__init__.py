"""The papers' models and distributions, error measures, and the experiments of Tables 1 and 2."""

from robcov.simulation.distributions import (
    DISTRIBUTIONS,
    Contaminated,
    contaminate_cells,
    contaminate_samples,
    draw,
)
from robcov.simulation.measures import (
    EdgeRecovery,
    edge_recovery,
    inverse_error,
    max_error,
    spectral_error,
    strongest_edges,
)
from robcov.simulation.models import MODELS, Model, make_model

__all__ = [
    "DISTRIBUTIONS",
    "MODELS",
    "Contaminated",
    "EdgeRecovery",
    "Model",
    "contaminate_cells",
    "contaminate_samples",
    "draw",
    "edge_recovery",
    "inverse_error",
    "make_model",
    "max_error",
    "spectral_error",
    "strongest_edges",
]
