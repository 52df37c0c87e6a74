"""Figures of the data themselves: samples' distributions, principal components and genes' tails."""

from itertools import cycle
from typing import Any

import pandas as pd

from robcov.messages import brief
from robcov.plots.style import (
    GREY,
    METHOD_COLOURS,
    PATHWAY_COLOURS,
    PATHWAY_SYMBOLS,
    Figure,
    axis,
    figure,
    plain,
)
from robcov.studies.preparation.adjustment import quantity
from robcov.studies.preparation.overview import Components, Tails

_MAX_GROUPS = 20


def _names(names: pd.Index) -> list[str]:
    return [plain(name) for name in names]


def distributions_figure(quantiles: pd.DataFrame) -> Figure:
    """A box for each sample, from its five quantiles."""
    parts = zip(
        ("lowerfence", "q1", "median", "q3", "upperfence"), quantiles.to_numpy().T.tolist(), strict=True
    )
    line = {"color": PATHWAY_COLOURS[0], "width": 1}
    boxes = {"type": "box", "x": _names(quantiles.index), "line": line, **dict(parts)}
    samples = axis("Samples", type="category", showticklabels=len(quantiles) <= 40)
    return figure([boxes], 280, xaxis=samples, yaxis=axis("Expression (log scale)"))


def components_figure(components: Components, characteristic: pd.Series | None) -> Figure:
    scores = components.scores

    def points(rows: pd.DataFrame, name: str, **marker: Any) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "markers",
            "x": rows["PC1"].tolist(),
            "y": rows["PC2"].tolist(),
            "name": plain(brief(name)),
            "marker": {"size": 8, "opacity": 0.85, **marker},
            "text": _names(rows.index),
            "hovertemplate": "%{text}",
        }

    if characteristic is None:
        traces = [points(scores, "", color=PATHWAY_COLOURS[0])]
    elif (numbers := quantity(characteristic)) is not None:
        traces = [points(scores, "", color=numbers.to_numpy(), colorscale="Viridis", showscale=True)]
    else:
        labels = characteristic.astype(object).fillna("(not given)")
        labels = labels.where(labels.isin(labels.value_counts().index[:_MAX_GROUPS]), "(others)")
        styles = zip(scores.groupby(labels), cycle(PATHWAY_COLOURS), cycle(PATHWAY_SYMBOLS))
        traces = [
            points(rows, label, color=colour, symbol=symbol) for (label, rows), colour, symbol in styles
        ]
    first, second = (
        axis(f"Component {at} ({share:.0%} of variance)") for at, share in enumerate(components.shares, 1)
    )
    return figure(traces, 360, xaxis=first, yaxis=second, legend={"itemsizing": "constant"})


def tails_figure(tails: Tails) -> Figure:
    ranked = {"type": "scatter", "x": list(range(1, len(tails.kurtosis) + 1))}
    genes = {
        "y": tails.kurtosis.tolist(),
        "name": "This study",
        "mode": "markers",
        "marker": {"color": METHOD_COLOURS[0], "size": 6},
        "text": _names(tails.kurtosis.index),
        "hovertemplate": "%{text}: %{y:.1f}<extra></extra>",
    }
    normal = {"y": tails.normal.tolist(), "name": "Normal data", "mode": "lines", "hoverinfo": "skip"}
    normal["line"] = {"color": GREY, "dash": "dash"}
    kurtosis = axis("Kurtosis", type="log", tickvals=[1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000])
    return figure(
        [ranked | genes, ranked | normal], 360, xaxis=axis("Genes, heaviest tails first"), yaxis=kurtosis
    )
