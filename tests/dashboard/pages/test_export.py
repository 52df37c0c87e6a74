from streamlit.testing.v1 import AppTest

from robcov import Analysis, Settings
from robcov.dashboard.runtime.address import from_query
from robcov.export.saved import analysis_toml
from robcov.settings.view import View

SMALL = Settings(methods=("sample",)).replace(
    source={"study": "synovium"},
    preparation={"correct": False},
    genes={"pathways": (), "most_variable": 8},
    tuning={"edges": 4},
    evidence={"subsamples": 10},
)


def page(settings):
    import streamlit as st

    from robcov.dashboard.pages import export
    from robcov.dashboard.runtime import analyses, session

    st.session_state["progress place"] = st.empty()
    if "settings" not in st.session_state:
        session.start()
        session.adopt(settings)
    export.show(analyses.estimating(settings))
    session.finish()


def opened(settings):
    app = AppTest.from_function(page, args=[settings], default_timeout=60).run()
    assert not app.exception
    return app


def test_the_files_are_offered_when_only_one_of_two_compared_groups_is_kept(figures):
    group = "disease state"
    kept = [(group, Analysis(SMALL).study.samples[group].mode()[0])]
    app = opened(SMALL.replace(evidence={"group": group}, preparation={"keep": kept}))
    assert not app.error
    assert len(app.get("download_button")) > 10
    assert not any(button.proto.disabled for button in app.get("download_button"))


def test_a_saved_analysis_of_seven_pathways_comes_back_from_its_address_with_its_view(figures):
    pathways = ["WP75", "WP3942", "WP179", "WP254", "WP382", "WP4172", "WP306"]
    analysis = Analysis(SMALL.replace(genes={"pathways": pathways, "most_variable": None}))
    view = View(mode="Matrix")
    app = opened(SMALL)
    app.file_uploader[0].set_value(("analysis.toml", analysis_toml(analysis, view=view), "text/plain")).run()
    query = {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}
    assert from_query(query) == (analysis.settings, view)
