"""Which samples repeat one unit: a patient, a mouse, a cell line.

Samples of one condition are alike too. What tells a subject is the design: there are many, each with few.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from robcov.messages import brief, counted, listed
from robcov.studies.preparation.normalisation import Values, median
from robcov.studies.preparation.samples import characteristic
from robcov.studies.study import Study

ALIKE = "alike samples"
_FEWEST = 6  # subjects: fewer groups may as well be conditions
_GENES = 1000
_CERTAIN, _MATTERS = 3.5, 0.03  # the z-score and the correlation from which a group's samples are alike
_HEADING = re.compile(
    r"(subject|patient|donor|individual|participant|volunteer|animal|mouse|rat|pair)"
    r"[ _.-]*(id|identifier|number|no\.?|code|#)?",
    re.IGNORECASE,
)
_STEM = r"^(.*\d.*?)[ _.-]*(?:(?<![^\W\d_])[^\W\d_]+|(?<=[ _.-])[^\W\d_]*\d+)$"  # LCS-039A, m7_rep2, P1 post
_PARTS = {"stem": _STEM, "first number": r"(\d+)", "last number": r"(\d+)\D*$"}


@dataclass(frozen=True, eq=False)
class Units:
    samples: pd.DataFrame
    """The characteristics, with one more if the subjects were read from names or values, or are offered."""
    subjects: pd.Series | None
    notes: tuple[str, ...]


def repeated_units(study: Study, samples: pd.DataFrame, values: Values, choice: str | None) -> Units:
    """The user's subjects, the study's, or those that its design and `values` (samples × genes) show."""
    derived = _from_names(study.samples).loc[samples.index]
    offered = [name for name in derived if name.startswith("stem") and _has_small_groups(derived[name])][:1]
    columns = pd.concat([samples, derived.drop(columns=list(samples), errors="ignore")], axis=1)
    name, reason = study.subject if choice is None else choice, ""
    if name is None or (name.casefold() == ALIKE and ALIKE not in columns):
        standard = _standardised(values)
        if ALIKE not in columns:
            columns[ALIKE] = _clusters(standard, samples.index)
        if name is None:
            name, reason = _recognised(columns, list(samples), standard)
    subjects, notes = None, []
    if name:
        name = str(characteristic(columns, name).name)
        labels = columns[name].astype(object)
        subjects = labels.fillna(pd.Series("sample " + samples.index, samples.index)).astype(str)
        if not subjects.is_unique:
            notes.append(f"{len(samples):,} samples come from {counted(subjects.nunique(), 'subject')}.")
    if subjects is not None and reason:
        notes.append(
            f"Took '{brief(name)}' for the subject, as {reason} ({_example(subjects)}). If that is wrong, "
            'choose another subject, or none (--subject "").'
        )
    elif offered and choice is None and subjects is None:
        notes.append(
            f"Names suggest repeated subjects ({_example(columns[offered[0]])}), though their samples are "
            f"not alike. If they are repeats, choose '{brief(offered[0])}' as the subject (--subject)."
        )
    kept = dict.fromkeys([*samples, *offered, *([name] if name else [])])
    return Units(columns[list(kept)], subjects, tuple(notes))


def _example(labels: pd.Series) -> str:
    label = min(labels[labels.duplicated()].dropna())
    return f"{brief(label)}: {listed(sorted(labels.index[labels == label]), 3)}"


def _recognised(columns: pd.DataFrame, given: list[str], standard: Values) -> tuple[str | None, str]:
    # "patient: yes" names no subjects, hence the count of values.
    named = [n for n in given if _HEADING.fullmatch(n) and 2 < columns[n].nunique() < columns[n].count()]
    if repeated := [name for name in named if _companions(columns[name]) >= 0.5]:
        return repeated[0], "its heading says so and its values repeat"
    if possible := [name for name in columns if _has_small_groups(columns[name])]:
        similarity = _within_conditions(standard, columns[given])
        costs = {name: _cost_of_ignoring(columns[name], similarity) for name in possible}
        # Of columns that do about as well, the first: a characteristic, then a part of the names.
        if (most := max(costs.values())) > 0:
            best = next(name for name in possible if costs[name] >= 0.8 * most)
            return best, "it makes many small groups of alike samples"
    return (named[0], "its heading says so and its values repeat") if named else (None, "")


def _from_names(samples: pd.DataFrame) -> pd.DataFrame:
    """Parts of the samples' names, and of characteristics that name each sample, as GEO's titles do."""
    names = {"name": samples.index.to_series()} | {
        name: column for name, column in samples.items() if column.nunique() == len(column)
    }
    parts = {
        f"{part} of {name}": column.astype(str).str[-100:].str.extract(pattern, expand=False)
        for part, pattern in _PARTS.items()
        for name, column in names.items()
    }
    return pd.DataFrame(parts, samples.index).dropna(axis=1, how="all")


def _companions(labels: pd.Series) -> float:
    """How many other samples share the average sample's label."""
    sizes = labels.value_counts().to_numpy()
    return float(sizes @ (sizes - 1)) / len(labels)


