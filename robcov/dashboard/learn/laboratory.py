"""Lesson 6: the laboratory."""

import pandas as pd
import streamlit as st

from robcov.dashboard.learn.frame import ask, explain, picture
from robcov.dashboard.text import small_table
from robcov.lessons import laboratory as lesson
from robcov.plots.lessons.laboratory import laboratory_figure
from robcov.plots.lessons.projector import NAMES
from robcov.simulation import DISTRIBUTIONS
from robcov.simulation.tables import layout

NOTICE = """Each method draws as many edges as the truth has, and its curve shows sparser and denser choices.
With hubs and heavy tails, the sample covariance falls behind Huber, ranks and the stable network. On normal
data it holds its own, and the banded graph is hard for ACLIME on any pilot."""

FORMULA = r"""
**Precision** is true / (true + false), and **recall** is true / (true + missed). A curve runs from one edge
to half as many again as the truth has.

Sample, Huber, median of means and rank (Kendall) are ACLIME on that pilot. Stable is robcov's own method,
which also weighs whole samples, and so copes with contaminated ones.

Table 1 thresholds the pilot of a sparse covariance, and Table 2 runs ACLIME on the banded graph. *Spectral*
is the estimate's error, $\|\hat\Sigma - \Sigma^*\|_2$ or $\|\hat\Omega - \Omega^*\|_2$. *Max* is the pilot's,
$\|\tilde\Sigma - \Sigma^*\|_{\max}$ or $\|\tilde\Sigma \Omega^* - I\|_{\max}$.
"""


def show() -> None:
    controls = ask(6, "Which method finds the true network?", 1, 1.4, 1, 1)
    places, seed, start = controls.places, controls.seed, lesson.Design()
    design = lesson.Design(
        places[0].selectbox(
            "True graph", lesson.GRAPHS, lesson.GRAPHS.index(start.graph), key="graph", bind="query-params"
        ),
        places[1].selectbox(
            "Distribution",
            DISTRIBUTIONS,
            DISTRIBUTIONS.index(start.distribution),
            key="distribution",
            bind="query-params",
        ),
        places[2].select_slider("Samples, n", lesson.SAMPLE_SIZES, start.n, key="n", bind="query-params"),
        places[3].select_slider("Genes, p", lesson.GENE_COUNTS, start.p, key="p", bind="query-params"),
    )
    picture(
        laboratory_figure(lesson.experiment(design, seed=seed)),
        "Each method's network and precision-recall curve",
    )
    explain(NOTICE, FORMULA)
    pressed = [controls.buttons.button(f"Run Table {table}") for table in (1, 2)]
    if any(pressed):
        table = pressed.index(True) + 1
        _paper_table(table, design, lesson.small_table(table, design, seed=seed))


@st.dialog("The paper's experiment, at a small size", width="large")
def _paper_table(table: int, design: lesson.Design, results: pd.DataFrame) -> None:
    cells = layout(results).drop(columns="distribution")
    header = [NAMES.get(column, column.capitalize()) for column in cells.columns]
    small_table(f"Table {table}, {design.distribution} data: mean (standard error)", header, cells.to_numpy())
    st.markdown(
        f"Ours are from {lesson.TABLE_REPLICATIONS} replications at n = {design.n} and p = {design.p}, with "
        "λ tuned on the truth; the printed ones are from 500 at n = 200 and p = 400. Even at that size, "
        "the stated models do not give the printed values. The order can differ too: clipping has a bias, "
        "and with few genes the sample covariance meets few wild values."
    )
