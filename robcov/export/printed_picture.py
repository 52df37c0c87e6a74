"""A view of the networks on paper: the page's panels, lines and names, at the width of a journal's page."""

import math
from collections.abc import Sequence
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
from robcov.messages import printable
from robcov.plots import matrix, style
from robcov.plots.labels import pathway_labels
from robcov.plots.layout import ASPECT, Layout
from robcov.plots.panel import Panel
from robcov.plots.views import Picture

PAGE_WIDTH = 7.1  # inches
INK = "#1D2430"
MARKERS = dict(zip((*style.PATHWAY_SYMBOLS, "star"), "osD^pvh*", strict=True))
_HEADING, _KEY_ROW, _MATRIX_FOOT = 0.5, 0.125, 0.45  # inches
_POINTS_A_PIXEL = 0.12  # for each inch of a panel's width


def printed_picture(picture: Picture) -> Figure:
    panels, is_matrix = picture.panels, picture.view.mode == "Matrix"
    n_columns = 2 if len(panels) == 4 else min(len(panels), 3)
    panel_width = PAGE_WIDTH / max(n_columns, 2)
    panel_height, scale = panel_width / ASPECT, _POINTS_A_PIXEL * panel_width
    key = _key(picture, scale)
    key_columns = (
        min(n_columns + 1, 3) if max(len(each.get_label()) for each in key) < 45 else min(n_columns, 2)
    )
    foot = _KEY_ROW * (math.ceil(len(key) / key_columns) + 1)
    step = panel_height + _HEADING + 0.15 * is_matrix
    height = math.ceil(len(panels) / n_columns) * step + foot + _MATRIX_FOOT * is_matrix
    figure = Figure(figsize=(n_columns * panel_width, height))
    for index, panel in enumerate(panels):
        row, column = divmod(index, n_columns)
        bottom = 1 - (row * step + _HEADING + panel_height) / height
        axes = figure.add_axes((column / n_columns, bottom, 1 / n_columns, panel_height / height))
        axes.set_axis_off()
        _heading(axes, panel, f"({chr(ord('a') + index)}) " * (len(panels) > 1))
        if is_matrix:
            image = _matrix(axes, panel, picture.correlations[index], picture, scale)
        else:
            _network(axes, panel, picture.layout, picture.focus, scale)
    if is_matrix:
        bar = figure.add_axes((0.35, (foot + 0.33) / height, 0.3, 0.06 / height))
        figure.colorbar(image, bar, orientation="horizontal", label="Correlation").outline.set(visible=False)
    figure.legend(handles=key, loc="lower center", ncols=key_columns, fontsize=6)
    return figure


def _heading(axes: Axes, panel: Panel, letter: str) -> None:
    penalty = f"λ = {panel.network.lam:.2f}" if panel.network.lam else ""
    write: Any = partial(axes.annotate, xy=(0.5, 1), xycoords="axes fraction", textcoords="offset points")
    write(letter + panel.title, xytext=(0, 23), ha="center", size=8, weight="bold")
    write(", ".join(filter(None, [panel.remark, penalty])), xytext=(0, 13), ha="center", style="italic")
    write(panel.counts, xytext=(0, 4), ha="center")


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
    areas, lit = (panel.gene_sizes() * scale) ** 2, panel.lit_genes(focus)
    for index, group in enumerate(layout.groups):
        axes.add_patch(Circle((group.x, group.y), group.radius, color=group.colour, alpha=0.08, linewidth=0))
        for is_lit, opacity in ((False, 0.3), (True, 1.0)):
            chosen = (layout.group_of == index) & (lit == is_lit) & (areas > 0)
            mark: Any = {"color": group.colour, "marker": MARKERS[group.symbol], "alpha": opacity}
            axes.scatter(*layout.xy[chosen].T, s=areas[chosen], zorder=3, linewidths=0, **mark)
    ring: Any = {"facecolors": "none", "edgecolors": style.HIGHLIGHT, "zorder": 3}
    axes.scatter(*layout.xy[list(focus)].T, s=(19 * scale) ** 2, **ring)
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


def _key(picture: Picture, scale: float) -> list[Line2D]:
    line: Any = partial(Line2D, [], [], color=INK, linewidth=1)
    mark = partial(line, linestyle="none", markersize=3.5)
    rate = f"Supported, q ≤ {picture.analysis.settings.tuning.fdr:g}"
    key = [line(color=style.WITHIN, label="Within a pathway"), line(color=style.BETWEEN, label="Between")]
    if picture.view.mode == "Matrix":
        key += [
            mark(marker="s", fillstyle="none", label="Negative"),
            mark(marker="s", label=rate),
            mark(marker="s", markersize=1.5, alpha=style.PALE, label="Not supported"),
        ]
    else:
        low, high = style.STRENGTHS
        strengths = f"{rate}; strength under {low}", f"{low} to {high}", f"over {high}"
        key += [line(linestyle="dashed", label="Negative")]
        key += [
            line(linewidth=width * scale, label=words)
            for width, words in zip(style.WIDTHS, strengths, strict=True)
        ]
        key += [line(linewidth=style.HAIRLINE * scale, alpha=style.PALE, label="Not supported")]
    if "frequency" in picture.networks[0].attributes:
        key.append(line(alpha=0.3, label="Fainter: found in fewer halves"))
    return key + [
        mark(color=group.colour, marker=MARKERS[group.symbol], label=f" {printable(group.name)[:60]}")
        for group in picture.unnamed_groups
    ]
