"""Lesson 5: a figure for each stage of ACLIME."""

from string import ascii_uppercase

import numpy as np
import plotly.graph_objects as go

from robcov.estimators.arrays import Floats, Mask
from robcov.lessons.steps import COLUMN, LAMS, N_GENES, Steps
from robcov.plots.lessons.projector import FAINT, RIGHT, WRONG, curve, for_projector, panels
from robcov.plots.style import GREY

GENES = list(ascii_uppercase[:N_GENES])
_SIGNED = [(0, "#C264A8"), (0.5, "rgba(138, 143, 152, 0.1)"), (1, "#0CA678")]


def pilot_figure(steps: Steps) -> go.Figure:
    figure = panels("True correlations", "Sample correlations", "Huber pilot", gap=0.05)
    for column, matrix in enumerate((steps.model.covariance, steps.sample, steps.source.pilot), 1):
        _add_matrix(figure, matrix, column)
    return _scaled(figure, 1.0)


def projection_figure(steps: Steps) -> go.Figure:
    pilot, projected = steps.source.pilot, steps.source.matrix
    distance = steps.projection_distance
    moved = f"No entry moves by more than {distance:.3f}" if distance else "This pilot needs no change"
    figure = panels("The five smallest eigenvalues", moved)
    for name, matrix, colour in (("Pilot", pilot, WRONG), ("Projected", projected, RIGHT)):
        figure.add_bar(
            x=np.arange(1, 6),
            y=np.linalg.eigvalsh(matrix)[:5],
            name=name,
            marker_color=colour,
            texttemplate="%{y:.2f}",
            textposition="outside",
            cliponaxis=False,
        )
    figure.update_layout(xaxis_dtick=1, yaxis={"zerolinecolor": GREY, "zerolinewidth": 2})
    _add_matrix(figure, projected - pilot, 2)
    return _scaled(figure, distance or 1.0)


def first_stage_figure(steps: Steps) -> go.Figure:
    figure = panels("The diagonal of the precision matrix")
    truth = steps.model.precision.diagonal()
    figure.add_bar(x=GENES, y=steps.path.first_stage, name="First stage", marker_color=RIGHT)
    figure.add_bar(x=GENES, y=truth, name="Truth", marker_color=FAINT)
    figure.update_xaxes(title="Gene")
    return for_projector(figure)


def column_figure(steps: Steps, lam: float) -> go.Figure:
    gene, chosen = GENES[COLUMN], steps.path.second_stage(lam)[:, COLUMN]
    figure = panels(f"Column {gene} as λ falls", f"Column {gene} at λ = {lam:g}", widths=(3, 2), gap=0.08)
    kinds = np.where(steps.model.adjacency[COLUMN], "Its true neighbours", "Other genes").astype(object)
    kinds[COLUMN] = f"{gene} itself"
    colours = {f"{gene} itself": GREY, "Its true neighbours": RIGHT, "Other genes": WRONG}
    for kind, colour in colours.items():
        for index, u in enumerate(np.flatnonzero(kinds == kind)):
            width = 2 if colour == WRONG else 4
            figure.add_trace(curve(LAMS, steps.column_path[:, u], "" if index else kind, colour, width=width))
    figure.add_vline(lam, line={"color": GREY, "dash": "dot", "width": 3}, col=1)
    figure.add_bar(
        x=GENES, y=chosen, marker_color=[colours[kind] for kind in kinds], showlegend=False, row=1, col=2
    )
    figure.update_layout(
        xaxis={"title": "λ", "autorange": "reversed"},
        yaxis_title="Entry",
        xaxis2={"title": "Gene", "dtick": 1, "tickangle": 0},
    )
    return for_projector(figure)


def symmetrisation_figure(steps: Steps, lam: float) -> go.Figure:
    """Off the diagonal only, which would otherwise take the whole colour scale."""
    off_diagonal = 1 - np.eye(N_GENES)
    columns, final = (off_diagonal * m for m in (steps.path.second_stage(lam), steps.path.precision(lam)))
    dropped = (columns != 0) & (final == 0)
    figure = panels(
        f"The columns: {dropped.sum()} unmatched",
        f"Symmetrised: {np.count_nonzero(final) // 2} edges",
        "Truth",
        gap=0.05,
    )
    truth = np.where(steps.model.adjacency, steps.model.precision, 0)
    for column, matrix in enumerate((columns, final, truth), 1):
        _add_matrix(figure, matrix, column)
    _mark(figure, dropped, "Unmatched, so dropped", "x-thin", WRONG, 1)
    _mark(figure, final != 0, "Chosen by both columns", "circle-open", RIGHT, 2)
    return _scaled(figure, float(np.abs(columns).max()) or 1.0)


def _mark(figure: go.Figure, cells: Mask, name: str, symbol: str, colour: str, column: int) -> None:
    y, x = np.nonzero(cells)
    marker = {"symbol": symbol, "size": 11, "color": colour, "line": {"color": colour, "width": 2.5}}
    figure.add_scatter(
        x=x, y=y, name=name, mode="markers", marker=marker, hoverinfo="skip", row=1, col=column
    )


def _add_matrix(figure: go.Figure, matrix: Floats, column: int) -> None:
    hover = "%{z:.3f}<extra></extra>"
    figure.add_heatmap(
        z=matrix, coloraxis="coloraxis", xgap=1, ygap=1, hovertemplate=hover, row=1, col=column
    )
    ticks = {"tickvals": np.arange(N_GENES), "ticktext": GENES, "showgrid": False, "zeroline": False}
    ends = [-0.5, N_GENES - 0.5]
    figure.update_xaxes(ticks, range=ends, tickangle=0, constrain="domain", col=column)
    anchor = f"x{column}" if column > 1 else "x"
    figure.update_yaxes(
        ticks, range=ends[::-1], scaleanchor=anchor, constrain="domain", constraintoward="top", col=column
    )


def _scaled(figure: go.Figure, limit: float) -> go.Figure:
    bar = {"thickness": 14, "nticks": 5, "outlinewidth": 0, "len": 0.8, "y": 1, "yanchor": "top"}
    figure.update_layout(coloraxis={"colorscale": _SIGNED, "cmin": -limit, "cmax": limit, "colorbar": bar})
    return for_projector(figure)
