"""The page's slider for report.html: a fragment that needs nothing beside it."""

import base64
import hashlib
from importlib.resources import files

import jinja2

from robcov.networks.analysis import Analysis
from robcov.networks.evidence.summary import QUICK_GENES
from robcov.networks.sweep import slider_of
from robcov.plots.networks.labels import pathway_labels
from robcov.plots.networks.layout import ASPECT
from robcov.plots.networks.sweep import sweep_arguments, sweep_json
from robcov.plots.networks.views import Picture
from robcov.settings.view import View

_PLOTS, _REPORT = files("robcov.plots.networks"), files("robcov.export.report")
_SCRIPT = (_PLOTS / "sweep.js").read_text("utf-8") + (_REPORT / "slider.js").read_text("utf-8")

SCRIPT_SOURCE = f"'sha256-{base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()}'"
"""For the page's `script-src`: it allows the slider's script, and no other."""


def slider_fragment(analysis: Analysis, view: View) -> str:
    """HTML that stays hidden in print, and where scripts do not run."""
    resting, plain, most = sweep_arguments(
        analysis, View(layout=view.layout) if view.mode == "Matrix" else view
    )
    if len(analysis.genes) > QUICK_GENES:  # following a large path further would take long
        most = max(map(len, analysis.networks)) + 1
    picture, tuning = Picture(analysis, plain, analysis.networks), analysis.settings.tuning
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return environment.from_string((_REPORT / "slider.html").read_text("utf-8")).render(
        panels=picture.panels,
        layout=picture.layout,
        pathways=pathway_labels(picture.layout),
        aspect=ASPECT,
        value=getattr(tuning, slider_of(tuning, len(analysis.genes)).field),
        sweep=analysis.cache.call(sweep_json, resting, plain, most).replace("<", "\\u003c"),
        style=(_PLOTS / "sweep.css").read_text("utf-8"),
        script=_SCRIPT,
    )
