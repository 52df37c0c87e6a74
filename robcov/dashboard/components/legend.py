"""The key beneath the networks."""

from html import escape

import streamlit as st

from robcov.plots import style
from robcov.plots.networks.labels import unnamed_groups
from robcov.plots.networks.panel import MOST_DRAWN
from robcov.plots.networks.views import Picture

_MARKS = {
    **{"circle": "●", "square": "■", "diamond": "◆", "pentagon": "⬟", "star": "★"},
    **{"triangle-up": "▲", "triangle-down": "▼"},
}


def _line(text: str, colour: str = "currentColor", width: int = 2, dash: str = "solid") -> str:
    return f'<i style="border-top: {width}px {dash} {colour}"></i>{text}'


def show(picture: Picture) -> None:
    layout = picture.layout
    items = [_line("within a pathway", style.WITHIN), _line("between", style.BETWEEN)]
    if picture.view.mode == "Matrix":
        items += ["■ positive", "□ negative", "small and pale: not supported", "lower half: correlations"]
    else:
        items += [
            _line("negative", dash="dashed"),
            _line("supported; thicker is stronger", width=3),
            _line("not supported", style.GREY, 1),
        ]
        items += [
            f'<b style="color: {group.colour}">{_MARKS.get(group.symbol, "⬢")}</b> {escape(group.name)}'
            for group in unnamed_groups(layout)
        ]
        items += [f"{mark.character} {mark.meaning}" for mark in picture.panels[0].marks(layout)]
        items += ["genes without a connection are not drawn"] * (len(layout.genes) > MOST_DRAWN)
    items += ["fainter: found in fewer halves"] * ("frequency" in picture.networks[0].attributes)
    items.append("<em>Click a gene or a line; drag to zoom</em>")
    st.html('<p class="robcov-legend">' + "".join(f"<span>{item}</span>" for item in items) + "</p>")
