"""Lesson 7: the spoilt arrays among the others, and the edges that each method keeps."""

import numpy as np
import plotly.graph_objects as go

from robcov.lessons.spoilt_study import SpoiltStudy
from robcov.plots.lessons.projector import WRONG, for_projector, method_bars, panels
from robcov.plots.style import GREY


def spoilt_study_figure(result: SpoiltStudy) -> go.Figure:
    most = max(result.before.values())
    figure = panels(f"The study's {len(result.spoilt)} arrays", f"Edges kept, of each method's {most}")
    arrays = np.arange(1, len(result.spoilt) + 1)
    for name, chosen, marker in (
        ("Untouched", ~result.spoilt, {"color": GREY, "size": 7}),
        ("Spoilt", result.spoilt, {"color": WRONG, "size": 16, "symbol": "x"}),
    ):
        figure.add_scatter(
            x=arrays[chosen], y=result.distances[chosen], name=name, mode="markers", marker=marker
        )
    figure.add_trace(method_bars(result.kept, "%{x}"), 1, 2)
    figure.update_layout(
        showlegend=True,
        xaxis_title="Array",
        yaxis={"title": "Distance from the median array", "rangemode": "tozero"},
        xaxis2={"title": "Edges", "range": [0, 1.12 * most]},
        yaxis2={"autorange": "reversed", "showgrid": False},
    )
    return for_projector(figure)
