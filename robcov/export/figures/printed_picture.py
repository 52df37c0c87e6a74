"""A view of the networks on paper: the page's panels, lines and names, at the width of a journal's page."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Rectangle

from robcov.estimators.arrays import Floats
from robcov.export.figures.printed_key import KINDS, MARKERS, full_key, matrix_key, network_key, sign
from robcov.messages import printable
from robcov.plots import style
from robcov.plots.networks import matrix
from robcov.plots.networks.labels import pathway_labels
from robcov.plots.networks.layout import ASPECT, Layout
from robcov.plots.networks.panel import Panel
from robcov.plots.networks.views import Picture

PAGE_WIDTH = 7.1  # inches
_HEADING, _KEY_ROW = 0.5, 0.125  # inches


def printed_picture(picture: Picture) -> Figure:
    panels = picture.panels
    if picture.view.mode != "Matrix":
        return printed_networks(panels, picture.layout, picture.focus)
    key = full_key(panels, picture.layout, KINDS, matrix_key(panels[0]))
    figure, places, foot = _sheet(panels, key, under_panel=0.15, over_key=0.45)
    for axes, panel, correlation in zip(places, panels, picture.correlations, strict=True):
        image = _matrix(axes, panel, correlation, picture, _scale(panels))
    bar = figure.add_axes((0.35, (foot + 0.33) / figure.get_figheight(), 0.3, 0.06 / figure.get_figheight()))
    figure.colorbar(image, bar, orientation="horizontal", label="Correlation").outline.set(visible=False)
    return figure


def printed_networks(
    panels: Sequence[Panel],
    layout: Layout,
    focus: Sequence[int] = (),
    colours: Mapping[str, str] | None = None,
) -> Figure:
    """`colours` explains the panels' own colours in the key, as in {"Gained": "#009E73"}."""
    key = full_key(panels, layout, colours or KINDS, network_key(panels[0], layout, _scale(panels)))
    figure, places, _ = _sheet(panels, key)
    for axes, panel in zip(places, panels, strict=True):
        _network(axes, panel, layout, focus, _scale(panels))
    return figure


def _grid(panels: Sequence[Panel]) -> tuple[int, float]:
    """The number of columns, and the inches of each."""
    n_columns = 2 if len(panels) == 4 else min(len(panels), 3)
    return n_columns, PAGE_WIDTH / max(n_columns, 2)


def _scale(panels: Sequence[Panel]) -> float:
    """Points for each pixel of the page's lines and marks."""
    return 0.12 * _grid(panels)[1]


def _sheet(
    panels: Sequence[Panel], key: Sequence[Line2D], under_panel: float = 0, over_key: float = 0
) -> tuple[Figure, list[Axes], float]:
    """A figure with its headings and its key; each panel's empty axes; and the key's height in inches."""
    n_columns, width = _grid(panels)
    widest = 0.35 + 0.05 * max(len(str(each.get_label())) for each in key)
    key_columns = max(int(n_columns * width / widest), 1)
    foot = _KEY_ROW * (math.ceil(len(key) / key_columns) + 1)
    step = _HEADING + width / ASPECT + under_panel
    height = math.ceil(len(panels) / n_columns) * step + over_key + foot
    figure = Figure(figsize=(n_columns * width, height))
    for index, panel in enumerate(panels):
        row, column = divmod(index, n_columns)
        bottom = 1 - ((row + 1) * step - under_panel) / height
        axes = figure.add_axes((column / n_columns, bottom, 1 / n_columns, width / ASPECT / height))
        axes.set_axis_off()
        _heading(axes, panel, f"({chr(ord('a') + index)}) " * (len(panels) > 1))
    figure.legend(handles=key, loc="lower center", ncols=key_columns, fontsize=6)
    return figure, figure.axes, foot


def _heading(axes: Axes, panel: Panel, letter: str) -> None:
    penalty = f"λ = {panel.network.lam:.2f}" if panel.network.lam else ""
    heading, inches = letter + printable(panel.title), axes.bbox.width / axes.figure.dpi
    write: Any = partial(axes.annotate, xy=(0.5, 1), xycoords="axes fraction", textcoords="offset points")
    write(heading, xytext=(0, 23), ha="center", size=min(8, inches * 108 / len(heading)), weight="bold")
    write(
        ", ".join(filter(None, [panel.remark, penalty])),
        xytext=(0, 13),
        ha="center",
        style="italic",
        size=6.5,
    )
    write(panel.counts, xytext=(0, 4), ha="center", size=6.5)


