"""How the networks are looked at: on the page, in its address and in a saved figure."""

from typing import Literal

from pydantic import Field

from robcov.settings.base import Frozen


class View(Frozen):
    """What a picture of the networks shows. Nothing here changes a result.

    Examples
    --------
    >>> from robcov.settings.view import View
    >>> View(mode="Difference").layout
    'By pathway'
    """

    mode: Literal["Side by side", "Difference", "Matrix", "Covariance"] = "Side by side"
    """The networks themselves, what two of them share, their matrices, or one beside its correlations."""
    layout: Literal["By pathway", "Force-directed"] = "By pathway"
    """Genes grouped by pathway, or drawn towards the genes that they are connected with."""
    methods: tuple[str, ...] = ()
    """The two methods that Difference compares, or the one that Covariance shows."""
    gene: str | None = None
    """The gene whose connections are highlighted."""
    partner: str | None = None
    """With `gene`, the other end of the chosen edge."""
    frequency: bool = False
    """Estimate each network again on random halves of the data, and fade the connections that few find."""
    least_frequency: float = Field(default=0.0, ge=0, le=1)
    """Hide the connections that fewer of the halves find."""
    module: int | None = None
    """The module whose card the Modules page shows."""
    characteristic: str | None = None
    """The characteristic by which that card shows the samples."""
    question: Literal["Repeatability", "Second cohort", "Two groups", "Pathways", "Disagreement"] = (
        "Repeatability"
    )
    """What the Evidence page asks."""
    evidence_method: str | None = None
    """The method whose connections the Evidence page shows, where it shows one."""
    only_differing: bool = False
    """Of two groups, draw only the pairs that differ."""
