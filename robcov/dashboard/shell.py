"""What surrounds every page: the navigation, the sidebar, and the analysis that the page is given."""

import importlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import streamlit as st

from robcov.dashboard.runtime import history, plotly_script

_STYLE = f"<style>{Path(__file__).with_name('shell.css').read_text(encoding='utf-8')}</style>"
_LOGO = Path(__file__).with_name("logo.svg").read_text(encoding="utf-8")
_ICON = _LOGO.replace('viewBox="0 0 124 32"', 'viewBox="0 0 32 32"')


@dataclass(frozen=True)
class Page:
    """A module of `pages`, whose `show` gets the analysis; or in the section Learn, one of `lessons`."""

    title: str
    address: str
    module: str
    icon: str | None = None
    section: str = ""


PAGES = (
    Page("Networks", "networks", "networks", ":material/hub:"),
    Page("Modules", "modules", "modules", ":material/bubble_chart:"),
    Page("Data", "data", "data", ":material/table_chart:"),
    Page("Tuning", "tuning", "tuning", ":material/tune:"),
    Page("Evidence", "evidence", "evidence", ":material/verified:"),
    Page("Export", "export", "export", ":material/download:"),
    Page("One bad sample", "learn-bad-sample", "bad_sample", section="Learn"),
    Page("Means under heavy tails", "learn-heavy-tails", "heavy_tails", section="Learn"),
    Page("Many genes, one worst entry", "learn-worst-entry", "worst_entry", section="Learn"),
    Page("Correlation is not connection", "learn-chain", "chain", section="Learn"),
    Page("ACLIME step by step", "learn-steps", "steps", section="Learn"),
    Page("The laboratory", "learn-laboratory", "laboratory", section="Learn"),
    Page("Spoil real data", "learn-spoilt-study", "spoilt_study", section="Learn"),
    Page("A hidden factor", "learn-hidden-factor", "hidden_factor", section="Learn"),
)
LESSONS = [page for page in PAGES if page.section]


def main() -> None:
    history.link()
    scripts = f'<span id="robcov-scripts"></span><script>{plotly_script.loader()}{history.SCRIPT}</script>'
    st.html(scripts + _STYLE, unsafe_allow_javascript=True)
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state=290)
    st.logo(_LOGO, size="large")
    sections: dict[str, list] = {}
    for page in PAGES:
        sections.setdefault(page.section, []).append(
            st.Page(
                partial(_open, page),
                title=page.title,
                icon=page.icon,
                url_path=page.address,
                default=page is PAGES[0],
            )
        )
    current = st.navigation(sections, position="top")
    st.set_page_config(page_title=f"{current.title} · robcov")
    st.session_state["progress place"] = st.container(key="progress").empty()
    # Drawn here, outside the page, so that the sidebar's widgets outlive a change of page.
    is_lesson = any(page.title == current.title for page in LESSONS)
    if is_lesson or _prepare_analysis():
        current.run()


def _prepare_analysis() -> bool:
    """Draw the sidebar and compute what it asks for. False if there is no analysis to show."""
    status = st.container()  # `st.empty` would take a field away in each run, and with it an upload under way
    if "settings" not in st.session_state:
        st.session_state["progress place"].progress(
            0.0, "Starting. The very first start also compiles the solver."
        )
    # Imported late, so that the page appears while the numeric libraries load.
    from robcov.dashboard.controls import method_controls, pathway_controls, study_controls
    from robcov.dashboard.runtime import background, feedback, session

    background.give_way()
    session.start()
    inputs = st.sidebar.container()
    with st.sidebar:
        method_controls.show()  # before the work, so that moving a slider can abandon it
    feedback.settle(status)
    with inputs:
        for controls in (study_controls, pathway_controls):
            with feedback.working():
                controls.show()
    session.write_address()
    return session.last_good() is not None


def _open(page: Page) -> None:
    from robcov.dashboard.runtime import analyses, background, feedback, session

    with background.keeping_only_wanted(), feedback.working():
        if page.section:
            from robcov.dashboard.pages import lesson

            number = LESSONS.index(page) + 1
            following = LESSONS[number].address if number < len(LESSONS) else None
            lesson.show(importlib.import_module(f"robcov.lessons.{page.module}").LESSON, number, following)
        else:
            importlib.import_module(f"robcov.dashboard.pages.{page.module}").show(analyses.shown())
    if not page.section:
        session.finish()
