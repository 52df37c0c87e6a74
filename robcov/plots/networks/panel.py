"""A network under its heading, and how its lines and genes look: the same on a screen and in print."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.network import Network
from robcov.plots import style
from robcov.plots.networks.labels import Label, gene_labels, hubs
from robcov.plots.networks.layout import Layout

MOST_DRAWN = 1000  # genes, beyond which the unconnected ones are only a haze, and are not drawn
_CROWDED = 300  # edges beyond which lines get thinner
_FREQUENCIES, _OPACITIES = (0.5, 0.8), (0.3, 0.58, 0.9)


class Mark(NamedTuple):
    """A sign in the middle of an edge, in Plotly's, matplotlib's and Unicode's names."""

    meaning: str
    symbol: str
    marker: str
    character: str


_MARKS = {
    "confirmed": Mark("confirmed in the second cohort", "circle-open", "o", "○"),
    "disputed": Mark("the pooled studies disagree", "x-thin-open", "x", "×"),
}


class Look(NamedTuple):
    """Sorting these gives the order of drawing, the faintest first."""

    opacity: float
    width: float
    colour: str
    dashed: bool


@dataclass(frozen=True, eq=False)
class Panel:
    """`remark` stands under the title. `colours`, one an edge, replace those of within and between."""

    title: str
    network: Network
    remark: str = ""
    fdr: float = 0.05
    colours: Sequence[str] | np.ndarray | None = None

    @property
    def is_tested(self) -> bool:
        return "q_value" in self.network.attributes

    @property
    def solid(self) -> Mask:
        """The edges that are drawn at full strength: the supported ones, or all where none was tested."""
        return self.network.supported(self.fdr) | (not self.is_tested)

    @property
    def counts(self) -> str:
        network, within = self.network, int(self.network.within.sum())
        if "kind" in network.attributes and len(network.pathways) != 1 and self.colours is None:
            text = f"{within:,} within · {len(network) - within:,} between"
        else:
            text = f"{len(network):,} connection" + "s" * (len(network) != 1)
        return text + f" · {self.solid.sum():,} supported" * self.is_tested

    @property
    def thinning(self) -> float:
        """The factor on the width of every line. Untested edges must not look like supported ones."""
        crowding = max((_CROWDED / max(len(self.network), _CROWDED)) ** 0.7, 0.2)
        return round(crowding * (1 if self.is_tested else 0.55), 2)

    def looks(self, focus: Sequence[int] = ()) -> tuple[list[Look], Ints]:
        """The looks of line, in the order of drawing, and which of them each edge has."""
        network, solid = self.network, self.solid
        opacities = np.where(solid, _OPACITIES[-1], style.PALE)
        if "frequency" in network.attributes:  # fade the edges that few halves find
            opacities = np.take(_OPACITIES, np.digitize(network.attributes["frequency"], _FREQUENCIES))
        if focus:
            opacities = np.where(network.touching(focus), _OPACITIES[-1], style.DIMMED)
        widths = np.where(
            solid, np.take(style.WIDTHS, style.strength_classes(network.weights)), style.HAIRLINE
        )
        colours = (
            np.where(network.within, style.WITHIN, style.BETWEEN) if self.colours is None else self.colours
        )
        parts = opacities, widths, np.asarray(colours), network.weights < 0
        each = list(zip(*(part.tolist() for part in parts), strict=True))
        places = {look: place for place, look in enumerate(sorted(set(each)))}
        return [Look(*look) for look in places], np.array([places[look] for look in each], dtype=int)

    def marks(self, layout: Layout, focus: Sequence[int] = ()) -> dict[Mark, Floats]:
        """Where each kind of mark stands, if the edges have its column."""
        network = self.network
        middles, lit = (layout.xy[network.rows] + layout.xy[network.columns]) / 2, network.touching(focus)
        return {
            mark: middles[lit & network.attributes[name].astype(bool)]
            for name, mark in _MARKS.items()
            if name in network.attributes
        }

    def gene_sizes(self) -> Floats:
        """Diameters in pixels; 0 for a gene that is not drawn."""
        degrees = self.network.degrees
        drawn = (degrees > 0) | (len(degrees) <= MOST_DRAWN)
        scale = (200 / max(drawn.sum(), 200)) ** 0.35
        return np.asarray(drawn * scale * np.minimum(4.5 + 2.2 * np.sqrt(degrees), 14)).round(1)

    def lit_genes(self, focus: Sequence[int] = ()) -> Mask:
        """The chosen genes and their neighbours; with none chosen, every connected gene."""
        degrees = self.network.degrees
        return np.isin(np.arange(len(degrees)), self._near(focus)) if focus else degrees > 0

    def labels(self, layout: Layout, focus: Sequence[int] = ()) -> list[Label]:
        if focus:
            return gene_labels(layout, self._near(focus), 30)
        degrees = self.network.degrees + 2 * self.network.subset(self.solid).degrees  # supported ones first
        return gene_labels(layout, hubs(degrees))

    def _near(self, focus: Sequence[int]) -> list[int]:
        own = self.network.subset(self.network.touching(focus)).strongest_first()
        return list(dict.fromkeys([*focus, *np.column_stack([own.rows, own.columns]).ravel().tolist()]))
