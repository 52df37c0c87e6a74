"""Settings of the estimators, and the whole analysis."""

from typing import Literal, TypeAlias, get_args

from pydantic import Field, field_validator

from robcov.registry import METHODS
from robcov.settings.base import Frozen
from robcov.settings.cohorts import Cohorts
from robcov.settings.evidence import Evidence
from robcov.settings.study import Genes, Preparation, Source

Method: TypeAlias = Literal[METHODS]  # type: ignore[valid-type]
Rule = Literal["hard", "soft", "adaptive-lasso", "scad"]
RULES: tuple[str, ...] = get_args(Rule)


class Pilot(Frozen):
    """Options of the methods. Each method's declaration names those that it takes."""

    k: float = Field(default=1.0, ge=0.05, le=100, title="Huber constant K")
    """The Huber constant K. The smaller it is, the less an extreme value counts."""

    epsilon: float = Field(default=2.0, gt=0, le=2, title="Moments beyond two, ε")
    """Assume only 2 + ε finite moments. Lower it for extremely heavy tails."""

    contamination: float = Field(default=0.0, ge=0, lt=0.5, title="Corrupt share")
    """The share of samples that the trimmed pilot assumes to be corrupt."""


class Tuning(Frozen):
    edges: int = Field(default=100, ge=0, le=20_000)
    """How many connections each network gets; 0 gives as many as the data support."""

    fdr: float = Field(default=0.05, ge=0.001, le=0.5, title="False discovery rate")
    """The share of false connections tolerated among those called supported."""
    lam: float | None = Field(default=None, ge=0.05, le=100)
    """The penalty λ, in place of a number of connections. The larger it is, the fewer connections remain."""
    delta: float = Field(default=2.0, ge=0.05, le=100)
    """The constant δ of the first stage, which sets how strictly each gene's penalty is scaled."""
    rule: Rule = "hard"
    """How small correlations are removed from the covariance network."""


class Settings(Frozen):
    """A whole analysis, by stage. `robcov network --help` explains each setting, and gives its default.

    Examples
    --------
    >>> robcov.Settings().replace(tuning={"edges": 50}).tuning.edges
    50
    """

    source: Source = Source()
    preparation: Preparation = Preparation()
    genes: Genes = Genes()
    methods: tuple[Method, ...] = Field(default=("sample", "huber", "stable"), min_length=1)
    """The estimators to compare: a pilot's name for ACLIME on that pilot, or stable."""
    pilot: Pilot = Pilot()
    tuning: Tuning = Tuning()
    evidence: Evidence = Evidence()
    cohorts: Cohorts = Cohorts()

    @field_validator("methods")
    @classmethod
    def _once_each(cls, methods: tuple[Method, ...]) -> tuple[Method, ...]:
        return tuple(dict.fromkeys(methods))
