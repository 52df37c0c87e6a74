import pytest

from robcov.dashboard.runtime import server
from tests.dashboard.visiting import SMALL, opened


def test_a_links_values_are_sent_to_the_browser_until_the_visitor_has_used_a_control(figures):
    app = opened(SMALL | {"methods": '["sample"]'})
    assert app.run().selectbox(key="study").proto.set_value
    app.multiselect(key="pathways").select(app.multiselect(key="pathways").options[0]).run()
    assert not app.selectbox(key="study").proto.set_value


@pytest.mark.parametrize("request_came", ["with a poll", "before the page was complete"])
def test_a_value_that_the_browser_has_yet_to_replace_undoes_nothing(figures, monkeypatch, request_came):
    app = opened(SMALL | {"methods": '["sample"]'})
    shown = app.selectbox(key="study").value
    app.session_state["settings"] = app.session_state["settings"].replace(source={"study": "synovium"})
    app.run()
    if request_came == "with a poll":
        monkeypatch.setattr(server, "is_another_fragments_run", lambda: True)
    else:
        app.session_state["controls sent"] = False
    assert (
        app.selectbox(key="study").set_value(shown).run().session_state["settings"].source.study == "synovium"
    )

    monkeypatch.setattr(server, "is_another_fragments_run", lambda: False)
    assert (
        app.selectbox(key="study").set_value(shown).run().session_state["settings"].source.study == "bladder"
    )
