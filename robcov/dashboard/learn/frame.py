"""What every lesson has: a question, controls beside a seed, a picture, what to notice, and the formula."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from robcov.dashboard import chart
from robcov.dashboard.pages import PAGES

MAX_SEED = 999_999

_LESSONS = [page for page in PAGES if page.section == "Learn"]
_STYLE = f"<style>{Path(__file__).with_name('lecture_room.css').read_text(encoding='utf-8')}</style>"


@dataclass(frozen=True)
class Controls:
    places: list[DeltaGenerator]
    seed: int
    buttons: DeltaGenerator


def ask(number: int, question: str, *widths: float) -> Controls:
    """Head the page, and make a place of each relative width for the lesson's own controls."""
    st.html(_STYLE)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(rf"{number}\. {question}", anchor=False)
        buttons = st.container(horizontal=True, width="content")
        if number < len(_LESSONS):
            # The shell finds the page by its address, and runs its own function for it.
            st.page_link(st.Page(lambda: None, title="Next →", url_path=_LESSONS[number].address))
    *places, last = st.columns([*widths, sum(widths) / 3], gap="medium", vertical_alignment="bottom")
    with last.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="right"):
        seed = st.number_input("Seed", 0, MAX_SEED, key="draw", bind="query-params", width=80)
        st.button("Draw again", on_click=_next_seed)
    return Controls(places, seed, buttons)


def _next_seed() -> None:
    st.session_state.draw = (st.session_state.draw + 1) % (MAX_SEED + 1)


def tails(place: DeltaGenerator, choices: tuple[float, ...], default: float) -> float:
    return place.select_slider(
        "Heavier tails (degrees of freedom)",
        choices,
        default,
        lambda df: f"{df:g}" if math.isfinite(df) else "normal",
        key="df",
        bind="query-params",
    )


def picture(figure: go.Figure, alt: str) -> None:
    chart.show(json.loads(figure.to_json()), "lesson", alt)


def explain(notice: str, formula: str) -> None:
    st.container(key="notice").markdown(notice)
    st.expander("The formula").markdown(formula)
