"""Which groups of samples can be compared, and which two the settings ask for."""

import math
import re
from contextlib import suppress

import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import brief, listed
from robcov.networks.analysis import Analysis
from robcov.studies.limits import MIN_SAMPLES
from robcov.studies.preparation.samples import characteristic

_REFERENCE = re.compile(
    r"(?i)\b(controls?|ctrl|healthy|normal|untreated|baseline|wild.?type|wt|non.?tumou?r)\b"
)


class NoComparison(RobcovError):
    """The characteristic is there, but the samples that are left do not give its two groups."""

    @property
    def sentence(self) -> str:
        return f"No groups were compared. {self}"


def comparable_groups(analysis: Analysis) -> dict[str, list[str]]:
    """Each characteristic that has two or more groups of enough subjects, and those groups in order.

    Parameters
    ----------
    analysis : Analysis

    Examples
    --------
    >>> robcov.networks.evidence.comparable_groups(analysis)
    {'sex': ['f', 'm']}
    """
    subjects = analysis.table.subjects
    sizes = {name: _large_levels(column, subjects) for name, column in analysis.table.samples.items()}
    return {name: list(levels) for name, levels in sizes.items() if len(levels) > 1}


def chosen_groups(analysis: Analysis) -> tuple[pd.Series, tuple[str, str]]:
    """The characteristic and its two values. By default they are the largest, and a control comes first."""
    evidence, subjects = analysis.settings.evidence, analysis.table.subjects
    if evidence.group is None:
        raise RobcovError("No groups are chosen. Name a characteristic of the samples to compare by.")
    column = characteristic(analysis.table.samples, evidence.group)
    sizes = _large_levels(column, subjects)
    largest = sorted(sizes, key=lambda level: -sizes[level])[:2]
    levels = evidence.levels or sorted(
        largest, key=lambda level: (not _REFERENCE.search(level), _order(level))
    )
    if len(set(levels) & set(sizes)) < 2:
        unit = "samples" if subjects is None else "subjects"
        raise NoComparison(
            f"Comparing needs two values of {brief(column.name)} with at least {MIN_SAMPLES} {unit} each"
            f"{f', and {listed(levels)} were asked for' if evidence.levels else ''}. Among the samples "
            f"analysed it has {listed(sizes, 12) or 'none'}. Choose others, or another characteristic."
        )
    return column, (levels[0], levels[1])


def _large_levels(column: pd.Series, subjects: pd.Series | None) -> dict[str, int]:
    sizes = column.value_counts() if subjects is None else subjects.groupby(column).nunique()
    return {str(level): int(sizes[level]) for level in sorted(sizes.index[sizes >= MIN_SAMPLES], key=_order)}


def _order(level: object) -> tuple[float, list[str | int]]:
    """Numbers as numbers, also inside words: −24 before 5 before 12, and day 2 before day 10."""
    parts = [
        int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d{1,15})", str(level).casefold()))
    ]
    with suppress(ValueError):
        if math.isfinite(number := float(str(level))):
            return number, parts
    return math.inf, parts
