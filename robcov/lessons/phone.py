"""A lesson's figure on a narrow screen: its panels one below another, in smaller type."""

import copy
import math
import textwrap
from typing import Any

Json = dict[str, Any]

_TYPE_SIZE = 13
_LINE = 18  # pixels
_LINE_LENGTH = 40  # characters that fit a phone
_PANEL, _SMALL_PANEL, _BAR = 230, 135, 38
_TICKS, _AXIS_TITLE, _GAP = 24, 24, 16


def narrow_layout(figure: Json) -> Json:
    """The parts of the layout to replace. Panels without axes, if there are many, go two to a row.

    The figure's own `layout.meta.narrow` has the last word, entry by entry.
    """
    layout = copy.deepcopy(figure["layout"])
    own = layout.pop("meta", {}).get("narrow", {})
    panels = list(dict.fromkeys(sorted((each.get("xaxis", "x")[1:] for each in figure["data"]), key=_number)))
    titles = _titles(layout, panels)
    bare = [name for name in panels if layout.get(f"xaxis{name}", {}).get("visible") is False]
    pairs = [bare[at : at + 2] for at in range(0, len(bare), 2)] if len(bare) > 2 else []
    rows = [*pairs, *([name] for name in panels if not (pairs and name in bare))]
    legends = {name: _legend_names(figure["data"], name) for name in ("legend", "legend2")}
    # A legend stands under the last panel that it explains.
    last_panel = {each.get("legend", "legend"): each.get("xaxis", "x")[1:] for each in _named(figure["data"])}
    if pairs and last_panel.get("legend") in bare:
        last_panel["legend"] = bare[-1]

    spans: dict[str, tuple[float, float]] = {}
    legend_tops, top = {}, 4.0
    for row in rows:
        top += (
            _LINE * max(titles[name]["text"].count("<br>") + 1 if name in titles else 0 for name in row) + 4
        )
        height = _SMALL_PANEL if row in pairs else _height(figure["data"], row[0])
        spans |= dict.fromkeys(row, (top, top + height))
        top += height + _below(layout.get(f"xaxis{row[0]}", {}))
        for legend in (name for name, panel in last_panel.items() if panel in row):
            legend_tops[legend] = top
            top += _legend_height(legends[legend])
        top += _GAP

    font = {"size": _TYPE_SIZE}
    narrow: Json = {"height": round(top), "font": font, "margin": {"l": 4, "r": 12, "t": 0, "b": 0}}
    for row in rows:
        for column, name in enumerate(row):
            across = [0.52 * column, 0.48 + 0.52 * column] if row in pairs else [0, 1]
            down = [1 - spans[name][1] / top, 1 - spans[name][0] / top]
            for axis, domain in ((f"xaxis{name}", across), (f"yaxis{name}", down)):
                narrow[axis] = layout.get(axis, {}) | {"domain": domain, "tickfont": font}
                narrow[axis]["title"] = narrow[axis].get("title", {}) | {"font": font}
            narrow[f"xaxis{name}"]["automargin"] = False  # its room is already set aside
            if name in titles:
                titles[name].update(x=sum(across) / 2, y=down[1])
    for legend, at in legend_tops.items():
        place = {"x": 0, "xanchor": "left", "y": 1 - at / top, "yanchor": "top"}
        narrow[legend] = place | {"orientation": "h", "font": font}
    narrow["annotations"] = [each | {"font": font} for each in layout.get("annotations", [])]
    if "coloraxis" in layout:
        bar = layout["coloraxis"].get("colorbar", {}) | {"len": _PANEL, "lenmode": "pixels", "tickfont": font}
        first = next(each.get("xaxis", "x")[1:] for each in figure["data"] if each["type"] == "heatmap")
        narrow["coloraxis"] = layout["coloraxis"] | {"colorbar": bar | {"y": 1 - spans[first][0] / top}}
    return narrow | {name: narrow.get(name, {}) | part for name, part in own.items()}


def _number(name: str) -> int:
    return int(name or 1)


def _titles(layout: Json, panels: list[str]) -> dict[str, Json]:
    """Each panel's title, which `make_subplots` puts at the middle of its upper edge."""
    titles = {}
    for name in panels:
        across, down = (layout.get(f"{axis}axis{name}", {}).get("domain", (0, 1)) for axis in "xy")
        for each in layout.get("annotations", []):
            if (
                each.get("xref") == "paper"
                and math.dist((each["x"], each["y"]), (sum(across) / 2, down[1])) < 1e-6
            ):
                titles[name] = each
                if "<" not in each["text"]:
                    each["text"] = "<br>".join(textwrap.wrap(each["text"], _LINE_LENGTH))
    return titles


def _height(traces: list[Json], panel: str) -> int:
    bars = [each for each in traces if each.get("xaxis", "x")[1:] == panel and each.get("orientation") == "h"]
    return _BAR * len(bars[0]["y"]) if bars else _PANEL


def _below(axis: Json) -> int:
    if axis.get("visible") is False:
        return 0
    has_two_lines = any("<br>" in text for text in axis.get("ticktext", ()))
    return _TICKS + _LINE * has_two_lines + _AXIS_TITLE * bool(axis.get("title", {}).get("text"))


def _named(traces: list[Json]) -> list[Json]:
    return [each for each in traces if each.get("name") and each.get("showlegend", True)]


def _legend_names(traces: list[Json], legend: str) -> list[str]:
    return [each["name"] for each in _named(traces) if each.get("legend", "legend") == legend]


def _legend_height(names: list[str]) -> int:
    """Plotly sets a legend in columns as wide as its longest name."""
    per_row = max(1, 290 // (48 + 7 * max(map(len, names))))
    return 8 + 20 * math.ceil(len(names) / per_row)
