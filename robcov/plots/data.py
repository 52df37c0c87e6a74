"""Figures of the data themselves: samples' distributions, principal components and genes' tails."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import pandas as pd

from robcov.estimators.factors import HiddenFactors
from robcov.messages import brief
from robcov.plots.style import (
    GREY,
    HIGHLIGHT,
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

_MAX_GROUPS, _MAX_BARS = 20, 40
_MAX_LABEL = 20  # characters in a legend; the hover has the whole name


def _names(names: pd.Index) -> list[str]:
    return [plain(name) for name in names]


def distributions_figure(quantiles: pd.DataFrame, bad: Sequence[str] = ()) -> Figure:
    """A box for each sample, from its five quantiles."""

    def boxes(rows: pd.DataFrame, name: str, colour: str, width: int) -> dict[str, Any]:
        parts = zip(
            ("lowerfence", "q1", "median", "q3", "upperfence"), rows.to_numpy().T.tolist(), strict=True
        )
        line = {"color": colour, "width": width}
        return {"type": "box", "name": name, "x": _names(rows.index), "line": line, **dict(parts)}

    is_bad = quantiles.index.isin(bad)
    traces = [boxes(quantiles[~is_bad], "Good", PATHWAY_COLOURS[0], 1)]
    traces += [boxes(quantiles[is_bad], "Bad", HIGHLIGHT, 2)] * bool(bad)
    samples = axis(
        "Samples", type="category", showticklabels=len(quantiles) <= 40, categoryarray=_names(quantiles.index)
    )
    return figure(traces, 280, xaxis=samples, yaxis=axis("Expression (log scale)"))


def factors_figure(factors: HiddenFactors) -> Figure:
    """Each factor's share of the other genes' variance, and what damping leaves of it."""
    shares = factors.variances[:_MAX_BARS]
    bars = {"type": "bar", "x": list(range(1, len(shares) + 1)), "hovertemplate": "%{y:.1%}"}
    left = {"y": [factors.ceiling] * len(shares), "name": "Left in", "marker": {"color": GREY}}
    removed = {"y": (shares - factors.ceiling).tolist(), "name": "Removed"}
    removed["marker"] = {"color": PATHWAY_COLOURS[0]}
    numbers = axis(
        "Factor", tick0=1, dtick=1 if len(shares) <= 12 else 4, range=[0.4, max(len(shares), 8) + 0.6]
    )
    return figure(
        [bars | left, bars | removed],
        220,
        barmode="stack",
        xaxis=numbers,
        yaxis=axis("Variance", tickformat=".0%"),
    )


def components_figure(components: Components, characteristic: pd.Series | None) -> Figure:
    scores = components.scores

    def points(rows: pd.DataFrame, name: str, **marker: Any) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "markers",
            "x": rows["PC1"].tolist(),
            "y": rows["PC2"].tolist(),
            "name": plain(_shortened(name)),
            "marker": {"size": 8, "opacity": 0.85, **marker},
            "text": _names(rows.index),
            "hovertemplate": f"%{{text}}<br>{plain(brief(name))}<extra></extra>",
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
    legend = {
        "orientation": "h",
        "x": 0,
        "y": 0,
        "yref": "container",
        "yanchor": "bottom",
        "itemsizing": "constant",
    }
    is_keyed = 1 < len(traces) <= len(PATHWAY_COLOURS)  # a longer legend would squeeze the plot
    return figure(traces, 400, xaxis=first, yaxis=second, legend=legend, showlegend=is_keyed)


def _shortened(label: str) -> str:
    """Long labels tend to differ at one end or the other."""
    label, half = " ".join(label.split()), _MAX_LABEL // 2
    return label if len(label) <= _MAX_LABEL else f"{label[:half]}…{label[1 - half :]}"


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
        [ranked | genes, ranked | normal], 400, xaxis=axis("Genes, heaviest tails first"), yaxis=kurtosis
    )
