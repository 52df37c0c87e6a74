import json

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from benchmarks.cohorts import two_studies
from robcov.dashboard.runtime import background
from robcov.simulation import draw, make_model
from tests.networks.simulated import analysis_of


def page(analysis, question):
    import streamlit as st

    from robcov import Analysis
    from robcov.dashboard.pages import evidence
    from robcov.dashboard.runtime import session

    if "settings" not in st.session_state:
        session.start()
        session.adopt(analysis.settings)
        session.update(view={"question": question})
    evidence.show(Analysis(session.settings(), analysis.files, analysis.cache))


def opened(analysis, question):
    app = AppTest.from_function(page, args=[analysis, question], default_timeout=60)
    assert not app.run().exception
    return app


@pytest.mark.parametrize(
    "question", ["Repeatability", "Second cohort", "Pathways", "Disagreement", "Two groups"]
)
@pytest.mark.parametrize(("n", "n_pathways", "edges"), [(60, 3, 20), (5, 1, 20), (30, 2, 0)])
def test_every_question_has_an_answer_or_says_what_is_missing(figures, question, n, n_pathways, edges):
    X = np.random.default_rng(0).normal(size=(n, 30))
    methods = ("sample", "stable") if n == 60 else ("stable",)
    app = opened(analysis_of(X, n_pathways, methods=methods, tuning={"edges": edges}), question)
    assert figures or app.info
    assert not any("NaN" in figure for figure in figures.values())


def test_the_first_halves_are_shown_and_named_until_all_are_there(figures, monkeypatch):
    analysis = analysis_of(draw(make_model("hub", 20), 40), methods=("stable",), evidence={"subsamples": 30})
    assert "on 30 random halves" in opened(analysis, "Repeatability").caption[-1].value
    whole = figures["frequencies"]
    monkeypatch.setattr(background, "run", lambda *_, **__: None)
    assert "on 20 random halves" in opened(analysis, "Repeatability").caption[-1].value
    assert figures["frequencies"] != whole


def test_chosen_groups_are_kept_and_their_names_stay_text(figures):
    samples = {"state": ["<i>ill</i>", "**well**"] * 30}
    app = opened(analysis_of(draw(make_model("hub", 30), 60), samples=samples), "Two groups")
    app.selectbox("group").set_value("state").run()
    app.selectbox("second").set_value("**well**").run()
    assert app.session_state["settings"].evidence.levels == ("<i>ill</i>", "**well**")
    assert r"\*\*well\*\*" in app.markdown[0].value
    assert "&lt;i&gt;ill" in json.loads(figures["groups"])["layout"]["annotations"][0]["text"]


def test_the_method_is_part_of_the_view(figures):
    analysis = analysis_of(draw(make_model("hub", 30), 60), 3, methods=("sample", "stable"))
    app = opened(analysis, "Pathways")
    app.selectbox("evidence method").set_value("sample").run()
    assert app.session_state["view"].evidence_method == "sample"


def test_a_study_that_is_pooled_no_longer_confirms(figures):
    analysis = two_studies(*np.split(draw(make_model("hub", 30), 120), 2), "confirm_in", tuning={"edges": 20})
    app = opened(analysis, "Second cohort")
    assert "confirmed (" in figures["effects"]
    app.multiselect("pool with").select("second.csv").run()
    assert app.session_state["settings"].cohorts.confirm_in is None
    assert "The pooled studies" in app.markdown[0].value
