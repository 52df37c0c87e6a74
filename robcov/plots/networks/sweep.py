"""Every stop of the slider as lists of lines and counts, so that a browser has only to show and hide them."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from robcov.estimators.arrays import Ints
from robcov.networks.analysis import Analysis
from robcov.networks.sweep import most_edges, slider_of, sweep
from robcov.plots.networks import count_table, matrix
from robcov.plots.networks.panel import Look, Panel
from robcov.plots.networks.views import Picture
from robcov.settings import Tuning
from robcov.settings.view import View

_SPAN = 4000  # edges; a longer range is made in steps of this, as the slider nears its end


def sweep_arguments(analysis: Analysis, view: View) -> tuple[Analysis, View, int]:
    """Those of `sweep_json`, without all that moving the slider or choosing a gene changes.

    Frequencies are estimated for one stop at a time, so no sweep is filtered by them.
    """
    tuning, n_genes = analysis.settings.tuning, len(analysis.genes)
    field = slider_of(tuning, n_genes).field
    resting = {field: getattr(Tuning(lam=1), field)}
    reach = _SPAN * (1 + max(map(len, analysis.networks)) // _SPAN)
    plain = View(mode=view.mode, layout=view.layout, methods=view.methods)
    return analysis.replace(tuning=resting), plain, min(reach, most_edges(n_genes))


def sweep_key(analysis: Analysis, view: View) -> str:
    """Equal for a figure and the sweep that belongs to it."""
    resting, plain, _ = sweep_arguments(analysis, view)
    field = slider_of(analysis.settings.tuning, len(analysis.genes)).field
    return f"{field} {hash((resting.settings, plain))}"


def sweep_json(analysis: Analysis, view: View, most: int) -> str:
    """What sweep.js draws. The stops rise, as on the slider; if `backwards`, the networks then shrink."""
    slider = slider_of(analysis.settings.tuning, len(analysis.genes))
    pictures = [Picture(step, view, networks) for step, networks in sweep(analysis, most)]
    pictures.sort(key=lambda picture: getattr(picture.analysis.settings.tuning, slider.field))
    tunings = [picture.analysis.settings.tuning for picture in pictures]
    stops = [getattr(tuning, slider.field) for tuning in tunings]
    looks: dict[Look, int] = {}
    panels = [_panel(each, looks) for each in zip(*(picture.panels for picture in pictures), strict=True)]
    tables = [count_table.rows(picture.networks, analysis.membership.chance_share) for picture in pictures]
    content = {
        "key": sweep_key(analysis, view),
        "field": slider.field,
        "name": slider.name,
        "backwards": slider.field == "lam",
        "stops": stops,
        "labels": list(map(slider.label, stops)),
        "texts": list(map(slider.text, stops)),
        "xy": _places(pictures[0]).tolist(),
        "isMatrix": view.mode == "Matrix",
        "looks": list(looks),
        "panels": panels,
        "tables": [
            [count_table.caption(tuning), *(cell for row in rows for cell in row)]
            for tuning, rows in zip(tunings, tables, strict=True)
        ],
    }
    return json.dumps(content, separators=(",", ":"))


def _places(picture: Picture) -> np.ndarray:
    """In a matrix, a gene lies on the diagonal."""
    if picture.view.mode != "Matrix":
        return picture.layout.xy
    return np.argsort(matrix.blocks(picture.layout, picture.ranks)[0])[:, None].repeat(2, axis=1)


def _panel(stops: Sequence[Panel], looks: dict[Look, int]) -> dict[str, Any]:
    """A line is an edge in one look, from its `first` stop to its `last`. New looks are added to `looks`."""
    n_genes, seen = len(stops[0].network.genes), []
    for stop, panel in enumerate(stops):
        own, look_of = panel.looks()
        numbers = np.array([looks.setdefault(look, len(looks)) for look in own], dtype=int)
        seen.append((numbers[look_of] * n_genes**2 + panel.network.codes) * (len(stops) + 1) + stop)
    starts, ends = _runs(np.sort(np.concatenate(seen)))
    lines, first = np.divmod(starts, len(stops) + 1)
    look, row, column = np.unravel_index(lines, (max(len(looks), 1), n_genes, n_genes))
    order = np.argsort(np.take([sorted(looks).index(each) for each in looks], look), kind="stable")
    parts = {"looks": look, "rows": row, "columns": column, "first": first, "last": first + ends - starts}
    return {name: values[order].tolist() for name, values in parts.items()} | {
        "counts": [panel.counts for panel in stops],
        "thinning": [panel.thinning for panel in stops],
    }


def _runs(numbers: Ints) -> tuple[Ints, Ints]:
    """The first and the last of each run of consecutive numbers."""
    return numbers[np.diff(numbers, prepend=-2) > 1], numbers[np.diff(numbers, append=-1) != 1]
