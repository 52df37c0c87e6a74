"""A methods paragraph that states what an analysis really did, with its sources."""

import re

from robcov.estimators.catalogue import Configured, declaration
from robcov.estimators.inference import sentences as edge_tests
from robcov.export.report.modules_text import citations, methods_sentences
from robcov.networks.analysis import Analysis
from robcov.networks.cohorts import pooled_analyses, second_cohort
from robcov.networks.evidence.sentences import comparison_sentences
from robcov.networks.genes.gene_choice import has_module
from robcov.networks.genes.known import STRING
from robcov.settings import File
from robcov.studies.demos import DEMOS
from robcov.studies.genes.gene_sets import wikipathways
from robcov.studies.remote.kegg import kegg_id
from robcov.version import __version__

PAPER = (
    "Avella-Medina M, Battey HS, Fan J, Li Q (2018). Robust estimation of high-dimensional covariance and "
    "precision matrices. Biometrika 105, 271–284. doi:10.1093/biomet/asy011."
)


def methods_paragraph(analysis: Analysis, evidence: bool) -> str:
    sentences = [*_data(analysis), *_estimation(analysis)]
    sentences.append(edge_tests.methods_sentence(analysis.observations, analysis.settings.tuning.fdr))
    sentences += comparison_sentences(analysis, with_groups=evidence)
    sentences.append(
        "A connection lies within a pathway if its two genes share one; this holds for "
        f"{analysis.membership.chance_share:.0%} of all pairs."
    )
    if evidence:
        unit = "samples" if analysis.table.subjects is None else "subjects"
        settings = analysis.settings.evidence
        sentences.append(
            f"A connection's frequency is the share of {settings.subsamples} random halves of the {unit} "
            f"whose network of the same size contains it (seed {settings.seed})."
        )
    if has_module(analysis):
        sentences.append(methods_sentences(analysis.modules))
    return _paragraph(sentences, analysis.notes)


def modules_paragraph(analysis: Analysis) -> str:
    data = f"We analysed {len(analysis.prepared.samples):,} samples of the study {_cited_name(analysis)}."
    return _paragraph([data, methods_sentences(analysis.modules)], analysis.prepared.notes)


def _paragraph(sentences: list[str], notes: tuple[str, ...]) -> str:
    sentences.append(f"The analysis was made with robcov {__version__}.")
    return " ".join([*sentences, "Its record of the preparation reads:", *notes])


def _cited_name(analysis: Analysis) -> str:
    """Readers know a demo by its accession."""
    demo = DEMOS.get(str(analysis.settings.source.study))
    return re.findall(r"GSE\d+", demo.credit)[0] if demo else analysis.study.name


def _data(analysis: Analysis) -> list[str]:
    study, table, preparation = analysis.study, analysis.table, analysis.settings.preparation
    platform = f" (platform {study.platform})" if study.platform else ""
    subjects = "" if table.subjects is None else f" from {table.subjects.nunique():,} subjects"
    pathways = "; ".join(f"{name}, {len(genes):,} genes" for name, genes in table.pathways.items())
    sentences = [
        f"We analysed {len(analysis.genes):,} genes ({pathways}) in {len(table.expression):,} samples"
        f"{subjects} of the study {_cited_name(analysis)}{platform}."
    ]
    if preparation.keep:
        chosen = "; ".join(f"{name} = {value}" for name, value in preparation.keep)
        sentences.append(f"Samples were chosen by {chosen}.")
    return sentences


def _estimation(analysis: Analysis) -> list[str]:
    tuning, preambles, sentences = analysis.settings.tuning, [], []
    choice = f" (the top {tuning.edges:,} were asked for)" if tuning.edges else " (chosen from the data)"
    for network in analysis.networks:
        method, options = (
            declaration(network.method),
            dict(Configured.of(network.method, analysis.settings).options),
        )
        size = f"{len(network):,} connections" + choice * (tuning.lam is None)
        preambles.append(method.preamble.format(**options))
        sentences.append(method.sentence.format(network=network, size=size, **options))
    return [
        *filter(None, dict.fromkeys(preambles)),
        *sentences,
        *[edge_tests.AUTOMATIC] * (not tuning.lam and not tuning.edges),
    ]


def _data_source(analysis: Analysis) -> str:
    study = analysis.settings.source.study
    if isinstance(study, File):
        return f"Data: the file {study.name}, SHA-256 {study.sha256}."
    return f"Data: {DEMOS[study].credit if study in DEMOS else f'NCBI GEO, {analysis.study.name}.'}"


def module_sources(analysis: Analysis) -> list[str]:
    return [_data_source(analysis), *citations(analysis)]


def sources(analysis: Analysis) -> list[str]:
    settings = analysis.settings
    cited = [PAPER, *dict.fromkeys(each for name in settings.methods for each in declaration(name).citations)]
    known = settings.evidence.known_pairs
    cited += edge_tests.citations(analysis.observations)
    cited.append(f"Known pairs: the file {known.name}." if known else STRING)
    cited += module_sources(analysis) if has_module(analysis) else [_data_source(analysis)]
    cited += [
        _data_source(each) for each in (*pooled_analyses(analysis)[1:], second_cohort(analysis)) if each
    ]
    for each in analysis.gene_sets:
        if kegg_id(each.id):
            cited.append(f"Pathway: {each.name}, KEGG {each.id}, Kanehisa Laboratories.")
        elif each in wikipathways():
            cited.append(f"Pathway: {each.name}, WikiPathways {each.id}.")
    return cited + [f"Gene sets: the file {file.name}." for file in settings.genes.gene_sets]