def _network(axes: Axes, panel: Panel, layout: Layout, focus: Sequence[int], scale: float) -> None:
    axes.set(xlim=(0, ASPECT), ylim=(0, 1))
    ends = layout.xy[np.column_stack([panel.network.rows, panel.network.columns])]
    looks, look_of = panel.looks(focus)
    for index, look in enumerate(looks):
        lines = LineCollection(list(ends[look_of == index]), linestyles="dashed" if look.dashed else "solid")
        lines.set(
            color=look.colour, alpha=look.opacity, linewidth=look.width * panel.thinning * scale, zorder=2
        )
        axes.add_collection(lines, autolim=False)
    for kind, places in panel.marks(layout, focus).items():
        axes.add_line(sign(kind, scale, xdata=places[:, 0], ydata=places[:, 1]))
    (x, y), areas, lit = layout.xy.T, (panel.gene_sizes() * scale) ** 2, panel.lit_genes(focus)
    for index, group in enumerate(layout.groups):
        axes.add_patch(Circle((group.x, group.y), group.radius, color=group.colour, alpha=0.08, linewidth=0))
        for is_lit, opacity in ((False, 0.3), (True, 1.0)):
            chosen = (layout.group_of == index) & (lit == is_lit) & (areas > 0)
            mark: Any = {"color": group.colour, "marker": MARKERS[group.symbol], "alpha": opacity}
            axes.scatter(x[chosen], y[chosen], s=areas[chosen], zorder=3, linewidths=0, **mark)
    ring: Any = {"facecolors": "none", "edgecolors": style.HIGHLIGHT, "zorder": 3}
    axes.scatter(x[list(focus)], y[list(focus)], s=(19 * scale) ** 2, **ring)
    backing = {"boxstyle": "round,pad=0.1", "facecolor": "white", "alpha": 0.75, "linewidth": 0}
    type_: Any
    for labels, type_ in (
        (pathway_labels(layout), {"weight": "bold"}),
        (panel.labels(layout, focus), {"bbox": backing}),
    ):
        for label in labels:
            axes.text(
                label.x,
                label.y,
                printable(label.text),
                ha="center",
                va="center",
                size=min(17.6 * scale, 6.5),
                **type_,
            )


def _matrix(axes: Axes, panel: Panel, correlation: Floats, picture: Picture, scale: float) -> AxesImage:
    order, bounds, names = matrix.blocks(picture.layout, picture.ranks)
    cells, step = matrix.cell_means(correlation, order)
    shades = LinearSegmentedColormap.from_list("correlation", [matrix.NEGATIVE, "#F7F7F8", matrix.POSITIVE])
    end = len(cells) * step - 0.5
    lower = np.ma.masked_where(~np.tri(len(cells), k=-1, dtype=bool), cells)
    image = axes.imshow(lower, shades, vmin=-1, vmax=1, extent=(-0.5, end, end, -0.5), interpolation="none")
    network, (colours, opacities, sizes) = panel.network, matrix.edge_marks(panel, picture.focus)
    places = np.argsort(order)[np.column_stack([network.rows, network.columns])]
    outlines = to_rgba_array(colours.tolist(), opacities) if len(network) else np.zeros((0, 4))
    marks: Any = {"edgecolors": outlines, "facecolors": outlines * (network.weights > 0)[:, None]}
    axes.scatter(
        places.max(axis=1), places.min(axis=1), (sizes * scale) ** 2, marker="s", linewidths=0.4, **marks
    )
    for group, name, low, high in zip(picture.layout.groups, names, bounds[:-1], bounds[1:], strict=True):
        axes.add_patch(
            Rectangle((low, low), high - low, high - low, fill=False, color=group.colour, clip_on=False)
        )
        axes.text((low + high) / 2, 1.02 * len(order), printable(name), ha="center", va="top", size=5.5)
    return image
