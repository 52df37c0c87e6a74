"""What the modules follow: a heat map of all tests, and one eigengene in every sample."""

import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from robcov.estimators.inference import FDR
from robcov.networks.modules.overview import Modules
from robcov.plots import style
from robcov.plots.module_map import short_names
from robcov.plots.networks.labels import shortened
from robcov.plots.style import Figure, plain
from robcov.studies.preparation.adjustment import quantity

MAX_COLUMNS = 14
LOWER, HIGHER = "#7B5EC7", "#D98200"
_MAX_GROUPS = 20


@dataclass(frozen=True, eq=False)
class HeatMap:
    """Modules × the (characteristic, value) pairs with the best evidence."""

    correlations: pd.DataFrame
    q_values: pd.DataFrame
    names: list[str]

    def row_labels(self, width: int) -> list[str]:
        return [shortened(f"{at} {name}", width) for at, name in enumerate(self.names, 1)]

    @property
    def column_labels(self) -> list[str]:
        return [
            f"{shortened(name, 12)}: {shortened(value, 18)}" if value else shortened(name, 30)
            for name, value in self.correlations.columns
        ]


def heat_map(modules: Modules) -> HeatMap:
    tests = modules.associations.set_index(["module", "characteristic", "value"])
    best = tests["q_value"].groupby(level=[1, 2], sort=False).min()
    kept = best.index[best.rank(method="first") <= MAX_COLUMNS]
    correlations, q = (tests[name].unstack([1, 2])[kept] for name in ("correlation", "q_value"))
    return HeatMap(correlations, q, short_names(modules.table))


def heat_map_figure(modules: Modules) -> Figure:
    """A cell's `customdata` is its module and characteristic. A dot marks q ≤ 0.05."""
    heat = heat_map(modules)
    r, q, rows = heat.correlations.to_numpy(), heat.q_values.to_numpy(), heat.row_labels(60)
    cells = {
        "type": "heatmap",
        "name": "tests",
        "z": r.round(3),
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, LOWER], [0.5, style.translucent(style.GREY, 0.05)], [1, HIGHER]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "text": np.where(q <= FDR, "•", ""),
        "texttemplate": "%{text}",
        "textfont": {"size": 14, "color": "#1d2430"},
        "customdata": [
            [[at, name] for name, _ in heat.correlations.columns] for at in heat.correlations.index
        ],
        "hovertext": [
            [
                f"<b>{plain(row)}</b><br>{plain(column)}<br>r = {r[i, j]:+.2f}, q = {q[i, j]:.2g}"
                for j, column in enumerate(heat.column_labels)
            ]
            for i, row in enumerate(rows)
        ],
        "hoverinfo": "text",
    }
    across = _ticks(heat.column_labels) | {"side": "top", "tickangle": -90}
    down = _ticks(heat.row_labels(20 if r.shape[1] > 6 else 30)) | {"autorange": "reversed"}
    height = 20 * len(rows) + 7 * max(map(len, heat.column_labels)) + 20
    return style.figure([cells], height, margin={"l": 0, "r": 0, "t": 0, "b": 0}, xaxis=across, yaxis=down)


def _ticks(labels: list[str]) -> dict[str, Any]:
    text = {
        "tickvals": list(range(len(labels))),
        "ticktext": list(map(plain, labels)),
        "tickfont": {"size": 12},
    }
    return text | {"automargin": True, "fixedrange": True, "showgrid": False, "zeroline": False, "ticks": ""}


def eigengene_figure(eigengene: pd.Series, characteristic: pd.Series) -> Figure:
    """Each sample's eigengene, against a quantity or in a box for each of the commonest values."""
    present = characteristic.dropna()
    points = {"hoverinfo": "text", "marker": {"color": style.PATHWAY_COLOURS[0], "size": 6, "opacity": 0.75}}
    along, across = style.axis("Eigengene"), style.axis(plain(shortened(str(characteristic.name), 40)))
    if (numbers := quantity(present)) is not None:
        present = numbers.dropna()
        trace = {"x": present.to_numpy(), "y": eigengene[present.index].to_numpy(), "mode": "markers"}
        trace["hovertext"] = list(map(plain, present.index))
        return style.figure([trace | points], 260, xaxis=across, yaxis=along, showlegend=False)
    values = sorted(present.value_counts().index[:_MAX_GROUPS])
    present = present[present.isin(values)]
    boxes = {"type": "box", "orientation": "h", "boxpoints": "all", "pointpos": 0, "jitter": 0.6}
    boxes |= {"x": eigengene[present.index].to_numpy(), "y": list(map(values.index, present))}
    boxes |= {"hovertext": list(map(plain, present.index)), "hoveron": "points", "fillcolor": style.CLEAR}
    boxes["line"] = {"color": style.GREY, "width": 1}
    labels = ["<br>".join(map(plain, textwrap.wrap(str(each), 20, max_lines=2))) for each in values]
    down = _ticks(labels) | {"ticktext": labels, "autorange": "reversed"}
    return style.figure([boxes | points], 90 + 42 * len(values), xaxis=along, yaxis=down, showlegend=False)
