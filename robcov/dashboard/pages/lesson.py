"""The page of any lesson."""

import json
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from robcov.dashboard.components import chart
from robcov.dashboard.components.text import small_table
from robcov.lessons.lesson import Control, Finding, Lesson

MAX_SEED = 999_999
_STYLE = f"<style>{Path(__file__).with_name('lecture_room.css').read_text(encoding='utf-8')}</style>"


def show(lesson: Lesson, number: int, next_address: str | None) -> None:
    st.html(_STYLE)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(rf"{number}\. {lesson.question}", anchor=False)
        pressed = [work for label, work in lesson.buttons.items() if st.button(label)]
        if next_address:  # the shell finds the page by its address, and runs its own function for it
            st.page_link(st.Page(lambda: None, title="Next →", url_path=next_address))

    widths = [control.width for control in lesson.controls]
    *places, last = st.columns([*widths, sum(widths) / 3], gap="medium", vertical_alignment="bottom")
    values: list[Any] = []
    for place, control in zip(places, lesson.controls, strict=True):
        values.append(_widget(place, control, control.is_used(*values)))
    with last.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="right"):
        seed = st.number_input("Seed", 0, MAX_SEED, key="draw", bind="query-params", width=80)
        st.button("Draw again", on_click=lambda: st.session_state.update(draw=(seed + 1) % (MAX_SEED + 1)))

    slide = lesson.slide(*values, seed=seed)
    chart.show(json.loads(slide.figure.to_json()), "lesson", slide.alt)
    st.container(key="notice").markdown(slide.notice)
    st.expander("The formula").markdown(slide.formula)
    for work in pressed:
        finding = work(*values, seed=seed)
        st.dialog(finding.title, width="large")(_finding)(finding)


def _widget(place: DeltaGenerator, control: Control, is_used: bool) -> Any:
    label, choices, default = control.label, list(control.choices), control.default
    options: Any = {
        "format_func": control.text,
        "key": control.key,
        "bind": "query-params",
        "disabled": not is_used,
    }
    if control.look == "buttons":
        return place.segmented_control(label, choices, default=default, required=True, **options)
    if control.look == "menu":
        return place.selectbox(label, choices, choices.index(default), **options)
    return place.select_slider(label, choices, default, **options)


def _finding(finding: Finding) -> None:
    small_table("", finding.header, finding.rows)
    st.markdown(finding.remark)
