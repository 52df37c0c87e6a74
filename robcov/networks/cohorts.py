"""The further studies of an analysis, each as an analysis of its own."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np

from robcov.errors import RobcovError
from robcov.messages import brief, counted, listed
from robcov.networks.analysis import Analysis
from robcov.settings import Cohort, Cohorts, File, Preparation, Source
from robcov.settings.cohorts import as_cohort
from robcov.studies import PreparedStudy, Study
from robcov.studies.preparation.pooling import pooled
from robcov.studies.preparation.renaming import renamed
from robcov.studies.preparation.samples import tells_samples_apart


def second_cohort(analysis: Analysis) -> Analysis | None:
    """The study that `cohorts.confirm_in` names, prepared on its own, with the same genes and methods."""
    if (entry := analysis.settings.cohorts.confirm_in) is None:
        return None
    second = cohort_analysis(analysis, entry)
    for each in pooled_analyses(analysis):
        analysis.cache.call(_check_apart, each.prepared, second.prepared)
    return second


def pooled_analyses(analysis: Analysis) -> list[Analysis]:
    """The first study alone, and each that is pooled with it."""
    first = replace(analysis, settings=analysis.settings.replace(cohorts=Cohorts()))
    return [first, *(cohort_analysis(first, entry) for entry in analysis.settings.cohorts.pool_with)]


def pooled_study(analysis: Analysis) -> PreparedStudy:
    studies = [each.prepared for each in pooled_analyses(analysis)]
    for pair in combinations(studies, 2):
        analysis.cache.call(_check_apart, *pair)
    return analysis.cache.call(pooled, *studies)


def cohort_analysis(analysis: Analysis, entry: str | File | Cohort) -> Analysis:
    """A further study with the analysis's settings, but for those that speak of the first one's samples."""
    cohort, settings = as_cohort(entry), analysis.settings
    source = Source(**{name: getattr(cohort, name) for name in Source.model_fields})
    evidence = settings.evidence.replace(group=None, levels=None)
    other = replace(
        analysis,
        settings=settings.replace(
            source=source, preparation=Preparation(), cohorts=Cohorts(), evidence=evidence
        ),
    )
    other = _with_fitting_platform(other, analysis)
    preparation = cohort.preparation or analysis.cache.call(_carried_over, settings.preparation, other.study)
    return other.replace(preparation=preparation)


def _with_fitting_platform(other: Analysis, first: Analysis) -> Analysis:
    """The first study's table of probes, if the other was measured with the same probes."""
    platform = first.settings.source.platform
    if other.settings.source.platform is not None or not isinstance(platform, File):
        return other
    trial = other.replace(source={"platform": platform})
    return trial if first.cache.call(_platform_fits, trial.untuned, first.study) else other


def _platform_fits(trial: Analysis, first: Study) -> bool:
    try:
        probes = trial.study.expression.columns
    except RobcovError:  # if the platform is not the cause, the error comes again without it
        return False
    return bool(probes.isin(first.expression.columns).mean() > 0.9)


def _carried_over(preparation: Preparation, study: Study) -> Preparation:
    """The first study's choices, without those that name what this study lacks."""
    rename = [
        each
        for each in preparation.rename
        if each[1].casefold() in _values(study).get(each[0].casefold(), ())
    ]
    values = _values(renamed(study, rename))
    subject = preparation.subject
    return preparation.replace(
        scale="auto",
        exclude=(),
        rename=rename,
        keep=[pair for pair in preparation.keep if pair[1].casefold() in values.get(pair[0].casefold(), ())],
        adjust=[name for name in preparation.adjust if name.casefold() in values],
        subject=subject if subject and subject.casefold() in values else None,
    )


def _values(study: Study) -> dict[str, set[str]]:
    return {
        name.casefold(): set(map(str.casefold, column.dropna())) for name, column in study.samples.items()
    }


def unlike(first: Analysis, other: Analysis) -> str:
    """A sentence on the first study's choices of samples and covariates that the other does not share."""
    own, others = first.settings.preparation, other.settings.preparation
    lacking = [
        f"limited by {brief(name)}"
        for name in dict(own.keep)
        if not others.keep or name not in dict(others.keep)
    ]
    lacking += [f"adjusted for {brief(name)}" for name in own.adjust if name not in others.adjust]
    return f"Unlike the first study, {brief(other.study.name)} was not {' or '.join(lacking)}." * bool(
        lacking
    )


def _check_apart(first: PreparedStudy, second: PreparedStudy) -> None:
    """A sample is known by its GEO accession, or by its values."""
    known = _fingerprints(first)
    accessions = {name for name in known.values() if re.fullmatch(r"GSM\d+", name)}
    if shared := [
        name for mark, name in _fingerprints(second).items() if mark in known or name in accessions
    ]:
        raise RobcovError(
            f"{brief(second.study.name)} shares {counted(len(shared), 'sample')} with "
            f"{brief(first.study.name)} ({listed(shared, 3)}), which would count twice. Choose another "
            "study, or leave them out of one."
        )


def _fingerprints(study: PreparedStudy) -> dict[object, str]:
    stored = study.study.expression.loc[study.samples.index]
    values = np.sort(stored.to_numpy(), axis=1)
    is_telling = tells_samples_apart(values)
    return {
        hash(row.tobytes()) if is_telling else object(): name
        for row, name in zip(values, stored.index, strict=True)
    }
