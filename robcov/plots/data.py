"""Figures of the data themselves: samples' distributions, principal components and genes' tails."""

from html import escape
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from robcov.studies.adjustment import quantity
from robcov.studies.overview import Components, Tails
from robcov.studies.wording import brief

_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8C8C8C")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star")
_MAX_GROUPS = 21


def _text(name: object) -> str:
    return escape(brief(name), quote=False)


def _figure(traces: list, x_title: str, y_title: str, height: int = 360) -> go.Figure:
    layout = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "xaxis": {"title": x_title, "zeroline": False},
        "yaxis": {"title": y_title, "zeroline": False},
    }
    return go.Figure(traces, layout)


def distributions_figure(quantiles: pd.DataFrame) -> go.Figure:
    """A box for each sample, from its five quantiles."""
    low, lower, middle, upper, high = quantiles.to_numpy().T
    boxes = go.Box(
        x=[_text(name) for name in quantiles.index],
        lowerfence=low,
        q1=lower,
        median=middle,
        q3=upper,
        upperfence=high,
        line={"color": _COLOURS[0], "width": 1},
    )
    figure = _figure([boxes], "Samples", "Expression (log scale)", height=280)
    return figure.update_xaxes(type="category", showticklabels=len(quantiles) <= 40)


def components_figure(components: Components, characteristic: pd.Series | None) -> go.Figure:
    scores = components.scores

    def points(rows: pd.DataFrame, name: str, **marker: object) -> go.Scatter:
        return go.Scatter(
            x=rows["PC1"],
            y=rows["PC2"],
            name=name,
            mode="markers",
            marker={"size": 8, "opacity": 0.85, **marker},
            text=[_text(sample) for sample in rows.index],
            hovertemplate="%{text}",
        )

    if characteristic is None:
        traces = [points(scores, "", color=_COLOURS[0])]
    elif (numbers := quantity(characteristic)) is not None:
        traces = [points(scores, "", color=numbers, colorscale="Viridis", showscale=True)]
    else:
        labels = characteristic.astype(object).fillna("(not given)")
        labels = labels.where(labels.isin(labels.value_counts().index[:_MAX_GROUPS]), "(others)")
        styles = zip(scores.groupby(labels), cycle(_COLOURS), cycle(_SYMBOLS))
        traces = [
            points(rows, _text(label), color=colour, symbol=symbol)
            for (label, rows), colour, symbol in styles
        ]
    titles = [f"Component {at} ({share:.0%} of variance)" for at, share in enumerate(components.shares, 1)]
    return _figure(traces, titles[0], titles[1])


def tails_figure(tails: Tails) -> go.Figure:
    ranks = np.arange(1, len(tails.kurtosis) + 1)
    genes = go.Scatter(
        x=ranks,
        y=tails.kurtosis,
        name="This study",
        mode="markers",
        marker={"color": _COLOURS[5], "size": 6},
        text=[_text(gene) for gene in tails.kurtosis.index],
        hovertemplate="%{text}: %{y:.1f}<extra></extra>",
    )
    line = {"color": _COLOURS[6], "dash": "dash"}
    normal = go.Scatter(
        x=ranks, y=tails.normal, name="Normal data", mode="lines", line=line, hoverinfo="skip"
    )
    figure = _figure([genes, normal], "Genes, heaviest tails first", "Kurtosis (3 for a normal distribution)")
    figure.update_yaxes(type="log", tickvals=[1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000])
    return figure.update_layout(legend={"x": 1, "xanchor": "right", "y": 1})
