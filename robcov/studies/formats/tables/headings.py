"""Naming columns: the pattern of a heading, and the short ways in which users pick several."""

import re
from collections import Counter
from fnmatch import fnmatchcase
from itertools import groupby

from robcov.errors import RobcovError
from robcov.messages import brief, listed

EVERY = "*"
"""As a selection: every column that may be a sample, with no question asked."""


def pattern(heading: str) -> str:
    return re.sub(r"\d+", "0", heading)


def unique_headings(header: list[str]) -> list[str]:
    """A heading that is blank or repeated gets its column's number."""
    counts = Counter(header)
    return [
        name if name and counts[name] == 1 else f"{name} (column {at})".strip()
        for at, name in enumerate(header, 1)
    ]


def _shared_start(names: list[str]) -> str:
    first, last = min(names), max(names)
    return next((first[:at] for at, letter in enumerate(first) if letter != last[at]), first)


def shared_ends(names: list[str]) -> tuple[str, str]:
    """The whole words with which all names start, and those with which they end."""
    start = re.sub(r"^[^\W_]+", "", _shared_start(names)[::-1])[::-1]
    end = _shared_start([name[len(start) :][::-1] for name in names])[::-1]
    return start, re.sub(r"^[^\W_]+", "", end)


def stems(names: list[str]) -> list[str]:
    start, end = shared_ends(names)
    return [name.removeprefix(start).removesuffix(end) for name in names]


def selected(file: str, headings: list[str], selection: tuple[str, ...]) -> list[str]:
    """The headings that `Source.sample_columns` names, in the table's order."""
    places, taken = {name: at for at, name in enumerate(headings)}, set()
    for text in selection:
        if not (found := _matches(text, headings, places)):
            raise RobcovError(
                f"{file} has no column of numbers '{brief(text)}'. Choose from: {listed(headings, 12)}."
            )
        taken.update(found)
    return [name for name in headings if name in taken]


def _matches(text: str, headings: list[str], places: dict[str, int]) -> list[str]:
    if text in places:
        return [text]
    first, _, last = text.partition("..")
    if first in places and last in places:
        return headings[places[first] : places[last] + 1]
    only_stars = re.sub(r"[\[?]", r"[\g<0>]", text)
    return [name for name in headings if fnmatchcase(name, only_stars)]


def short_selection(headings: list[str], taken: list[str]) -> tuple[str, ...]:
    """A pattern that gives exactly `taken`, or else ranges and single headings."""
    places = {name: at for at, name in enumerate(headings)}
    if (
        taken[1:]
        and (text := "*".join(shared_ends(taken))) != EVERY
        and _matches(text, headings, places) == taken
    ):
        return (text,)
    selection = []
    for _, neighbours in groupby(enumerate(taken), lambda each: places[each[1]] - each[0]):
        run = [name for _, name in neighbours]
        text = f"{run[0]}..{run[-1]}"
        selection += [text] if run[2:] and _matches(text, headings, places) == run else run
    return tuple(selection)
