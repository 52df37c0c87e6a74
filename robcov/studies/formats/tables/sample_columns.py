"""Which columns of numbers are samples. Samples resemble one another, in their values and in their names.

A column is left out unasked only if both its values and its name set it apart.
"""

import itertools
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import pandas as pd

from robcov.messages import listed
from robcov.studies.formats.tables.headings import pattern
from robcov.studies.formats.tables.resemblance import Resemblance

# What a table may give for each of its samples, the most suitable first.
_UNITS = ("lfq", "signal", "intensity", "abundance", "count", "counts", "tpm", "fpkm", "rpkm", "cpm")
_SUMMARY = re.compile(r"(?i:mean|median|average|avg|log2?.?f(c|old))|(?i:^ave.?expr)|^\D*(?i:total|sum)\D*$")
_NONE_ALIKE = "they do not resemble one another, so it may describe one sample or hold only statistics"


@dataclass(frozen=True)
class Choice:
    families: list[list[str]]
    """The likeliest samples, and then the alternatives."""
    doubt: str = ""
    possible: list[str] | None = None
    """All columns that may be samples."""


@dataclass(frozen=True)
class _Family:
    """Headings with the same start or end, such as `*_TPM`, and what is left of each without it."""

    columns: list[str]
    stems: frozenset[str]
    unit: int
    """The place in `_UNITS` of the one that they name, or else beyond it."""


def choose_samples(table: pd.DataFrame) -> Choice:
    """`table` has some rows of all columns of numbers."""
    headings = table.columns.tolist()
    if len(set(map(pattern, headings))) == 1:
        return Choice([headings])
    columns, families = Resemblance(table), _families(headings)
    pool, rivals = _one_measure(headings, families, columns)
    # Three columns called median_1, median_2 and median_3 may well be a group of samples.
    summaries = list(filter(_SUMMARY.search, pool))
    rivals += [summaries] if 3 <= sum(map(_is_numbered, summaries)) <= 0.6 * len(pool) else []
    for aside in (columns.probabilities(), set(summaries)):
        rest = [name for name in pool if name not in aside]
        pool = rest if len(rest) >= 0.4 * len(pool) else pool
    numbered = list(filter(_is_numbered, pool))
    alike = columns.like(numbered if 3 * len(numbered) >= len(pool) else pool)
    odd = _doubtful(pool, alike) | columns.averages([name for name in pool if name in alike])
    taken = [name for name in pool if name in alike and name not in odd]
    rivals = [each for each in rivals if alike.issuperset(each)]
    maybe = odd.union(taken, *rivals)
    possible, doubt = [name for name in headings if name in maybe], ""
    if others := [name for name in pool if name in odd]:
        doubt = f"{listed(others)} may be something else" if taken[1:] else _NONE_ALIKE
    elif rivals:
        doubt = f"{listed(rivals[0], 2)} may not be further samples"
    with_unit = (
        each.columns for each in families if each.unit < len(_UNITS) and len(each.columns) >= len(taken)
    )
    offered = dict.fromkeys(map(tuple, (taken, *rivals, possible, others[1:] and others, *with_unit)))
    return Choice([list(each) for each in offered if each], doubt, possible)


def _is_numbered(name: str) -> bool:
    return any(map(str.isdigit, name))


def _doubtful(pool: list[str], alike: set[str]) -> set[str]:
    """The columns whose names say one thing, and whose values another."""
    shapes = {name: re.sub(r"[^\W\d_]+", "a", pattern(name)) for name in pool}
    usual, unlike = Counter(shapes[name] for name in pool if name in alike), set(pool) - alike
    if len(unlike) > usual.total():
        return unlike
    [(commonest, count)] = usual.most_common(1)
    named_alike = {name for name in unlike if usual[shapes[name]] or _is_numbered(name)}
    named_apart = {name for name in set(pool) & alike if shapes[name] != commonest and not _is_numbered(name)}
    return named_alike | named_apart if count > 0.7 * usual.total() else named_alike


def _families(headings: list[str]) -> list[_Family]:
    """Those that name the most suitable unit come first, and the largest among them."""
    members: dict[str, dict[str, str]] = defaultdict(dict)
    for name in headings:
        for gap in itertools.islice(re.finditer(r"[\W_]+", name), 20):
            members[name[: gap.end()] + "*"][name[gap.end() :]] = name
            members["*" + name[gap.start() :]][name[: gap.start()]] = name
    families = []
    for shared, by_stem in members.items():
        if len(by_stem) >= max(2, len(headings) / 20) and "" not in by_stem:
            words = re.findall("[a-z]+", shared.lower())
            unit = min((_UNITS.index(word) for word in words if word in _UNITS), default=len(_UNITS))
            families.append(_Family(list(by_stem.values()), frozenset(by_stem), unit))
    return sorted(families, key=lambda each: (each.unit, -len(each.columns), len(min(each.stems))))


def _one_measure(
    headings: list[str], families: list[_Family], columns: Resemblance
) -> tuple[list[str], list[list[str]]]:
    """Where each sample comes several times, the columns of one measure, and families that may be more."""
    by_stems = defaultdict(list)
    for family in families:
        by_stems[family.stems].append(family)
    best, *others = by_stems[families[0].stems] if families else [_Family([], frozenset(), 0)]
    if others and best.unit < len(_UNITS) and not best.stems.issubset(headings):  # S1_TPM and S1_error
        unsure = min(best.stems).isdigit()  # high_intensity_1 and rest_1 are not one sample
        return best.columns, [each.columns for each in others if unsure or each.unit == best.unit]
    if again := [each for each in families if each.stems.issubset(headings)]:  # S1 and S1_CPM
        added = {name for each in again for name in each.columns}
        rivals = [each.columns for each in again if each.unit == len(_UNITS)]
        return [name for name in headings if name not in added], rivals
    for best, *others in by_stems.values():  # S1_raw and S1_scaled
        if others and all(
            columns.are_copies(end(best.columns), end(others[0].columns)) for end in (min, max)
        ):
            return best.columns, [each.columns for each in others]
    return headings, []
