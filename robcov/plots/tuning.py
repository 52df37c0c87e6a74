"""Figures of the tuning: counts along the path, the held-out loss, and the map over λ and K."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from robcov.estimators import catalogue
from robcov.estimators.aclime.cross_validation import Curve
from robcov.estimators.network import Network
from robcov.networks.tuning import TuningMap
from robcov.plots import style
from robcov.plots.style import Figure

_PENALTY = "Penalty λ"
_RING = {"symbol": "circle-open", "size": 15, "line": {"width": 2.5}}


def path_figure(curves: Mapping[str, pd.DataFrame], current: Sequence[Network]) -> Figure:
    """Each method's counts as λ falls, with a dot at its current network. The first method is dotted."""
    traces: list[dict[str, Any]] = []
    for network, dash, symbol in zip(current, ("dot", "solid"), ("circle", "diamond"), strict=False):
        curve, within = curves[network.method], int(network.within.sum())
        for kind, colour, count in (
            ("within", style.WITHIN, within),
            ("between", style.BETWEEN, len(network) - within),
        ):
            name = f"{catalogue.title(network.method)}, {kind}"
            common = {"name": name, "hovertemplate": f"λ = %{{x:.2f}}: %{{y}}<br>{name}<extra></extra>"}
            line = {"color": colour, "dash": dash, "width": 2.4 if kind == "within" else 1.3, "shape": "hv"}
            points = {"x": curve["lam"].to_numpy().round(4), "y": curve[kind].to_numpy()}
            traces.append(common | points | {"mode": "lines", "line": line})
            marker = {"color": colour, "size": 12, "symbol": symbol, "line": {"color": "white", "width": 1.5}}
            here = {"x": [network.lam], "y": [count]}
            traces.append(common | here | {"mode": "markers", "marker": marker, "showlegend": False})
    up = style.axis("Connections", rangemode="tozero")
    return style.figure(traces, 310, xaxis=style.axis(_PENALTY), yaxis=up, meta={"frame": "path"})


def loss_figure(curve: Curve, lam: float | None) -> Figure:
    """The held-out loss at each δ, a band of one standard error at the best δ, and a line at `lam`."""
    traces: list[dict[str, Any]] = []
    for delta, dash in zip(np.unique(curve.deltas), style.METHOD_DASHES, strict=False):
        chosen = curve.deltas == delta
        lams, losses, errors = curve.lams[chosen], curve.losses[chosen], curve.standard_errors[chosen]
        best = delta == curve.best_delta
        if best:
            band = {"x": np.r_[lams, lams[::-1]], "y": np.r_[losses + errors, (losses - errors)[::-1]]}
            hidden = {"mode": "none", "hoverinfo": "skip", "showlegend": False}
            traces.append(band | hidden | {"fill": "toself", "fillcolor": style.GRID})
        line = {"color": style.METHOD_COLOURS[1] if best else style.GREY, "dash": dash}
        traces.append({"x": lams, "y": losses, "name": f"δ = {delta:g}", "mode": "lines", "line": line})
    ring = _RING | {"color": style.HIGHLIGHT}
    traces.append(
        {"x": [curve.best_lam], "y": [curve.losses.min()], "name": "Best", "mode": "markers", "marker": ring}
    )
    now = {"type": "line", "x0": lam, "x1": lam, "y0": 0, "y1": 1, "yref": "paper"}
    shapes = (
        [now | {"line": {"color": style.GREY, "width": 1}, "name": "Now", "showlegend": True}] if lam else []
    )
    return style.figure(
        traces, 270, xaxis=style.axis(_PENALTY), yaxis=style.axis("Held-out loss"), shapes=shapes
    )


def map_figure(
    grid: TuningMap, measure: Literal["within_share", "agreement"], lam: float | None, k: float
) -> Figure:
    """One share over λ and K, with the cell nearest (`lam`, `k`) framed. `customdata` is (λ, K)."""
    shares = getattr(grid, measure)
    colour = style.WITHIN if measure == "within_share" else style.METHOD_COLOURS[1]
    rows, columns = np.indices(shares.shape).reshape(2, -1)
    heat = {
        "type": "heatmap",
        "z": [[None if np.isnan(share) else share for share in row] for row in shares.tolist()],
        "colorscale": [[0, style.translucent(colour, 0.04)], [1, style.translucent(colour, 0.8)]],
        **{"xgap": 2, "ygap": 2, "showscale": False, "hoverinfo": "skip"},
    }
    cells = {
        **{"name": "cells", "x": columns, "y": rows, "mode": "markers+text"},
        "marker": {"size": 24, "color": style.CLEAR},
        "text": ["" if np.isnan(share) else f"{share * 100:.0f}" for share in shares.ravel()],
        "customdata": np.column_stack([grid.lams[columns], grid.ks[rows]]),
        "hovertext": [f"{count:,.0f} Huber connections" for count in grid.edges.ravel()],
        "hovertemplate": "λ = %{customdata[0]}, K = %{customdata[1]}<br>%{hovertext}<extra></extra>",
    }
    shapes = []
    if lam and 0.9 * grid.lams[0] <= lam <= 1.1 * grid.lams[-1]:
        x, y = (
            int(np.abs(np.log(stops / value)).argmin()) for stops, value in ((grid.lams, lam), (grid.ks, k))
        )
        box = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
        shapes.append(box | {"type": "rect", "line": {"color": style.HIGHLIGHT, "width": 3}})
    return style.figure(
        [heat, cells],
        300,
        margin={"l": 10, "r": 32, "t": 4, "b": 10},  # the toolbar stands clear of the cells
        xaxis=_steps(_PENALTY, grid.lams.tolist()),
        yaxis=_steps("Huber constant K", grid.ks.tolist()),
        shapes=shapes,
        showlegend=False,
    )


def _steps(title: str, stops: list[float]) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(stops))), "ticktext": [f"{stop:g}" for stop in stops]}
    return style.axis(title, range=[-0.55, len(stops) - 0.45], showgrid=False, fixedrange=True, **ticks)
