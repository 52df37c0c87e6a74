"""Close-ups of one edge and of one gene."""

import numpy as np
import pandas as pd

from robcov.networks.genes.details import Pair
from robcov.plots import style
from robcov.plots.style import Figure, plain

_NAMED = 6  # clipped samples named in the picture itself
_HEIGHT = 240


def pair_figure(pair: Pair) -> Figure:
    """The two genes' values, with the samples that the Huber pilot clips crossed and the worst named."""
    values, names = pair.expression.to_numpy(), np.array([plain(name) for name in pair.expression.index])
    looks = (
        ("Counted in full", ~pair.clipped, {"color": style.GREY, "size": 6, "opacity": 0.65}),
        ("Clipped by Huber", pair.clipped, {"color": style.METHOD_COLOURS[0], "size": 9, "symbol": "x"}),
    )
    traces = [
        {"x": values[chosen, 0], "y": values[chosen, 1], "hovertext": names[chosen], "hoverinfo": "text"}
        | {"name": name, "mode": "markers", "marker": marker}
        for name, chosen, marker in looks
    ]
    scaled = (values - values.min(axis=0)) / np.ptp(values, axis=0)
    named: list[int] = []
    for sample in np.argsort(-pair.excess)[: pair.clipped.sum()]:
        if len(named) < _NAMED and (np.abs(scaled[named] - scaled[sample]) > [0.4, 0.08]).any(axis=1).all():
            named.append(sample)
    traces.append(
        {"x": values[named, 0], "y": values[named, 1], "text": [f" {name} " for name in names[named]]}
        | {"textposition": ["middle left" if x > 0.5 else "middle right" for x in scaled[named, 0]]}
        | {"mode": "markers+text", "marker": {"color": style.CLEAR}, "showlegend": False, "hoverinfo": "skip"}
    )
    across, up = (style.axis(plain(gene)) for gene in pair.expression.columns)
    return style.figure(traces, _HEIGHT, xaxis=across, yaxis=up, showlegend=True)


def gene_figure(expression: pd.Series) -> Figure:
    """A histogram, and beneath it one tick a sample, which names it."""
    counts, bounds = np.histogram(expression, bins=min(30, max(5, len(expression) // 4)))
    bars = {"type": "bar", "x": (bounds[1:] + bounds[:-1]) / 2, "y": counts, "hoverinfo": "y"}
    ticks = {
        "x": expression.to_numpy(),
        "y": np.full(len(expression), -0.06 * counts.max()),
        "mode": "markers",
        "marker": {"symbol": "line-ns-open", "color": style.GREY, "size": 9},
        "hovertext": [plain(name) for name in expression.index],
        "hoverinfo": "text",
    }
    return style.figure(
        [bars | {"marker": {"color": style.PATHWAY_COLOURS[0]}}, ticks],
        _HEIGHT - 50,
        margin={"l": 10, "r": 10, "t": 5, "b": 10},
        xaxis=style.axis(f"Expression of {plain(expression.name)}"),
        yaxis=style.axis("Samples"),
        showlegend=False,
        bargap=0.08,
    )
