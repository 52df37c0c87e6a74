from tests.dashboard.visiting import SMALL, opened


def test_a_links_values_are_sent_to_the_browser_until_the_visitor_has_used_a_control(figures):
    app = opened(SMALL | {"methods": '["sample"]'})
    assert app.run().selectbox(key="study").proto.set_value
    app.multiselect(key="pathways").select(app.multiselect(key="pathways").options[0]).run()
    assert not app.selectbox(key="study").proto.set_value
