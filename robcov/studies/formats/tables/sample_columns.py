"""Which columns of numbers are samples. Samples resemble one another, in their values and in their names.

A column is left out unasked only if both its values and its name differ from theirs.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from robcov.messages import listed
from robcov.studies.formats.tables.headings import pattern, shared_ends, stems

# What a table may give for each of its samples, the most suitable first.
_UNITS = ("lfq", "signal", "intensity", "abundance", "counts?", "tpm", "[fr]pkm", "cpm")
_SUMMARY = re.compile(r"(?i:mean|median|average|avg)|Ave[A-Z]|^\D*(?i:total|sum)\D*$")
_NONE_ALIKE = "they do not resemble one another, so it may describe one sample or hold only statistics"
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Choice:
    families: list[list[str]]
    """The likeliest samples, and then the alternatives."""
    doubt: str = ""
    possible: list[str] | None = None
    """If in doubt, all columns that may be samples."""


def choose_samples(table: pd.DataFrame) -> Choice:
    """`table` has some rows of all columns of numbers."""
    headings, by_unit = table.columns.tolist(), _by_unit(table.columns.tolist())
    pool, doubt = _one_unit(headings, by_unit)
    summaries = set(filter(_SUMMARY.search, pool))
    pool = [name for name in pool if name not in summaries] if 2 * len(summaries) <= len(pool) else pool
    numbered = [name for name in pool if _is_numbered(name)]
    core = numbered if 3 * len(numbered) >= len(pool) else pool
    alike, unlike = _split_by_values(table[pool], core)
    shapes = set(map(_shape, alike))
    odd_names = [name for name in alike if not _is_numbered(name)] if 2 * len(numbered) > len(alike) else []
    odd_values = [name for name in unlike if _shape(name) in shapes]
    if not alike or len(unlike) > len(alike) or sum(map(_is_numbered, unlike)) > 2:
        odd_values = unlike
    odd = {*odd_names, *odd_values}
    taken, possible = [name for name in alike if name not in odd], [n for n in pool if n in odd or n in alike]
    if others := [name for name in possible if name in odd]:
        doubt = f"the rest differ from {listed(others)}" if taken[1:] else _NONE_ALIKE
    bare = [name for name in headings if name not in possible] if doubt and not odd else []
    families = dict.fromkeys(map(tuple, (taken, possible, others[1:] and others, *by_unit, bare)))
    return Choice([list(each) for each in families if each], doubt, possible)


def _is_numbered(name: str) -> bool:
    return any(map(str.isdigit, name))


def _shape(name: str) -> str:
    return re.sub(r"[^\W\d_]+", "a", pattern(name))


def _by_unit(headings: list[str]) -> list[list[str]]:
    """Families such as `*.AVG_Signal` and `TPM_*`."""
    families, left = [], headings
    for unit in _UNITS:
        word = re.compile(rf"(?<![a-z]){unit}(?![a-z])", re.IGNORECASE)
        family = [name for name in filter(word.search, left) if not word.fullmatch(name)]
        if len(family) > 1 and word.search(" ".join(shared_ends(family))):
            families.append(family)
            left = [name for name in left if not word.search(name)]
    return families


def _one_unit(headings: list[str], by_unit: list[list[str]]) -> tuple[list[str], str]:
    """Where every sample comes in several measures, the columns of one measure, and any doubt about it."""
    if not by_unit:
        return headings, ""
    best, with_unit = by_unit[0], {name for family in by_unit for name in family}
    if set(stems(best)) <= set(headings):
        return [name for name in headings if name not in with_unit], ""
    samples = {" ".join(_WORD.findall(stem)) for stem in stems(best)}
    others = [_WORD.findall(name) for name in set(headings) - set(best)]
    lengths = {sample.count(" ") + 1 for sample in samples}
    ends = {" ".join(end) for words in others for n in lengths for end in (words[:n], words[-n:])}
    if samples <= ends:  # but in high_intensity_1 and rest_1, the numbers do not name samples
        return best, "it has several columns for each number" if all(map(str.isdigit, samples)) else ""
    return best if len(best) > len(others) and not any(map(str.isdigit, ends)) else headings, ""


def _split_by_values(table: pd.DataFrame, core: list[str]) -> tuple[list[str], list[str]]:
    """The columns that resemble most of `core`, and the rest. Those of one pattern are judged together."""
    patterns = pd.Series(list(map(pattern, table.columns)), table.columns)
    if patterns.nunique() == 1:
        return table.columns.tolist(), []
    table = table.where(np.isfinite(table))
    low, middle, high = (table.quantile(share) for share in (0.05, 0.5, 0.95))
    fractional = (table % 1 > 0).any()
    probabilities = (fractional & (table.min() >= 0) & (table.max() <= 1)).groupby(patterns).transform("all")
    core = [name for name in core if not probabilities[name]] or core
    ranks = table.rank(pct=True)
    agreement = ranks.corrwith(ranks[core].median(axis=1)).fillna(0)
    alike = (
        (fractional == (fractional[core].mean() >= 0.5))
        & (probabilities == probabilities[core[0]])
        & middle.between(low[core].median(), high[core].median())
        & (low <= middle[core].median())
        & (high >= middle[core].median())
        & ((agreement > agreement[core].median() / 2) | (agreement[core].median() < 0.7))
    )
    alike = alike.groupby(patterns).transform("mean") >= 0.5
    return alike.index[alike].tolist(), alike.index[~alike].tolist()
