"""A map of the modules: one bubble each, on a grid that leaves every name its room."""

import math
import re
import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from robcov.estimators.arrays import Floats, Ints
from robcov.networks.modules.communities import communities
from robcov.networks.modules.overview import UNNAMED, Modules
from robcov.plots import style
from robcov.plots.networks.placement import best_places
from robcov.plots.style import Figure, plain

RELATED = 0.3
WIDE, NARROW = 7, 3  # columns
NAME_BELOW = 0.25  # rows
_ROW, _LETTERS, _ASIDE = 104, 17, 100


@dataclass(frozen=True, eq=False)
class ModuleMap:
    """Row i of `table` is drawn at `xy[i]`, in units of a cell, with y downwards."""

    table: pd.DataFrame
    xy: Floats
    links: Ints
    colours: list[str]

    @property
    def diameters(self) -> Floats:
        """In pixels."""
        return 24 + 22 * np.sqrt(self.table["size"] / self.table["size"].max()).to_numpy()

    @property
    def names(self) -> list[list[str]]:
        """Up to three lines each."""
        return [
            textwrap.wrap(name, _LETTERS, max_lines=3, placeholder="…") for name in short_names(self.table)
        ]

    @property
    def ranges(self) -> tuple[list[float], list[float]]:
        across, down = self.xy.max(axis=0).tolist()
        return [-0.55, across + 0.55], [down + 0.8, -0.3]


def short_names(table: pd.DataFrame) -> list[str]:
    """A module that no gene set fits goes by its first two hubs."""
    named = zip(table["name"], table["hubs"], strict=True)
    return [", ".join(hubs.split(", ")[:2]) if name == UNNAMED else _spaced(name) for name, hubs in named]


def _spaced(name: str) -> str:
    """Without the prefix that all sets of an MSigDB collection share."""
    return re.sub("^(HALLMARK|REACTOME|KEGG|BIOCARTA|WP|GO(BP|CC|MF)?)_", "", name).replace("_", " ")


def module_map(modules: Modules, columns: int = WIDE) -> ModuleMap:
    """Related modules lie close, are joined by a line and share a colour. Technical ones are grey."""
    return modules.analysis.cache.call(_arranged, modules, columns)


def _arranged(modules: Modules, columns: int) -> ModuleMap:
    table, relations = modules.table, modules.partition.relations - np.eye(len(modules))
    closest = relations >= np.sort(relations, axis=1)[:, -min(2, len(table)), None]
    linked = (closest | closest.T) & (relations >= RELATED)
    ties = sparse.csr_array(relations * linked)
    columns = min(columns, math.ceil(math.sqrt(2 * len(table))))
    cells = np.arange(len(table) + -len(table) % columns)
    pulls = relations * linked + 0.01 * (1 - np.eye(len(table)))
    xy = best_places(np.column_stack(np.divmod(cells, columns)[::-1]).astype(float), pulls)
    xy -= xy.min(axis=0)
    palette = np.take(style.PATHWAY_COLOURS, communities(ties) - 1, mode="wrap")
    colours = np.where(table["technical"] == "", palette, style.GREY).tolist()
    return ModuleMap(table, xy, np.argwhere(np.triu(linked)), colours)


def map_figure(modules: Modules, chosen: int | None = None) -> Figure:
    """A point's `customdata` is its module. The map for a narrow window lies aside, out of view."""
    wide, narrow = module_map(modules), module_map(modules, NARROW)
    traces = [*_traces(wide, 0, chosen), *_traces(narrow, _ASIDE, chosen)]
    margin = {"l": 0, "r": 0, "t": 0, "b": 0}
    return style.figure(
        traces, margin=margin, showlegend=False, meta={"narrow": _frame(narrow, _ASIDE)}, **_frame(wide, 0)
    )


def _frame(drawn: ModuleMap, shift: float) -> dict[str, Any]:
    (left, right), (bottom, top) = drawn.ranges
    fixed = {"visible": False, "fixedrange": True}
    names = [
        {"x": x + shift, "y": y + NAME_BELOW, "text": "<br>".join(map(plain, lines)), "yanchor": "top"}
        | {"showarrow": False, "font": {"size": 12}, "borderpad": 0}
        for (x, y), lines in zip(drawn.xy.tolist(), drawn.names, strict=True)
    ]
    numbers = [
        {"x": x + shift, "y": y, "text": f"<b>{number}</b>", "showarrow": False, "borderpad": 0}
        for number, (x, y) in enumerate(drawn.xy.tolist(), 1)
    ]
    return {
        "height": round(_ROW * (bottom - top)),
        "xaxis": fixed | {"range": [left + shift, right + shift]},
        "yaxis": fixed | {"range": [bottom, top]},
        "annotations": names + numbers,
    }


def _traces(drawn: ModuleMap, shift: float, chosen: int | None) -> list[dict[str, Any]]:
    table, xy = drawn.table, drawn.xy + np.array([shift, 0])
    x, y = ([each for ends in xy[drawn.links, axis].tolist() for each in (*ends, None)] for axis in (0, 1))
    line = {"color": style.translucent(style.GREY, 0.3), "width": 1.5}
    ring = {"color": style.HIGHLIGHT, "width": (4 * (table["module"] == chosen)).tolist()}
    bubbles = {
        "name": "modules, narrow" if shift else "modules",
        "x": xy[:, 0],
        "y": xy[:, 1],
        "mode": "markers",
        "marker": {"size": drawn.diameters, "color": drawn.colours, "opacity": 0.65, "line": ring},
        "customdata": table["module"].tolist(),
        "hovertext": [_description(row) for _, row in table.iterrows()],
        "hoverinfo": "text",
    }
    return [{"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"}, bubbles]


def _description(row: pd.Series) -> str:
    technical = f"follows {row['technical']}" if row["technical"] else ""
    lines = f"{row['size']:,} genes: {row['hubs']}", row["follows"], technical
    return "<br>".join([f"<b>{plain(row['name'])}</b>", *map(plain, filter(None, lines))])
