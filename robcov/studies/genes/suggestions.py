"""The names in a list that a study lacks, and what may have been meant."""

import difflib
from collections import defaultdict
from collections.abc import Iterator

from robcov.settings import GeneSet
from robcov.studies.genes.names import human_symbols, is_id, key
from robcov.studies.preparation.prepared import PreparedStudy

_MOST_NAMES = 200  # a list with more unknown names than this is of the wrong kind, not misspelt


def unknown_genes(prepared: PreparedStudy, gene_set: GeneSet) -> dict[str, tuple[str, ...]]:
    """Each entry that the study lacks, with up to three of its genes that are one slip away.

    A human gene that was not measured is no slip, and gets none.
    """
    keys = {entry: [key(name) for name in entry.split("|")] for entry in gene_set.genes}
    human = human_symbols(name for names in keys.values() for name in names)
    unknown = [
        entry
        for entry, names in keys.items()
        if not any(
            name in prepared.lookup or name in prepared.shared
            for name in (entry, *names, *(human.get(name, "").upper() for name in names))
        )
    ]
    approved = human_symbols((keys[entry][0] for entry in unknown), ["symbol"])
    slips = [entry for entry in unknown if not (is_id(keys[entry][0]) or keys[entry][0] in approved)]
    by_form = defaultdict(set)
    for gene in prepared.unadjusted if slips else ():
        for form in _forms(gene):
            by_form[form].add(gene)

    def nearest(entry: str) -> tuple[str, ...]:
        def distance(gene: str) -> tuple[bool, bool, float, str]:
            typed, meant = _bare(entry), _bare(gene)
            likeness = difflib.SequenceMatcher(None, typed, meant).ratio()
            return typed != meant, sorted(typed) != sorted(meant), -likeness, gene

        return tuple(sorted({gene for form in _forms(entry) for gene in by_form[form]}, key=distance)[:3])

    return dict.fromkeys(unknown, ()) | {entry: nearest(entry) for entry in slips[:_MOST_NAMES]}


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name[:30].upper().translate(str.maketrans("ΑΒΓΔΚ", "ABGDK"))))


def _forms(name: str) -> Iterator[str]:
    """Two names share a form if a letter was added, lost, changed or swapped with its neighbour."""
    yield (name := _bare(name))
    yield from (name[:at] + name[at + 1 :] for at in range(len(name)))
