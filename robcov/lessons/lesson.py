"""What every lesson has: a question, controls beside a seed, a picture, what to notice, and the formula."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import plotly.graph_objects as go


@dataclass(frozen=True)
class Control:
    """`key` names it in the page's address. `is_used` is given the values of the controls before it."""

    key: str
    label: str
    choices: Sequence[Any]
    default: Any
    look: Literal["slider", "buttons", "menu"] = "slider"
    width: float = 1
    text: Callable[[Any], str] = lambda value: value if isinstance(value, str) else f"{value:g}"
    is_used: Callable[..., bool] = lambda *_: True


@dataclass(frozen=True, eq=False)
class Slide:
    figure: go.Figure
    alt: str
    notice: str
    formula: str


@dataclass(frozen=True, eq=False)
class Finding:
    """What a lesson's button works out."""

    title: str
    header: Sequence[str]
    rows: Any
    remark: str


@dataclass(frozen=True)
class Lesson:
    """`slide` and each of the `buttons` get the controls' values in order, and `seed` as a keyword."""

    question: str
    controls: Sequence[Control]
    slide: Callable[..., Slide]
    buttons: Mapping[str, Callable[..., Finding]] = field(default_factory=dict)


def stops(first: float, last: float, step: float) -> list[float]:
    return [round(first + step * index, 6) for index in range(round((last - first) / step) + 1)]


def tails_control(choices: Sequence[float], default: float) -> Control:
    label = "Heavier tails (degrees of freedom)"
    return Control(
        "df", label, choices, default, text=lambda df: f"{df:g}" if math.isfinite(df) else "normal"
    )
