"""A property that is computed once for each object."""

import functools
from typing import Any, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """Python 3.11's own holds one lock for all objects, so one visitor's slow work would stop the rest."""

    def __get__(self, instance: Any, owner: Any = None) -> Value:  # type: ignore[override]
        return self if instance is None else vars(instance).setdefault(self.attrname, self.func(instance))  # type: ignore[return-value]
