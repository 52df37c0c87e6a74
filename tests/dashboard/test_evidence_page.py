import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from robcov.simulation import draw, make_model
from tests.networks.simulated import analysis_of

STATES = {"state": ["<b>ill</b>", "**well**"] * 30}


def page(analysis):
    import streamlit as st

    from robcov.dashboard import evidence_page

    st.session_state["chosen"] = evidence_page.show(analysis)


def opened(analysis, question):
    app = AppTest.from_function(page, args=[analysis], default_timeout=60).run()
    app.segmented_control[0].set_value(question).run()
    assert not app.exception
    return app


@pytest.mark.parametrize("question", ["Repeatability", "Pathways", "Disagreement", "Two groups"])
@pytest.mark.parametrize(("n", "n_pathways", "edges"), [(60, 3, 20), (5, 1, 20), (30, 2, 0)])
def test_every_question_has_an_answer_or_says_what_is_missing(question, n, n_pathways, edges):
    X = np.random.default_rng(0).normal(size=(n, 30))
    methods = ("sample", "stable") if n == 60 else ("stable",)
    app = opened(analysis_of(X, n_pathways, methods=methods, tuning={"edges": edges}), question)
    assert app.get("plotly_chart") or app.info


def test_chosen_groups_are_compared_and_their_names_stay_text():
    app = opened(analysis_of(draw(make_model("hub", 30), 60), samples=STATES), "Two groups")
    app.selectbox[0].set_value("state").run()
    assert app.session_state["chosen"].levels == ("**well**", "<b>ill</b>")
    assert app.text[0].value.startswith("The networks of **well** (30 samples) and <b>ill</b>")
    assert "<b>" not in app.get("plotly_chart")[0].proto.spec.replace("\\u003c", "<").replace("\\u003e", ">")
