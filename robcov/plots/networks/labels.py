"""Which genes and pathways are named in a picture, and where, so that no two names collide."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from robcov.estimators.arrays import Ints
from robcov.plots.networks.layout import ASPECT, Group, Layout

# Room for one letter, in the layout's units. Type of up to 1/25 of the picture's height fits.
LETTER, LINE = 0.024, 0.046
_CLEARANCE = 0.012
_SIDES = {"top": (0, 1), "bottom": (0, -1), "right": (1, 0), "left": (-1, 0)}
_LONGEST = 14


@dataclass(frozen=True)
class Label:
    """`text` is centred on (x, y), which is on that `side` of the gene with index `gene`, if it names one."""

    text: str
    x: float
    y: float
    gene: int | None = None
    side: str = "top"

    @property
    def half_width(self) -> float:
        return LETTER * len(self.text) / 2

    def overlaps(self, other: "Label") -> bool:
        reach = self.half_width + other.half_width + LETTER
        return abs(self.y - other.y) < LINE and abs(self.x - other.x) < reach


def hubs(degrees: Ints) -> list[int]:
    """Connected genes, those with the most connections first."""
    order = np.argsort(-degrees, kind="stable")
    return order[degrees[order] >= min(2, max(degrees.max(), 1))].tolist()


def pathway_labels(layout: Layout) -> list[Label]:
    """Each disc's name, above or below it, shortened until it is clear of other discs and names."""
    discs = [group for group in layout.groups if group.radius]
    labels: list[Label] = []
    for group in sorted(discs, key=lambda group: -group.radius):
        choices = (label for width in (44, 32, 22, 14, 8) for label in _beside(group, width))
        for label in choices:
            if not any(map(label.overlaps, labels)) and not any(_touches(label, disc) for disc in discs):
                labels.append(label)
                break
    return labels


def unnamed_groups(layout: Layout) -> list[Group]:
    """Those whose whole names have no room in the picture, and belong in its key."""
    named = {label.text for label in pathway_labels(layout)}
    return [group for group in layout.groups if group.name not in named]


def _beside(group: Group, width: int) -> Iterable[Label]:
    text = shortened(group.name, width)
    half = LETTER * len(text) / 2
    for sign in (1, -1) if group.y >= 0.5 else (-1, 1):
        yield Label(
            text, min(max(group.x, half), ASPECT - half), group.y + sign * (group.radius + 0.7 * LINE)
        )


def _touches(label: Label, disc: Group) -> bool:
    across, up = max(abs(label.x - disc.x) - label.half_width, 0), max(abs(label.y - disc.y) - LINE / 2, 0)
    return across**2 + up**2 < disc.radius**2


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def gene_labels(layout: Layout, wanted: Iterable[int], limit: int = 12) -> list[Label]:
    """Labels for the first `limit` of the `wanted` genes that have room for one."""
    taken = pathway_labels(layout)
    first = len(taken)
    for gene in itertools.islice(wanted, 3 * limit):
        text, (x, y) = shortened(str(layout.genes[gene]), _LONGEST), layout.xy[gene].tolist()
        half = LETTER * len(text) / 2
        for side, (across, up) in _SIDES.items():
            label = Label(
                text, x + across * (half + _CLEARANCE), y + up * (LINE / 2 + _CLEARANCE), gene, side
            )
            inside = half <= label.x <= ASPECT - half and LINE / 2 <= label.y <= 1 - LINE / 2
            if inside and not any(map(label.overlaps, taken)):
                taken.append(label)
                break
        if len(taken) - first == limit:
            break
    return taken[first:]
