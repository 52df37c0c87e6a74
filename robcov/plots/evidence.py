"""Figures of the evidence. Names come from strangers' files, so each is escaped for Plotly."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from robcov.networks.groups import GroupComparison

# Blue and red are kept for within and between.
COLOURS = ("#D98200", "#009E73", "#B0609A")
DASHES = ("solid", "dash", "dot")
GREY, BAND = "#8A8F98", "rgba(138, 143, 152, 0.2)"
SAMPLES_SHOWN = 15


def _finished(figure: go.Figure, height: int = 300) -> go.Figure:
    legend = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}
    return figure.update_layout(height=height, margin={"l": 0, "r": 10, "t": 30, "b": 0}, legend=legend)


def _line(index: int) -> dict[str, object]:
    return {"color": COLOURS[index % len(COLOURS)], "dash": DASHES[index % len(DASHES)], "width": 2.5}


def frequency_figure(frequencies: Mapping[str, np.ndarray]) -> go.Figure:
    """Each method's edges, from the most often selected to the least."""
    figure = go.Figure()
    for index, (method, values) in enumerate(frequencies.items()):
        ranks = np.arange(1, len(values) + 1)
        figure.add_scatter(x=ranks, y=np.sort(values)[::-1], name=method, line=_line(index), mode="lines")
    figure.update_xaxes(title="Connections, most repeatable first", rangemode="tozero")
    figure.update_yaxes(title="Halves that find it", range=[0, 1.03], tickformat=".0%")
    return _finished(figure.update_layout(showlegend=True))


def share_figure(curves: Mapping[str, pd.DataFrame]) -> go.Figure:
    """The share of edges within pathways over the number of edges, on each method's band of chance."""
    figure = go.Figure()
    for index, (method, curve) in enumerate(curves.items()):
        edges = curve["edges"]
        figure.add_scatter(
            x=np.r_[edges, edges[::-1]],
            y=np.r_[curve["high"] / edges, (curve["low"] / edges)[::-1]],
            name="95% of shuffles",
            mode="none",
            fill="toself",
            fillcolor=BAND,
            hoverinfo="skip",
            showlegend=not index,
        )
        figure.add_scatter(
            x=edges,
            y=curve["observed"] / edges,
            name=method,
            line=_line(index),
            customdata=curve["p_value"],
            hovertemplate="%{y:.0%} of %{x}, p = %{customdata:.2g}",
        )
    figure.update_xaxes(title="Number of connections")
    figure.update_yaxes(title="Within a pathway", range=[0, 1.03], tickformat=".0%")
    return _finished(figure)


def discount_figure(ranking: pd.DataFrame) -> go.Figure:
    """The most discounted samples, beside the median one."""
    top = ranking.head(SAMPLES_SHOWN)
    figure = go.Figure(go.Bar(x=top["discount"], orientation="h", marker_color=COLOURS[1], hoverinfo="x"))
    figure.add_vline(ranking["discount"].median(), line={"color": GREY, "dash": "dot"})
    figure.update_xaxes(title="Discount (dotted: the median sample)", tickformat=".0%", rangemode="tozero")
    names = [escape(name) for name in top["sample"]]
    figure.update_yaxes(tickvals=list(range(len(top))), ticktext=names, autorange="reversed")
    return _finished(figure, 380)


def groups_figure(comparison: GroupComparison, pathways: Mapping[str, Sequence[str]]) -> go.Figure:
    """Each group's network and their difference, on one layout."""
    first, second = (escape(level) for level in comparison.levels)
    figure = make_subplots(1, 3, subplot_titles=[first, second, "Difference"], horizontal_spacing=0.03)
    places, edges = _rings(pathways), comparison.edges
    kinds = {
        "both": ("in both", {"color": GREY, "width": 1.5}, (1, 2)),
        "first": (f"only in {first}", _line(0) | {"width": 1}, (1, 3)),
        "second": (f"only in {second}", _line(1) | {"width": 1, "dash": "dot"}, (2, 3)),
    }
    for kind, (name, line, panels) in kinds.items():
        for panel in panels:
            trace = _segments(edges[edges["found_in"] == kind], places)
            trace.update(name=name, line=line, legendgroup=kind, showlegend=panel == panels[0])
            figure.add_trace(trace, 1, panel)
    sure = _segments(edges[edges["p_value"] <= 0.05], places)
    figure.add_trace(sure.update(name="differs beyond chance", line={"color": COLOURS[2], "width": 4}), 1, 3)
    hover = [f"{escape(gene)}<br>{escape(pathway)}" for gene, pathway in places["pathway"].items()]
    genes = go.Scatter(x=places["x"], y=places["y"], mode="markers", hovertext=hover, hoverinfo="text")
    for panel in (1, 2, 3):
        figure.add_trace(genes.update(marker={"color": GREY, "size": 4}, showlegend=False), 1, panel)
        figure.update_yaxes(scaleanchor=f"x{panel}".replace("x1", "x"), row=1, col=panel)
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    return _finished(figure, 460).update_layout(legend={"y": 0, "yanchor": "top"})


def _segments(edges: pd.DataFrame, places: pd.DataFrame) -> go.Scatter:
    a, b = (places.loc[edges[end], ["x", "y"]].to_numpy() for end in ("gene_a", "gene_b"))
    x, y = np.stack([a, b, np.full(a.shape, np.nan)], axis=1).reshape(-1, 2).T
    return go.Scatter(x=x, y=y, mode="lines", hoverinfo="skip")


def _rings(pathways: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """A ring of genes for each pathway. A gene that is in several stays in the first."""
    homes = pd.Series({gene: name for name, genes in reversed(list(pathways.items())) for gene in genes})
    ring, rings = pd.factorize(homes)
    members = homes.groupby(homes)
    centres = 1j * np.exp(2j * np.pi * ring / len(rings)) * 1.15 / np.sin(np.pi / max(len(rings), 2))
    points = centres + np.exp(2j * np.pi * (members.cumcount() / members.transform("size")).to_numpy())
    return pd.DataFrame({"x": points.real, "y": points.imag, "pathway": homes})
