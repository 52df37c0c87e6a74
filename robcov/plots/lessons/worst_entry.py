"""Lesson 3: the worst entry's error against √(log p / n)."""

import plotly.graph_objects as go

from robcov.lessons.worst_entry import GENE_COUNTS, WorstEntries
from robcov.plots.lessons.projector import curve, for_projector, method_curve
from robcov.plots.style import GREY


def worst_entry_figure(result: WorstEntries) -> go.Figure:
    rates = result.rates
    figure = go.Figure([method_curve(pilot, rates, errors) for pilot, errors in result.errors.items()])
    ends = rates[[0, -1]] * [0.94, 1.03]
    figure.add_trace(curve(ends, result.slope * ends, f"{result.slope:.1f} √(log p / n)", GREY, "dash"))
    ticks = [f"{rate:.2f}<br>{p} genes" for rate, p in zip(rates, GENE_COUNTS, strict=True)]
    figure.update_xaxes(title="√(log p / n)", tickvals=rates, ticktext=ticks)
    figure.update_yaxes(title="Error of the worst entry", rangemode="tozero")
    return for_projector(figure)
