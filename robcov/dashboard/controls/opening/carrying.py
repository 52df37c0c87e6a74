"""The settings for a study that is being opened: whichever of the visitor's choices still apply to it."""

from typing import Any

import pandas as pd

from robcov.dashboard.runtime import analyses, session
from robcov.messages import counted, listed
from robcov.settings import Cohorts, File, Preparation, Settings, Source
from robcov.studies.demos import DEMOS
from robcov.studies.preparation.selection import TooFewGenes, match_genes

_FALLBACK_GENES = 100


def earlier(study: str | File) -> Settings | None:
    """The visitor's last settings for this study, under whatever name its file had."""
    known = (session.settings(), *reversed(session.studies()))
    return next((each for each in known if _identity(each.source.study) == _identity(study)), None)


def _identity(study: str | File) -> str:
    return study.sha256 if isinstance(study, File) else study


def afresh(source: Source) -> Settings:
    """The present genes and methods, without the choices about another study's samples."""
    return session.settings().replace(
        source=source, preparation=Preparation(), evidence={"group": None, "levels": None}, cohorts=Cohorts()
    )


def resumed(source: Source) -> Settings:
    """A study as the visitor left it. The methods and their tuning stay as they are now."""
    now, last = session.settings(), earlier(source.study)
    if last is None:
        return afresh(source)
    among_demos = source.study in DEMOS and now.source.study in DEMOS
    genes = now.genes if among_demos else last.genes
    return last.replace(source=source, genes=genes, methods=now.methods, pilot=now.pilot, tuning=now.tuning)


def fitted(settings: Settings) -> tuple[Settings, list[str]]:
    """Settings without what the study lacks, and a sentence on each loss."""
    settings, about_samples = _for_its_samples(settings, analyses.reading(settings).study.samples)
    settings, about_genes = _for_its_genes(settings)
    return settings, about_samples + about_genes


def _for_its_samples(settings: Settings, samples: pd.DataFrame) -> tuple[Settings, list[str]]:
    chosen, lost = settings.preparation, []
    values = {name.casefold(): set(column.dropna().str.casefold()) for name, column in samples.items()}

    def applies(label: str, is_there: bool) -> bool:
        if not is_there:
            lost.append(label)
        return is_there

    def has_column(name: str) -> bool:
        return applies(name, name.casefold() in values)

    def has_value(name: str, value: str) -> bool:
        return applies(f"{name}: {value}", value.casefold() in values.get(name.casefold(), ()))

    rename = [each for each in chosen.rename if has_value(*each[:2])]
    for name, _, new in rename:
        values[name.casefold()].add(new.casefold())
    preparation = {
        "rename": rename,
        "keep": [group for group in chosen.keep if has_value(*group)],
        "exclude": [name for name in chosen.exclude if applies(name, name in samples.index)],
        "adjust": list(filter(has_column, chosen.adjust)),
        "subject": chosen.subject if not chosen.subject or has_column(chosen.subject) else None,
    }
    group = settings.evidence.group
    evidence: dict[str, Any] = {} if not group or has_column(group) else {"group": None, "levels": None}
    notice = f"The study no longer has {listed(dict.fromkeys(lost))}, so those choices were dropped."
    return settings.replace(preparation=preparation, evidence=evidence), [notice] if lost else []


def _for_its_genes(settings: Settings) -> tuple[Settings, list[str]]:
    analysis = analyses.reading(settings)
    try:
        _ = analysis.table
        return settings, []
    except TooFewGenes:
        pass
    kept, found, absent = [], set(), []
    for pathway in settings.genes.pathways:
        try:
            [gene_set] = analysis.replace(genes={"pathways": [pathway]}).gene_sets
        except TooFewGenes:  # a module or a gene that this study lacks
            absent.append(getattr(pathway, "name", pathway))
            continue
        [fate] = match_genes(analysis.prepared, [gene_set])[0].values()
        if genes := {gene for gene, step in fate.items() if not step}:
            kept.append(pathway)
            found |= genes
        else:
            absent.append(gene_set.name)
    if len(found) > 1 or settings.genes.most_variable:
        were = "it was" if len(absent) == 1 else "they were"
        notice = f"This study has no usable gene of {listed(absent)}, so {were} left out."
        return settings.replace(genes={"pathways": kept}), [notice]
    count = counted(min(_FALLBACK_GENES, analysis.prepared.unadjusted.shape[1]), "most variable gene")
    names = listed([*absent, *(each.name for each in analysis.replace(genes={"pathways": kept}).gene_sets)])
    notice = f"This study has too few of the genes in {names}, so its {count} are shown."
    return settings.replace(genes={"pathways": (), "most_variable": _FALLBACK_GENES}), [notice]
