"""The key beneath printed networks."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from matplotlib.lines import Line2D

from robcov.estimators.arrays import Floats
from robcov.messages import printable
from robcov.plots import style
from robcov.plots.networks.labels import unnamed_groups
from robcov.plots.networks.layout import Layout
from robcov.plots.networks.panel import Mark, Panel

INK = "#1D2430"
MARKERS = dict(zip((*style.PATHWAY_SYMBOLS, "star"), "osD^pvh*", strict=True))
KINDS = {"Within a pathway": style.WITHIN, "Between": style.BETWEEN}
_line: Any = partial(Line2D, [], [], color=INK, linewidth=1)
_point = partial(_line, linestyle="none", markersize=3.5)


def sign(mark: Mark, scale: float, **points: Floats) -> Line2D:
    line: Line2D = _point(
        marker=mark.marker, color=style.MARK, fillstyle="none", label=mark.meaning.capitalize()
    )
    line.set(markersize=7 * scale, markeredgewidth=1.5 * scale, **points)
    return line


def full_key(
    panels: Sequence[Panel], layout: Layout, colours: Mapping[str, str], own: list[Line2D]
) -> list[Line2D]:
    key = [_line(color=colour, label=meaning) for meaning, colour in colours.items()] + own
    if "frequency" in panels[0].network.attributes:
        key.append(_line(alpha=0.3, label="Fainter: found in fewer halves"))
    return key + [
        _point(color=group.colour, marker=MARKERS[group.symbol], label=f" {printable(group.name)[:60]}")
        for group in unnamed_groups(layout)
    ]


def network_key(panel: Panel, layout: Layout, scale: float) -> list[Line2D]:
    (low, high), supported = style.STRENGTHS, f"q ≤ {panel.fdr:g}, " * panel.is_tested
    strengths = f"strength under {low}", f"strength {low} to {high}", f"strength over {high}"
    pale = _line(linewidth=style.HAIRLINE * scale, alpha=style.PALE, label="Not supported")
    return [
        _line(linestyle="dashed", label="Negative"),
        *(
            _line(linewidth=width * scale, label=supported + words)
            for width, words in zip(style.WIDTHS, strengths, strict=True)
        ),
        *[pale] * panel.is_tested,
        *(sign(mark, scale) for mark in panel.marks(layout)),
    ]


def matrix_key(panel: Panel) -> list[Line2D]:
    return [
        _point(marker="s", fillstyle="none", label="Negative"),
        _point(marker="s", label=f"Supported, q ≤ {panel.fdr:g}"),
        _point(marker="s", markersize=1.5, alpha=style.PALE, label="Not supported"),
    ]
