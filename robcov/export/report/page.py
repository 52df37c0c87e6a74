"""report.html: one file with nothing to fetch."""

import base64

import jinja2
import pandas as pd

from robcov.estimators import catalogue
from robcov.export.figures.figure import curve_figure
from robcov.export.figures.module_figures import heat_map_file, map_file
from robcov.export.report.claims import sections
from robcov.export.report.methods_text import methods_paragraph, module_sources, modules_paragraph, sources
from robcov.export.report.slider import SCRIPT_SOURCE, slider_fragment
from robcov.export.tables import counts_tables, readable
from robcov.networks.analysis import Analysis
from robcov.networks.genes.gene_choice import has_module
from robcov.networks.genes.known import known_sentence
from robcov.settings.view import View

MAX_ROWS = 200
EVIDENCE_TITLES = {
    "pathway_pairs.csv": "Connections by pair of pathways",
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
    curve = evidence.get("pathway_curve.csv")
    claimed = list(sections(analysis, with_groups=bool(findings)))
    said = {claim.sentence for section in claimed for claim in section.claims}
    return (
        _template()
        .render(
            modules=analysis.modules if has_module(analysis) else None,
            study=analysis.study,
            table=analysis.table,
            confounders={} if analysis.observations.factors else analysis.table.confounders,
            titles={method: catalogue.title(method) for method in analysis.settings.methods},
            figure=figure,
            slider=slider_fragment(analysis, view),
            counts={
                title.replace("lambda", "λ"): readable(
                    table.assign(method=table["method"].map(catalogue.title))
                )
                for title, table in counts_tables(analysis).items()
            },
            notes=[note for network in analysis.networks for note in network.notes],
            sections=claimed,
            known=known_sentence(analysis),
            findings={method: [each for each in own if each not in said] for method, own in findings.items()},
            curve=None if curve is None or curve.empty else curve_figure(curve),
            edges={
                method: part.drop(columns="method") for method, part in edges.groupby("method", sort=False)
            },
            evidence={title: evidence[name] for name, title in EVIDENCE_TITLES.items() if name in evidence},
            methods=methods_paragraph(analysis, bool(findings)),
            sources=sources(analysis),
        )
        .encode()
    )


def modules_report(analysis: Analysis) -> bytes:
    """With no network."""
    methods, cited = modules_paragraph(analysis), module_sources(analysis)
    parts = {"study": analysis.study, "table": None, "modules": analysis.modules}
    return _template().render(parts, methods=methods, sources=cited).encode()


def _template() -> jinja2.Template:
    loader, strict = jinja2.PackageLoader("robcov.export.report", "."), jinja2.StrictUndefined
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=strict, trim_blocks=True)
    environment.filters |= {"html": _html, "embedded": lambda svg: base64.b64encode(svg).decode()}
    environment.globals |= {"module_map": map_file, "heat_map": heat_map_file}
    return environment.get_template(
        "report.html", globals={"script_source": SCRIPT_SOURCE, "max_rows": MAX_ROWS}
    )


def _html(table: pd.DataFrame) -> str:
    shown = table.head(MAX_ROWS).rename(columns=lambda name: str(name).replace("_", " "))
    return str(shown.to_html(index=False, border=0, escape=True, na_rep="–", float_format="{:.3g}".format))
