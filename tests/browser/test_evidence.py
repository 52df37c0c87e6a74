from playwright.sync_api import expect

from tests.browser.driving import choose, click, click_point, plot, settle, shows


def ask(page, question):
    page.get_by_role("radio", name=question).click()
    settle(page)


def test_a_visitor_goes_through_the_evidence_and_a_reload_keeps_her_place(visit):
    page = visit('evidence?methods=["stable"]&evidence.subsamples=20')
    expect(page.get_by_text("Two halves of the subjects share")).to_be_visible()
    expect(plot(page, "frequencies")).to_be_visible()

    ask(page, "Pathways")
    expect(plot(page, "shares")).to_contain_text("95% of shuffles")

    ask(page, "Disagreement")
    page.wait_for_function("location.search.includes('Disagreement')")
    page.reload()
    expect(plot(page, "discounts")).to_contain_text("GSM")


def test_from_the_synovium_demo_to_a_report_of_what_may_be_claimed(visit):
    page = visit('evidence?methods=["stable"]&evidence.subsamples=10&view.question=Second cohort')
    choose(page, "Study", "Synovium in arthritis")
    click(page, "Confirm in Synovium, Jena cohort")
    expect(plot(page, "effects")).to_contain_text("confirmed")

    ask(page, "Two groups")
    choose(page, "Compare by", "disease state")
    shows(page, "The networks of healthy control (10 samples) and rheumatoid arthritis")
    page.get_by_text("Merge or rename values").click()
    for value in ("healthy control", "osteoarthritis", "synovial tissue"):
        choose(page, "Values", value)
        page.keyboard.press("Escape")
        settle(page)
    page.get_by_role("textbox", name="New name").fill("not rheumatoid")
    page.keyboard.press("Enter")
    settle(page)
    click(page, "Merge")
    shows(page, "not rheumatoid (20 samples) and rheumatoid arthritis (10 samples) differ more than")
    settle(page)
    shown = page.get_by_text(": r = ").inner_text()
    click_point(page, "edges", 5, "groups")
    expect(page.get_by_text(": r = ")).not_to_have_text(shown)
    expect(plot(page, "pair-in-groups")).to_contain_text("rheumatoid arthritis")

    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        click(page, "The report")
    page.set_content(download.value.path().read_text("utf-8"))

    def beneath(heading, tag):
        return page.locator(f"h2:text-is('{heading}') ~ {tag}").first

    expect(beneath("Supported connections", "details")).to_contain_text("confirmed")
    expect(beneath("A second cohort", "details").get_by_role("row", name="CXCL10 CXCL9")).to_contain_text(
        "confirmed"
    )
    expect(beneath("Two groups", "p")).to_contain_text("a change is shown for")
    for words in ("called supported", "called confirmed", "999 permutations"):
        expect(beneath("Methods", "p")).to_contain_text(words)
