from streamlit.testing.v1 import AppTest


def page():
    import streamlit as st

    from robcov.dashboard.pages import data
    from robcov.dashboard.runtime import analyses, session

    if "settings" not in st.session_state:
        session.start()
    data.show(analyses.estimating(session.settings()))


def click(app, label):
    next(button for button in app.button if button.label == label).click()
    assert not app.run().exception


def test_the_colouring_survives_an_adjustment_and_one_click_excludes_the_bad_arrays(figures):
    app = AppTest.from_function(page, default_timeout=90).run()
    assert not app.exception
    assert "With the factors removed" in figures["before-after"]
    assert app.selectbox("colour by").value == "subject"
    click(app, "Adjust for subject")
    assert app.selectbox("colour by").value == "subject"
    click(app, "Exclude them")
    assert "GSM758081" in app.session_state["settings"].preparation.exclude
