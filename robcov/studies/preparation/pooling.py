"""Several prepared studies as one. No difference of level or spread between them can make a connection."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from robcov.errors import RobcovError
from robcov.messages import brief, counted, listed
from robcov.settings import GeneSet
from robcov.studies.preparation import adjustment
from robcov.studies.preparation.adjustment import Covariate
from robcov.studies.preparation.normalisation import Values, median
from robcov.studies.preparation.prepared import PreparedStudy
from robcov.studies.preparation.selection import NOT_IN_ALL, match_genes

STUDY = "pooled study"
"""The characteristic that tells which study a sample is from."""


def pooled(*studies: PreparedStudy) -> PreparedStudy:
    """The genes that all have, on the first one's scale. Each study keeps its own covariates and subjects."""
    first, names = studies[0], _names(studies)
    own_names = _common_genes(studies)
    genes = own_names[0]
    moments = [_moments(study, each) for study, each in zip(studies, own_names, strict=True)]
    centre, spread = moments[0][0], np.mean([each[1] for each in moments], axis=0)
    values = np.vstack(
        [
            centre + (study.unadjusted[own].to_numpy() - own_centre) * (spread / own_spread)
            for study, own, (own_centre, own_spread) in zip(studies, own_names, moments, strict=True)
        ]
    )
    origin = np.repeat(names, [len(study.samples) for study in studies])
    index = pd.Index(
        np.concatenate([study.samples.index for study in studies]), name=first.samples.index.name
    )
    index = index if index.is_unique else origin + ": " + index
    samples = pd.concat([study.samples for study in studies]).set_axis(index).assign(**{STUDY: origin})
    covariates = [
        _widened(term, origin == name)
        for study, name in zip(studies, names, strict=True)
        for term in study.covariates
    ]
    notes = [
        f"{brief(name)}: {note}" for study, name in zip(studies, names, strict=True) for note in study.notes
    ]
    notes.append(
        f"Pooled {listed(names, 10)}: {len(index):,} samples, and the {counted(len(genes), 'gene')} that all "
        "have, each brought to one level and spread."
    )
    return replace(
        first,
        unadjusted=pd.DataFrame(values, index, pd.Index(genes), copy=False),
        samples=samples,
        subjects=_subjects(studies, origin, index),
        covariates=(adjustment.covariate(samples[STUDY], as_groups=True), *covariates),
        dropped=first.dropped | dict.fromkeys(first.unadjusted.columns.difference(genes), NOT_IN_ALL),
        quality=pd.concat([study.quality for study in studies]).set_axis(index),
        reliability=None if first.reliability is None else first.reliability[genes],
        notes=tuple(notes),
    )


def _names(studies: Sequence[PreparedStudy]) -> list[str]:
    names = [study.study.name for study in studies]
    return names if len(set(names)) == len(names) else [f"{name} ({i})" for i, name in enumerate(names, 1)]


def _common_genes(studies: Sequence[PreparedStudy]) -> list[list[str]]:
    """The genes that all studies have, under each study's own names."""
    found = pd.DataFrame([counterparts(study, studies[0].unadjusted.columns) for study in studies]).T.dropna()
    if len(found) < 2:
        examples = "; ".join(f"{brief(each.study.name)} has {listed(each.unadjusted, 2)}" for each in studies)
        raise RobcovError(f"The studies to pool have no genes in common: {examples}. Check their platforms.")
    return [found[column].tolist() for column in found]


def counterparts(study: PreparedStudy, genes: Sequence[str]) -> dict[str, str]:
    """The study's own name for each of these genes that it has. No two genes get the same."""
    have = set(study.unadjusted.columns)
    found = {gene: gene for gene in genes if gene in have}
    free = have - set(found)
    others = [GeneSet(name=gene, genes=(gene,)) for gene in genes if gene not in have]
    for gene, fate in match_genes(study, others)[0].items():
        if (own := next(iter(fate))) in free:
            found[gene] = own
            free.remove(own)
    return found


def _moments(study: PreparedStudy, genes: list[str]) -> tuple[Values, Values]:
    """Each gene's median, and the mean distance from it once the study's covariates are removed."""
    values = study.genes(genes, sweeps=3).to_numpy()[study.good]
    centre = median(values, axis=0)
    distances = np.abs(values - centre)
    # Capped, so that a wild value has little say. The median distance would be noisy in a small study.
    typical = median(distances, axis=0)
    spread = np.minimum(distances, np.where(typical > 0, 4 * typical, np.inf)).mean(axis=0)
    return centre, np.where(spread > 0, spread, 1.0)


def _widened(term: Covariate, own: np.ndarray) -> Covariate:
    """One study's covariate among all samples. It tells nothing about those of other studies."""
    if term.quantity:
        column = np.zeros((len(own), 1))
        column[own] = term.design.toarray() - term.design.mean()
        return replace(term, design=sparse.csr_array(column))
    levels = np.full(len(own), -1)
    levels[own] = term.design.indices
    return adjustment.covariate(pd.Series(levels, name=term.name), as_groups=True)


def _subjects(studies: Sequence[PreparedStudy], origin: np.ndarray, index: pd.Index) -> pd.Series | None:
    """Subject 1 of one study is not subject 1 of another."""
    if not (named := [study.subjects.name for study in studies if study.subjects is not None]):
        return None
    own = [study.samples.index if study.subjects is None else study.subjects for study in studies]
    return origin + ": " + pd.Series(np.concatenate(own), index, name=named[0])
