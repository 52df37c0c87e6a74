"""The page of any lesson."""

import json
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from robcov.dashboard.components import chart
from robcov.dashboard.components.text import small_table
from robcov.dashboard.runtime import history, session
from robcov.lessons.lesson import Control, Finding, Lesson
from robcov.lessons.phone import narrow_layout

MAX_SEED = 999_999
_SEED = "draw"
_STYLE = f"<style>{Path(__file__).with_name('lecture_room.css').read_text(encoding='utf-8')}</style>"


def show(lesson: Lesson, number: int, next_address: str | None) -> None:
    st.html(_STYLE)
    chosen = _choices(lesson, number)
    with st.container(horizontal=True, vertical_alignment="center", key="question"):
        st.header(rf"{number}\. {lesson.question}", anchor=False)
        pressed = [work for label, work in lesson.buttons.items() if st.button(label)]
        if next_address:  # the shell finds the page by its address, and runs its own function for it
            st.page_link(st.Page(lambda: None, title="Next →", url_path=next_address))

    widths = [control.width for control in lesson.controls]
    *places, last = st.container(key="controls").columns(
        [*widths, sum(widths) / 3], gap="medium", vertical_alignment="bottom"
    )
    values: list[Any] = []
    for place, control in zip(places, lesson.controls, strict=True):
        _widget(place, control, control.is_used(*values), _tied(chosen, control.key, number))
        values.append(chosen[control.key])
    seed = chosen[_SEED]
    with last.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="right"):
        st.number_input("Seed", 0, MAX_SEED, width=80, **_tied(chosen, _SEED, number))
        st.button("Draw again", on_click=lambda: chosen.update({_SEED: (seed + 1) % (MAX_SEED + 1)}))
    changed = {
        each.key: each.text(chosen[each.key]) for each in lesson.controls if chosen[each.key] != each.default
    }
    history.write(changed | ({_SEED: str(seed)} if seed else {}))

    slide = lesson.slide(*values, seed=seed)
    figure = json.loads(slide.figure.to_json())
    figure["layout"]["meta"] = {"narrow": narrow_layout(figure)}
    chart.show(figure, "lesson", slide.alt)
    st.container(key="notice").markdown(slide.notice)
    st.expander("The formula").markdown(slide.formula)
    session.controls_sent()
    for work in pressed:
        finding = work(*values, seed=seed)
        st.dialog(finding.title, width="large")(_finding)(finding)


def _choices(lesson: Lesson, number: int) -> dict[str, Any]:
    """This lesson's own values, which outlast a visit to another. A link or Back sets them."""
    name = f"lesson {number}"
    if name not in st.session_state or history.revisited() is not None:
        query = st.query_params.to_dict()
        chosen = {
            control.key: next(
                (
                    each
                    for each in control.choices
                    if query.get(control.key) in (control.text(each), str(each))
                ),
                control.default,
            )
            for control in lesson.controls
        }
        seed = query.get(_SEED, "")
        is_seed = seed.isdecimal() and len(seed) <= len(str(MAX_SEED))
        st.session_state[name] = chosen | {_SEED: int(seed) if is_seed else 0}
    return st.session_state[name]


def _tied(chosen: dict[str, Any], key: str, number: int) -> dict[str, Any]:
    return session.control(f"lesson {number} {key}", chosen[key], lambda new: chosen.update({key: new}))


def _widget(place: DeltaGenerator, control: Control, is_used: bool, tie: dict[str, Any]) -> None:
    label, choices = control.label, list(control.choices)
    options: Any = tie | {"format_func": control.text, "disabled": not is_used}
    if control.look == "buttons":
        place.segmented_control(label, choices, required=True, **options)
    elif control.look == "menu":
        place.selectbox(label, choices, **options)
    else:
        place.select_slider(label, choices, **options)


def _finding(finding: Finding) -> None:
    small_table("", finding.header, finding.rows)
    st.markdown(finding.remark)
