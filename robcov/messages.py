"""Pieces of the sentences that tell users what was found."""

import difflib
from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[object], at_most: int = 5) -> str:
    """The first few names on one line, however long or strange they are."""
    names = list(names)
    shown = ", ".join(brief(name) for name in names[:at_most])
    return shown + (f" and {len(names) - at_most:,} more" if len(names) > at_most else "")


def printable(text: object) -> str:
    return "".join(each if each.isprintable() else " " for each in str(text))


def brief(text: object) -> str:
    line = " ".join(printable(str(text)[:200]).split())
    return line if len(line) <= 90 else f"{line[:89]}…"


def nearest(text: str, names: Iterable[str]) -> list[str]:
    """Up to three names that contain every word of `text` or are spelt much like it."""
    by_lower = {name.lower(): name for name in names}
    wanted = text.lower()[:200]
    words = wanted.replace("_", " ").split()
    containing = sorted((name for name in by_lower if all(word in name for word in words)), key=len)
    return [by_lower[name] for name in containing[:3] or difflib.get_close_matches(wanted, by_lower)]
