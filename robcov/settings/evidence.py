"""Settings of the resampling behind the evidence."""

from pydantic import Field

from robcov.settings.base import File, Frozen


class Evidence(Frozen):
    subsamples: int = Field(default=100, ge=10, le=1000)
    """How many random halves of the data each network is estimated on again."""
    seed: int = Field(default=0, ge=0, lt=2**32)
    """The seed of every split and permutation."""
    group: str | None = None
    """A characteristic of the samples, two of whose values are compared."""
    levels: tuple[str, str] | None = None
    """The two values of that characteristic to compare; by default the commonest."""
    permutations: int = Field(default=999, ge=19, le=9999)
    """How often the two groups are reshuffled to test their difference."""

    known_pairs: File | None = None
    """A table of two columns of genes that are known to interact, in place of the bundled STRING pairs."""
