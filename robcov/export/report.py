"""report.html: one file with nothing to fetch."""

import base64
from importlib.resources import files

import jinja2
import pandas as pd

from robcov.estimators import catalogue
from robcov.estimators.inference.sentences import support_sentence
from robcov.export.figure import curve_figure
from robcov.export.methods_text import methods_paragraph, sources
from robcov.export.slider import SCRIPT_SOURCE, slider_fragment
from robcov.export.tables import counts_tables, readable
from robcov.networks.analysis import Analysis
from robcov.networks.known import known_sentence
from robcov.settings.view import View

MAX_ROWS = 200
EVIDENCE_TITLES = {
    "pathway_pairs.csv": "Connections by pair of pathways",
    "group_test.csv": "Difference between two groups",
    "disagreement.csv": "Connections that only one method finds",
    "sample_ranking.csv": "Samples, by how far the robust fit discounts them",
}


def report(
    analysis: Analysis,
    view: View,
    figure: bytes,
    edges: pd.DataFrame,
    findings: dict[str, list[str]],
    evidence: dict[str, pd.DataFrame],
) -> bytes:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters |= {"html": _html, "embedded": lambda svg: base64.b64encode(svg).decode()}
    template = environment.from_string(files("robcov.export").joinpath("report.html").read_text("utf-8"))
    curve = evidence.get("pathway_curve.csv")
    return template.render(
        study=analysis.study,
        table=analysis.table,
        titles={method: catalogue.title(method) for method in analysis.settings.methods},
        figure=figure,
        slider=slider_fragment(analysis, view),
        script_source=SCRIPT_SOURCE,
        counts={
            title.replace("lambda", "λ"): readable(table.assign(method=table["method"].map(catalogue.title)))
            for title, table in counts_tables(analysis).items()
        },
        notes=[note for network in analysis.networks for note in network.notes],
        support={
            each.method: support_sentence(each, analysis.settings.tuning.fdr) for each in analysis.networks
        },
        known=known_sentence(analysis),
        findings=findings,
        curve=None if curve is None or curve.empty else curve_figure(curve),
        edges={method: part.drop(columns="method") for method, part in edges.groupby("method", sort=False)},
        evidence={title: evidence[name] for name, title in EVIDENCE_TITLES.items() if name in evidence},
        methods=methods_paragraph(analysis, bool(findings)),
        sources=sources(analysis),
        max_rows=MAX_ROWS,
    ).encode()


def _html(table: pd.DataFrame) -> str:
    shown = table.head(MAX_ROWS).rename(columns=lambda name: str(name).replace("_", " "))
    return str(shown.to_html(index=False, border=0, escape=True, na_rep="–", float_format="{:.3g}".format))
