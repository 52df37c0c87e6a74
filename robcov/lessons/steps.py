"""Lesson 5: every stage of ACLIME on a dozen genes, and the same programs solved by cvxpy."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from string import ascii_uppercase

import numpy as np
import plotly.graph_objects as go

from robcov import progress
from robcov.estimators.aclime.fit import AclimeFit
from robcov.estimators.aclime.path import ACLIMEPath
from robcov.estimators.arrays import Floats, Mask
from robcov.estimators.observations import Observations
from robcov.estimators.pilots.named import AclimeInput, aclime_input, make_pilot
from robcov.lessons.chain import chain_model
from robcov.lessons.lesson import Control, Finding, Lesson, Slide, stops
from robcov.lessons.projector import FAINT, RIGHT, WRONG, curve, for_projector, panels
from robcov.plots.style import GREY
from robcov.simulation import Model, contaminate_cells, draw, max_error

N_GENES = 12
N_SAMPLES = 40
LINK = 0.8
BAD_CELLS = 0.04
HUBER_K = 0.25
COLUMN = 5  # the gene whose path is drawn
LAMS = np.arange(25, 101) / 50
MAX_LAM = 1.5  # much above this, no edge is left to look at
DEFAULT_LAM = 1.0


@dataclass(frozen=True, eq=False)
class Steps:
    """`column_path` holds column `COLUMN` of (8), with a row for each of `LAMS`."""

    model: Model
    sample: Floats
    source: AclimeInput
    path: ACLIMEPath
    column_path: Floats

    @property
    def projection_distance(self) -> float:
        return max_error(self.source.matrix, self.source.pilot)


def steps(*, seed: int = 0) -> Steps:
    model = chain_model((LINK,) * (N_GENES - 1))
    X = contaminate_cells(draw(model, N_SAMPLES, seed=[seed, 0]), BAD_CELLS, [seed, 1]).values
    fit = AclimeFit(Observations(X), make_pilot("huber", k=HUBER_K))
    source, path = fit.source, fit.path
    column_path = np.array([path.second_stage(lam)[:, COLUMN] for lam in LAMS])
    return Steps(model, aclime_input("sample", X).pilot, source, path, column_path)


@dataclass(frozen=True)
class Agreement:
    """The least distance of (5) by each solver, and the largest differences in (6)-(7) and in (8)-(9)."""

    our_distance: float
    their_distance: float
    first_stage: float
    precision: float

    @property
    def holds(self) -> bool:
        """(5) is certified to 1% of its distance; the linear programs are exact."""
        projected_alike = abs(self.our_distance - self.their_distance) <= 0.01 * self.our_distance + 1e-5
        return projected_alike and max(self.first_stage, self.precision) < 1e-6


def check_with_cvxpy(ours: Steps, lam: float) -> Agreement:
    """(5) has many solutions, so its distances are compared, and both solvers go on from our matrix."""
    progress.report("Solving the programs in cvxpy")
    from robcov.estimators.aclime import reference

    pilot, sigma, delta = ours.source.pilot, ours.source.matrix, ours.path.delta
    diagonal = np.array([reference.first_stage(sigma, N_SAMPLES, delta, v) for v in range(N_GENES)])
    precision = reference.aclime_as_printed(sigma, N_SAMPLES, lam=lam, delta=delta)
    return Agreement(
        our_distance=ours.projection_distance,
        their_distance=max_error(reference.projection_as_printed(pilot, 1 / N_SAMPLES), pilot),
        first_stage=max_error(ours.path.first_stage, diagonal),
        precision=max_error(ours.path.precision(lam), precision),
    )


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
    figure.update_layout(meta={"narrow": {"font": {"size": 10}}})  # the bars' labels must not touch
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


@dataclass(frozen=True)
class Stage:
    figure: Callable[[Steps, float], go.Figure]
    notice: str
    formula: str
    uses_lam: bool = False


STAGES = {
    "Pilot": Stage(
        lambda result, _: pilot_figure(result),
        f"""A chain of {N_GENES} genes is measured on {N_SAMPLES} arrays, and {BAD_CELLS:.0%} of the values
        are wild. They wash out the sample correlations. The Huber pilot estimates each entry on its own,
        clips the wild products, and keeps the band.""",
        r"$\tilde\sigma_{uv}$ solves $\sum_i \psi_H(X_{iu} X_{iv} - \sigma) = 0$, which is (10), on "
        rf"standardised data, with $H = {HUBER_K} \sqrt{{n / \log p}}$.",
    ),
    "Projection": Stage(
        lambda result, _: projection_figure(result),
        """Entries estimated one by one need not fit together: a negative eigenvalue claims that some sum of
        genes has a negative variance. The projection lifts it while moving the worst entry as little as
        possible, so the pilot keeps its accuracy.""",
        r"$\tilde\Sigma^+ = \arg\min_{\Sigma \succeq \varepsilon I} \|\Sigma - \tilde\Sigma\|_{\max}$, which "
        r"is (5), with $\varepsilon = 1 / n$.",
    ),
    "First stage": Stage(
        lambda result, _: first_stage_figure(result),
        """The noise in a column depends on its diagonal entry, which is unknown. A first linear program for
        each gene gives a rough value, shrunk well below the truth. It serves only to set that column's
        tolerance in the next step, which is what makes ACLIME adaptive.""",
        r"Minimise $\|\omega\|_1$ subject to $\|\tilde\Sigma^+ \omega - e_v\|_\infty \le \delta "
        r"\sqrt{\log p / n} \, \max_u \tilde\sigma^+_{uu} \, \omega_v$ and $\omega_v > 0$, which is (6), "
        r"with $\delta = 2$. Then (7) keeps $\check\omega_{vv} = \omega_v$, unless the variance is huge.",
    ),
    "One column": Stage(
        column_figure,
        """Each column is the smallest vector that inverts the pilot to within a tolerance set by λ. As λ
        falls, genes enter one by one: true neighbours, but also mere correlates. The path is made of
        straight pieces, so robcov follows it once and looks up any λ.""",
        r"Minimise $\|\omega\|_1$ subject to $|(\tilde\Sigma^+ \omega - e_v)_u| \le \lambda "
        r"\sqrt{\tilde\sigma^+_{uu} \check\omega_{vv} \log p / n}$ for every gene $u$, which is (8).",
        uses_lam=True,
    ),
    "Symmetrise": Stage(
        symmetrisation_figure,
        """The columns were solved apart, so one gene may choose another that does not choose it. Of two
        mirrored entries the smaller is kept, and an edge survives only if both genes want it. With so few
        arrays, some of the survivors are still false.""",
        r"$\tilde\omega_{uv} = \tilde\omega_{vu}$ is whichever of $\check\omega_{uv}$ and "
        r"$\check\omega_{vu}$ is smaller in size, which is (9). The pictures leave out the diagonal.",
        uses_lam=True,
    ),
}


def slide(step: str, lam: float, seed: int) -> Slide:
    stage = STAGES[step]
    return Slide(stage.figure(steps(seed=seed), lam), "This step of ACLIME", stage.notice, stage.formula)


def comparison(_step: str, lam: float, seed: int) -> Finding:
    found = check_with_cvxpy(steps(seed=seed), lam)
    rows = [
        ("Projection (5): distance by robcov", f"{found.our_distance:.5f}"),
        ("Projection (5): distance by cvxpy", f"{found.their_distance:.5f}"),
        ("First stage (6), (7): largest difference", f"{found.first_stage:.0e}"),
        (f"Estimate (8), (9) at λ = {lam:g}: largest difference", f"{found.precision:.0e}"),
    ]
    verdict = "robcov and cvxpy " + ("agree" if found.holds else "differ by more than their tolerances")
    remark = "robcov stops the projection within 1% of the least distance. The later steps are exact."
    return Finding(verdict, ("Program", "Result"), rows, remark)


_CONTROLS = (
    Control("step", "Step", list(STAGES), "Pilot", "buttons", 3),
    Control(
        "penalty",
        "λ",
        stops(0.5, MAX_LAM, 0.05),
        DEFAULT_LAM,
        width=2,
        is_used=lambda step: STAGES[step].uses_lam,
    ),
)
_CHECK = {"Check with cvxpy": comparison} if find_spec("cvxpy") else {}
LESSON = Lesson("How does ACLIME turn data into a network?", _CONTROLS, slide, _CHECK)
