"""What a report may claim: the supported edges, what other studies say of them, and how groups differ."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import pandas as pd
from matplotlib.figure import Figure

from robcov.estimators.catalogue import title
from robcov.estimators.inference.sentences import support_sentence
from robcov.export.figures.figure import PAGE_WIDTH, panels_file, rendered
from robcov.networks import evidence
from robcov.networks.analysis import Analysis
from robcov.networks.evidence.confirmation import CONFIRMED, CONTRADICTED
from robcov.networks.evidence.group_choice import NoComparison
from robcov.networks.evidence.groups import GroupComparison
from robcov.networks.evidence.summary import group_finding
from robcov.plots import style
from robcov.plots.evidence import OUTCOME_LOOKS
from robcov.plots.groups import change_key, group_panels
from robcov.plots.networks.labels import shortened
from robcov.plots.networks.layout import pathway_layout

_SUPPORT = [
    "gene_a",
    "gene_b",
    "partial_correlation",
    "ci_low",
    "ci_high",
    "q_value",
    "replication",
    "disputed",
]
_RETEST = [
    "gene_a",
    "gene_b",
    "replication",
    "partial_correlation",
    "second_partial_correlation",
    "second_q_value",
]


@dataclass(frozen=True, eq=False)
class Claim:
    """One sentence, of a method if it has a `label`, over the rows that it counts."""

    label: str
    sentence: str
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)


@dataclass(frozen=True, eq=False)
class Section:
    """`figure` is SVG. `tables` are folded away."""

    heading: str
    claims: list[Claim]
    figure: bytes = b""
    caption: str = ""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


def sections(analysis: Analysis, with_groups: bool) -> Iterator[Section]:
    settings, fdr = analysis.settings, analysis.settings.tuning.fdr
    supported = [
        Claim(
            title(each.method), support_sentence(each, fdr), each.edges[each.supported(fdr)].filter(_SUPPORT)
        )
        for each in analysis.networks
    ]
    yield Section("Supported connections", supported)
    if settings.cohorts.confirm_in is not None:
        yield _second_cohort(analysis)
    if settings.cohorts.pool_with:
        found = {title(method): evidence.agreement(analysis, method) for method in settings.methods}
        yield Section(
            "Pooled studies",
            [Claim(name, each.sentence, each.edges[each.edges["disputed"]]) for name, each in found.items()],
        )
    comparison = group_finding(analysis, settings.methods[-1]) if with_groups else None
    if isinstance(comparison, NoComparison):
        yield Section("Two groups", [Claim("", comparison.sentence)])
    elif comparison:
        yield _two_groups(analysis, comparison)


def _second_cohort(analysis: Analysis) -> Section:
    found = {title(method): evidence.confirm(analysis, method) for method in analysis.settings.methods}
    claims = [
        Claim(
            name,
            each.sentence,
            each.edges[each.edges["replication"].isin([CONFIRMED, CONTRADICTED])].filter(_RETEST),
        )
        for name, each in found.items()
    ]

    def draw() -> Figure:
        figure = Figure(figsize=(PAGE_WIDTH, 2.7), layout="constrained")
        panels = figure.subplots(1, len(found), sharey=True, squeeze=False)[0]
        for axes, (name, each) in zip(panels, found.items(), strict=True):
            axes.axline((0, 0), slope=1, color=style.GREY, linestyle="dotted", linewidth=0.6)
            axes.axhline(0, color=style.GREY, linewidth=0.4)
            for outcome, (colour, _) in reversed(OUTCOME_LOOKS.items()):
                chosen, marker = (
                    each.replication == outcome,
                    {CONFIRMED: "o", CONTRADICTED: "X"}.get(outcome, "."),
                )
                points = (
                    each.table.loc[chosen, ["partial_correlation", "second_partial_correlation"]].to_numpy().T
                )
                axes.scatter(*points, 14, color=colour, marker=marker, label=outcome, linewidths=0)
            across = f"In {shortened(analysis.study.name, 24)}"
            axes.set(title=name, xlabel=across, xlim=(-1, 1), ylim=(-1, 1), aspect="equal")
        panels[0].set_ylabel(f"In {shortened(each.cohort, 24)}")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
        return figure

    caption = "Each connection's partial correlation in the two cohorts. On the dotted line they are equal."
    return Section("A second cohort", claims, rendered(draw, "svg"), caption)


def _two_groups(analysis: Analysis, comparison: GroupComparison) -> Section:
    panels, key = group_panels(comparison, only_differing=False), change_key(comparison, only_differing=False)
    return Section(
        "Two groups",
        [Claim("", comparison.sentence, comparison.differing.drop(columns=["p_value", "in_network"]))],
        panels_file(panels, pathway_layout(analysis), "svg", colours=key),
        f"The pairs that differ, and the connections of {title(comparison.network.method)}, with each "
        "group's own correlations. Thicker lines are stronger.",
        {"Pathways, by how they differ": comparison.pathways, "Genes, by how they differ": comparison.genes},
    )
