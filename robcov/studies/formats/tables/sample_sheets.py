"""Adding a sheet of characteristics to a study, matched by the samples' names and never by their order."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import brief, counted, listed
from robcov.studies import limits
from robcov.studies.formats.metadata import sample_table
from robcov.studies.formats.streams import DamagedFile, Input
from robcov.studies.formats.tables.rows import Row, open_grid
from robcov.studies.study import Study

_FILE_ENDINGS = re.compile(r"([._]?(aligned|sortedbycoord|sorted|out)\b|\.(bam|sam|cel|gz|txt|counts))+$")


def read_sheet(file: Input) -> tuple[Row, list[Row]]:
    with open_grid(file) as grid:
        width, rows = len(grid.header), []
        for row in filter(any, grid.rows()):
            if any(row[width:]):
                raise DamagedFile.named(file.name, f"row '{brief(row[0])}' has more cells than the header")
            rows.append(row[:width] + [""] * (width - len(row)))
            limits.check_shape(file.name, len(rows), 0)
            limits.check_characteristics(file.name, width)
    return grid.header, rows


def _loosely(name: str) -> str:
    """A name without what programs do to it: folders and file endings, R's X and dots, lost zeros."""
    stem = _FILE_ENDINGS.sub("", re.split(r"[/\\]", name.casefold())[-1][-200:])
    return re.sub(r"^x?0*(?=\d)", "", re.sub(r"[\W_]+", ".", stem))


def _matches(samples: list[str], names: list[str], form: Callable[[str], str]) -> dict[str, list[int]]:
    """The rows for each sample whose name, in this form, is its own."""
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        rows.setdefault(form(name), []).append(row)
    forms = {sample: form(sample) for sample in samples}
    counts = Counter(forms.values())
    return {
        sample: rows[name] for sample, name in forms.items() if name and name in rows and counts[name] == 1
    }


def with_sheet(study: Study, file: str, header: Row, rows: list[Row]) -> Study:
    samples = study.samples.index.tolist()
    attempts = (
        (at, _matches(samples, [row[at] for row in rows], form))
        for form in (str, str.casefold, _loosely)
        for at in range(len(header))
    )
    name_at, matches = max(attempts, key=lambda attempt: len(attempt[1]))
    if not matches:
        raise RobcovError(
            f"No column of {file} holds the names of the samples ({listed(samples, 3)}). Add such a column."
        )
    pairs: dict[str, list[tuple[str, str]]] = {sample: [] for sample in samples}
    for sample, found in matches.items():
        if len({tuple(rows[row]) for row in found}) > 1:
            raise RobcovError(f"{file} has different rows for sample '{brief(sample)}'. Keep one of them.")
        pairs[sample] = [
            pair
            for at, pair in enumerate(zip(header, rows[found[0]], strict=True))
            if at != name_at and pair[0]
        ]
    added = sample_table(file, pairs)
    replaced = {name.casefold() for name in added}
    kept = study.samples[[name for name in study.samples if name.casefold() not in replaced]]
    note = f"Took {counted(added.shape[1], 'characteristic')} from {file}"
    absent = [sample for sample in samples if sample not in matches]
    note += f", which has no row for {listed(absent)}." if absent else "."
    return replace(study, samples=pd.concat([kept, added], axis=1), notes=(*study.notes, note))
