"""Figures of the evidence."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from robcov.estimators.arrays import Floats
from robcov.networks.evidence.confirmation import CONFIRMED, CONTRADICTED, INCONCLUSIVE, Confirmation
from robcov.plots import style
from robcov.plots.networks.labels import shortened
from robcov.plots.style import Figure, axis, plain

SAMPLES_SHOWN = 15
OUTCOME_LOOKS = {
    CONFIRMED: (style.METHOD_COLOURS[1], "circle"),
    CONTRADICTED: (style.METHOD_COLOURS[0], "x"),
    INCONCLUSIVE: (style.GREY, "circle-open"),
}
_SHARE = {"range": [0, 1.03], "tickformat": ".0%"}


def _curve(index: int, name: str) -> dict[str, Any]:
    look = index % len(style.METHOD_COLOURS)
    line = {"color": style.METHOD_COLOURS[look], "dash": style.METHOD_DASHES[look], "width": 2.5}
    return {"name": name, "mode": "lines", "line": line}


def frequency_figure(frequencies: Mapping[str, Floats]) -> Figure:
    """Each method's edges, from the most often selected to the least."""
    traces = [
        _curve(index, title) | {"x": np.arange(1, len(values) + 1), "y": np.sort(values[values >= 0])[::-1]}
        for index, (title, values) in enumerate(frequencies.items())
    ]
    across, up = axis("Connections, most repeatable first"), axis("Halves that find it", **_SHARE)
    return style.figure(traces, 460, xaxis=across, yaxis=up, showlegend=True)


def share_figure(curves: Mapping[str, pd.DataFrame]) -> Figure:
    """The share of edges within pathways over the number of edges, on each method's band of chance."""
    bands, lines = [], []
    for index, (title, curve) in enumerate(curves.items()):
        edges = curve["edges"].to_numpy()
        low, high, observed = (curve[name].to_numpy() / edges for name in ("low", "high", "observed"))
        outline = {"x": np.r_[edges, edges[::-1]], "y": np.r_[high, low[::-1]], "mode": "none"}
        look = {"fill": "toself", "fillcolor": style.translucent(style.GREY, 0.3 / len(curves))}
        bands.append(
            outline | look | {"name": "95% of shuffles", "hoverinfo": "skip", "showlegend": not index}
        )
        hover = {
            "customdata": curve["p_value"].to_numpy(),
            "hovertemplate": "%{y:.0%} of %{x}, p = %{customdata}",
        }
        lines.append(_curve(index, title) | hover | {"x": edges, "y": observed, "mode": "lines+markers"})
    across, up = axis("Number of connections"), axis("Within a pathway", **_SHARE)
    return style.figure(bands + lines, 460, xaxis=across, yaxis=up)


def discount_figure(ranking: pd.DataFrame) -> Figure:
    """The most discounted samples, beside the median one."""
    top, median = ranking.head(SAMPLES_SHOWN), float(ranking["discount"].median())
    bars = {"type": "bar", "orientation": "h", "x": top["discount"].to_numpy(), "hoverinfo": "x"}
    line = {"type": "line", "x0": median, "x1": median, "y0": 0, "y1": 1, "yref": "paper"}
    names = {"tickvals": list(range(len(top))), "ticktext": [plain(name) for name in top["sample"]]}
    return style.figure(
        [bars | {"marker": {"color": style.METHOD_COLOURS[1]}}],
        500,
        xaxis=axis("Discount (dotted: median)", **_SHARE),
        yaxis=axis("", autorange="reversed", showgrid=False, **names),
        shapes=[line | {"line": {"color": style.GREY, "dash": "dot"}}],
        margin={"l": 10, "r": 10, "t": 0, "b": 10},
    )


def effects_figure(confirmation: Confirmation, first: str) -> Figure:
    """Each edge's partial correlation in the second cohort, over that in the first."""
    edges, traces = confirmation.edges, []
    for outcome, (colour, symbol) in reversed(OUTCOME_LOOKS.items()):
        rows = edges[edges["replication"] == outcome]
        traces.append(
            {"x": rows["partial_correlation"].to_numpy(), "y": rows["second_partial_correlation"].to_numpy()}
            | {"name": f"{outcome} ({len(rows):,})", "mode": "markers", "hoverinfo": "text"}
            | {"hovertext": [plain(name) for name in rows["gene_a"] + " – " + rows["gene_b"]]}
            | {"marker": {"color": colour, "symbol": symbol, "size": 8}}
        )
    scale = {"range": [-1, 1], "zeroline": True, "zerolinecolor": style.GREY, "dtick": 0.5}
    across, up = (
        axis(f"Partial r in {plain(shortened(name, 24))}", **scale) for name in (first, confirmation.cohort)
    )
    equal = {"type": "line", "x0": -1, "x1": 1, "y0": -1, "y1": 1, "layer": "below"}
    line = {"line": {"color": style.GREY, "dash": "dot", "width": 1}}
    return style.figure(traces, 420, xaxis=across, yaxis=up, shapes=[equal | line], showlegend=True)
