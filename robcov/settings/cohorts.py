"""Settings of further studies: one that tests the network, and those that are pooled into it."""

from pydantic import Field

from robcov.settings.base import File, Frozen
from robcov.settings.study import Preparation, Source


class Cohort(Source):
    """A further study that needs more than its name, such as a sample sheet."""

    preparation: Preparation | None = None
    """Unset, it is prepared like the first study, as far as that one's choices apply to it."""


class Cohorts(Frozen):
    confirm_in: str | File | Cohort | None = None
    """A second study, on any platform, in which each connection is tested: a demo, an accession or a file."""
    pool_with: tuple[str | File | Cohort, ...] = Field(default=(), max_length=9)
    """A further study to pool into the network, after its own preparation."""


def as_cohort(entry: str | File | Cohort) -> Cohort:
    return entry if isinstance(entry, Cohort) else Cohort(study=entry)
