"""The map of the modules and their heat map, for print."""

from functools import partial

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from robcov.estimators.inference import FDR
from robcov.export.figures.figure import rendered
from robcov.export.figures.printed_key import INK
from robcov.export.figures.printed_picture import PAGE_WIDTH
from robcov.networks.modules.overview import Modules
from robcov.plots import style
from robcov.plots.eigengenes import HIGHER, LOWER, heat_map
from robcov.plots.module_map import NAME_BELOW, module_map

_ROW = 0.85  # inches


def map_file(modules: Modules, kind: str) -> bytes:
    return rendered(partial(_map if len(modules) else _empty_map, modules), kind)


def heat_map_file(modules: Modules, kind: str) -> bytes:
    return rendered(partial(_heat_map, modules), kind)


def _empty_map(_: Modules) -> Figure:
    figure = Figure(figsize=(PAGE_WIDTH, _ROW))
    figure.text(0.5, 0.5, "No module stands out from noise.", ha="center")
    return figure


def _map(modules: Modules) -> Figure:
    drawn = module_map(modules)
    across, (bottom, top) = drawn.ranges
    figure = Figure(figsize=(PAGE_WIDTH, _ROW * (bottom - top)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=across, ylim=(bottom, top))
    axes.set_axis_off()
    axes.add_collection(LineCollection(list(drawn.xy[drawn.links]), colors=style.GREY, alpha=0.3, zorder=0))
    axes.scatter(
        drawn.xy[:, 0], drawn.xy[:, 1], s=(0.58 * drawn.diameters) ** 2, color=drawn.colours, linewidths=0
    )
    for number, ((x, y), lines) in enumerate(zip(drawn.xy, drawn.names, strict=True), 1):
        axes.text(x, y, str(number), color="white", ha="center", va="center_baseline")
        axes.text(x, y + NAME_BELOW, "\n".join(lines), ha="center", va="top")
    return figure


def _heat_map(modules: Modules) -> Figure:
    heat = heat_map(modules)
    rows, columns = heat.row_labels(50), heat.column_labels
    figure = Figure(figsize=(PAGE_WIDTH, 1.5 + 0.14 * len(rows)), layout="constrained")
    axes = figure.subplots()
    colours = LinearSegmentedColormap.from_list("", [LOWER, "white", HIGHER])
    cells = axes.pcolormesh(heat.correlations, cmap=colours, vmin=-1, vmax=1, edgecolors="white")
    down, across = np.nonzero(heat.q_values.to_numpy() <= FDR)
    axes.scatter(across + 0.5, down + 0.5, s=4, color=INK)
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=90)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.invert_yaxis()
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    figure.colorbar(cells, shrink=0.5, label="Rank correlation")
    return figure
