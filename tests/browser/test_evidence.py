from playwright.sync_api import expect

from tests.browser.driving import choose, plot


def test_a_visitor_goes_through_the_evidence(visit):
    page = visit('evidence?methods=["stable"]&evidence.subsamples=20&evidence.permutations=19')
    expect(page.get_by_text("Two halves of the subjects share")).to_be_visible()
    expect(plot(page, "frequencies")).to_be_visible()

    page.get_by_role("radio", name="Pathways").click()
    expect(plot(page, "shares")).to_contain_text("95% of shuffles")

    page.get_by_role("radio", name="Disagreement").click()
    expect(plot(page, "discounts")).to_contain_text("GSM")

    page.get_by_role("radio", name="Two groups").click()
    choose(page, "Compare by", "condition")
    expect(page.get_by_text("The networks of")).to_be_visible()
    page.get_by_text("Show only the connections that differ").click()
    expect(plot(page, "groups")).to_contain_text("Only in")