def _has_small_groups(labels: pd.Series) -> bool:
    """At least as many groups as samples in each; or half as many, if the groups are planned to be equal."""
    sizes, companions = labels.value_counts().to_numpy(), _companions(labels)
    if len(sizes) < _FEWEST or companions < 0.3:
        return False
    is_planned = len(sizes) >= 8 and sizes.max() <= 1.25 * np.median(sizes)
    return bool(companions + 1 <= len(sizes) * (2 if is_planned else 1))


def _standardised(values: Values) -> Values:
    some = values[:, :: max(1, values.shape[1] // _GENES)]
    deviations = np.nan_to_num(some - median(some, axis=0))
    clipped = np.clip(deviations / (1.25 * np.abs(deviations).mean(axis=0) + 1e-100), -3, 3)
    return clipped - clipped.mean(axis=0)


def _within_conditions(standard: Values, samples: pd.DataFrame) -> Values:
    """Similarity beyond what conditions give: a tumour is like its own normal tissue only in that sense."""
    shared = np.zeros((len(samples),) * 2, dtype=int)
    conditions = [name for name in sorted(samples) if 1 < samples[name].nunique() < _FEWEST]
    for name in conditions[:8]:
        codes = pd.factorize(samples[name])[0]
        standard = standard - pd.DataFrame(standard).groupby(codes).transform("mean").to_numpy()
        shared = 2 * shared + (codes[:, None] == codes)
    similarity = _similarity(_without_broad_factors(standard))
    np.fill_diagonal(shared, shared.max() + 1)
    usual = np.bincount(shared.ravel(), similarity.ravel()) / np.maximum(np.bincount(shared.ravel()), 1)
    return similarity - usual[shared]


def _without_broad_factors(standard: Values) -> Values:
    """Numbers in names may follow a batch. That is a direction or two, while each subject has its own."""
    left, sizes, _ = np.linalg.svd(standard, full_matrices=False)
    return left * np.minimum(sizes, sizes[min(_FEWEST - 2, len(sizes) - 1)])


def _similarity(standard: Values) -> Values:
    unit = standard / (np.linalg.norm(standard, axis=1, keepdims=True) + 1e-100)
    return unit @ unit.T


def _cost_of_ignoring(labels: pd.Series, similarity: Values) -> float:
    """How much these groups widen the variance of a correlation, or 0 if their likeness may be chance."""
    codes = pd.factorize(labels)[0]
    pairs = np.triu(np.ones(similarity.shape, dtype=bool), 1)
    together = pairs & (codes[:, None] == codes) & (codes >= 0)
    within, between = similarity[together], similarity[pairs & ~together]
    likeness = float(within.mean() - between.mean())
    # Replicates are numbered alike in every condition, so a bare number has more to prove.
    least = _MATTERS * (4 if " number of " in str(labels.name) else 1)
    is_alike = likeness > max(least, _CERTAIN * between.std() / np.sqrt(len(within)))
    return _companions(labels) * likeness**2 if is_alike else 0.0


def _clusters(standard: Values, names: pd.Index) -> pd.Series:
    """Groups whose samples are far more like each other than like the rest, if most samples are in one."""
    similarity = _similarity(standard)
    pairs = similarity[np.triu_indices(len(names), 1)]
    middle = np.median(pairs)
    nearest = np.median(np.partition(similarity, -2, axis=1)[:, -2])
    linked = similarity > max(
        middle + 5 * np.median(np.abs(pairs - middle)), middle + 0.6 * (nearest - middle)
    )
    codes = connected_components(linked, directed=False)[1]
    sizes = np.bincount(codes)[codes]
    if np.mean((sizes > 1) & (linked.sum(axis=1) > 0.7 * sizes)) < 0.7:
        return pd.Series(None, names, dtype=object)
    return "like " + names.to_series().groupby(codes).transform("min")
