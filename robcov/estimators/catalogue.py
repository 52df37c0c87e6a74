"""The registered methods, as they are declared and as settings configure them."""

import pkgutil
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from robcov.estimators.aclime.fit import aclime_on
from robcov.estimators.method import Fit, Method
from robcov.estimators.observations import Observations
from robcov.registry import DECLARATIONS, PILOTS
from robcov.settings import Settings


@cache
def declaration(name: str) -> Method:
    """A pilot's name stands for ACLIME on that pilot."""
    declared = pkgutil.resolve_name(f"robcov.estimators.{DECLARATIONS[name]}")
    return aclime_on(name, declared) if name in PILOTS else declared


def title(name: str) -> str:
    return declaration(name).title


@dataclass(frozen=True)
class Configured:
    """A method with only the options that it takes, so that moving K leaves the sample covariance alone."""

    name: str
    options: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, name: str, settings: Settings) -> Self:
        offered = dict(settings.pilot, random_state=settings.evidence.seed)
        return cls(name, tuple((option, offered[option]) for option in declaration(name).options))

    def fit(self, data: Observations) -> Fit:
        return declaration(self.name).fit(data, **dict(self.options))
